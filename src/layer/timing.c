// Times calls, and commands on the device. An event costs microseconds, so by default every command is timed
// only while they come slowly. The program's queues get profiling, and its queries are answered as if they
// had none.
#include "layer/timing.h"

#include "layer/altered.h"
#include "layer/content.h"
#include "layer/hints.h"
#include "layer/log.h"
#include "layer/record.h"
#include "layer/samples.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_SAMPLES = 256, KIND_BITS = 10 };

// After a burst, one command is timed in each interval. One rate holds for each kind of command, so that a
// frequent kind does not crowd out the others, and one for all together.
typedef struct {
    uint64_t burst, interval;
} Rate;

static const Rate rate_of_a_kind = {32, 20 * 1000 * 1000}, rate_of_all = {512, 1000 * 1000};

// The time up to which each allowance is used.
static _Atomic uint64_t spent_by_all, spent_by_kind[1 << KIND_BITS];

TimingMode timing_mode;

void timing_start(void)
{
    timing_mode = getenv(NO_TIMING_VARIABLE)     ? TIMING_NONE
                  : getenv(FULL_TIMING_VARIABLE) ? TIMING_FULL
                                                 : TIMING_SAMPLED;
}

static uint32_t thread_id(void)
{
    static THREAD_LOCAL struct {
        uint32_t id;
        int log;
    } known;
    if (!known.id || known.log != log_generation()) {
        known.id = syscall(SYS_gettid);
        known.log = log_generation();
    }
    return known.id;
}

bool timing_log_details(Intercepted *call)
{
    const ApiFunction *function = call->function;
    if (!answers_host_time(function) && timing_mode != TIMING_FULL)
        return false;
    size_t size = content_is_compared(function) ? sizeof(CallDetails)
                  : api_enqueues(function)      ? offsetof(CallDetails, label)
                                                : offsetof(CallDetails, queued);
    call->began = now();
    log_text((const char *)&(CallDetails){call->began, thread_id()}, size);
    call->details = log_offset() - size;
    return true;
}

// Adds profiling to the arguments, with `list` as room. NULL where the queue must stay as it was asked for.
static Altered *add_profiling(Intercepted *call, PropertyList *list)
{
    bool has_list = call->function->id == API_clCreateCommandQueueWithProperties;
    Word *given = argument(call, has_list ? ROLE_PROPERTIES : ROLE_QUEUE_FLAGS);
    Altered *altered = altered_new(call);
    if (!altered)
        return NULL;
    Word flags = has_list ? list_value(&altered->given, CL_QUEUE_PROPERTIES) : *given;
    if (flags & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) {
        free(altered);
        return NULL;
    }
    *list = altered->given;
    list_add_bits(list, CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    *given = has_list ? (Word)list->storage : flags | CL_QUEUE_PROFILING_ENABLE;
    return altered;
}

static cl_int switch_profiling(Word queue, cl_bool is_on)
{
    cl_int (*set)(Word, cl_command_queue_properties, cl_bool, void *) =
        (void *)driver->clSetCommandQueueProperty;
    return set ? set(queue, CL_QUEUE_PROFILING_ENABLE, is_on, NULL) : CL_INVALID_OPERATION;
}

// On NVIDIA's driver a profiling queue slows every transfer, timed or not. That driver still has OpenCL 1.0's
// call to switch profiling, which others refuse or die in.
static bool switch_off_if_costly(Word queue, cl_device_id device)
{
    cl_platform_id platform;
    char name[16] = "";
    if (driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL) == CL_SUCCESS)
        driver->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strcmp(name, "NVIDIA CUDA") == 0 && switch_profiling(queue, CL_FALSE) == CL_SUCCESS;
}

// The call first goes through unchanged, so that a wrong one fails exactly as it would have.
static void create_queue(Intercepted *call)
{
    forward(call);
    if (call->status != CL_SUCCESS || !call->result)
        return;
    PropertyList list;
    cl_int status = CL_INVALID_VALUE;
    Intercepted twin = *call;
    *argument(&twin, ROLE_STATUS_OUT) = (Word)&status;
    Altered *altered = add_profiling(&twin, &list);
    uint64_t owner = hints_attribute(HINTS_OF_THE_LAYER);
    if (altered)
        forward(&twin);
    hints_attribute(owner);
    if (altered && status == CL_SUCCESS) {
        driver->clReleaseCommandQueue((cl_command_queue)call->result);
        call->result = twin.result;
        altered->is_switched = timing_mode == TIMING_SAMPLED &&
                               switch_off_if_costly(call->result, (cl_device_id)*argument(call, ROLE_DEVICE));
    } else {
        free(altered);
        altered = NULL;
    }
    altered_remember(call->result, altered);
}

static void query_queue(Intercepted *call)
{
    const Altered *altered = altered_find(*argument(call, ROLE_QUEUE));
    cl_uint name = *argument(call, ROLE_INFO_NAME);
    if (altered && name == CL_QUEUE_PROPERTIES_ARRAY) {
        size_t size; // whether the driver knows the name
        if (driver->clGetCommandQueueInfo((cl_command_queue)altered->handle, name, 0, NULL, &size) == 0) {
            altered_answer(altered, call);
            return;
        }
    }
    forward(call);
    cl_command_queue_properties *flags = (void *)*argument(call, ROLE_INFO_VALUE);
    if (altered && name == CL_QUEUE_PROPERTIES && call->status == CL_SUCCESS && flags)
        *flags &= ~CL_QUEUE_PROFILING_ENABLE;
}

static void query_times(Intercepted *call)
{
    cl_event event = (cl_event)*argument(call, ROLE_EVENT);
    cl_command_queue queue = NULL;
    if (driver->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL) == CL_SUCCESS &&
        altered_find((Word)queue))
        call->result = call->status = CL_PROFILING_INFO_NOT_AVAILABLE;
    else
        forward(call);
}

static bool spend(_Atomic uint64_t *allowance, Rate rate, uint64_t time)
{
    uint64_t spent = atomic_load_explicit(allowance, memory_order_relaxed);
    if (spent >= time + rate.burst * rate.interval)
        return false;
    atomic_store_explicit(allowance, (spent > time ? spent : time) + rate.interval, memory_order_relaxed);
    return true;
}

// Commands are of one kind if they come from one stack, and launch the same kernel if any.
static bool may_sample(Intercepted *call)
{
    const ApiFunction *function = call->function;
    if (timing_mode == TIMING_FULL) {
        if (samples_count() >= MAX_SAMPLES)
            samples_collect(1);
        // With no event to give, clEnqueueMarker must fail.
        return api_param_index(function, ROLE_EVENT_OUT) >= 0 &&
               (function->id != API_clEnqueueMarker || *argument(call, ROLE_EVENT_OUT));
    }
    Word kernel = function->action == ACTION_LAUNCH ? *argument(call, ROLE_KERNEL) : 0;
    size_t kind = (call->stack + kernel) * GOLDEN_RATIO >> (64 - KIND_BITS);
    if (!answers_device_time(function) || !spend(&spent_by_kind[kind], rate_of_a_kind, call->began) ||
        !spend(&spent_by_all, rate_of_all, call->began))
        return false;
    if (samples_count() >= MAX_SAMPLES)
        samples_collect(1);
    return samples_count() < MAX_SAMPLES;
}

static void enqueue_sampled(Intercepted *call)
{
    Word queue = call->arguments[0];
    const Altered *altered = timing_mode == TIMING_SAMPLED ? altered_find(queue) : NULL;
    bool is_switched = altered && altered->is_switched && altered->references > 0;
    cl_event own = NULL;
    Word *out = argument(call, ROLE_EVENT_OUT), given = *out;
    *out = given ? given : (Word)&own;
    if (is_switched)
        switch_profiling(queue, CL_TRUE);
    forward(call);
    if (is_switched)
        switch_profiling(queue, CL_FALSE);
    cl_event event = call->status == CL_SUCCESS ? *(cl_event *)*out : NULL;
    *out = given;
    if (event && (!given || driver->clRetainEvent(event) == CL_SUCCESS))
        samples_add(event, call);
}

static void enqueue(Intercepted *call)
{
    if (call->log != NOT_RECORDED && may_sample(call))
        enqueue_sampled(call);
    else
        forward(call);
    if (samples_count() && is_blocking(call))
        samples_collect(1);
}

// Events keep other objects alive too, so a count of references is asked only after they have gone.
static void before_query(Intercepted *call)
{
    cl_uint name = *argument(call, ROLE_INFO_NAME);
    if (name == CL_QUEUE_REFERENCE_COUNT || name == CL_CONTEXT_REFERENCE_COUNT ||
        name == CL_MEM_REFERENCE_COUNT)
        samples_collect(MAX_SAMPLES);
    else if (name == CL_EVENT_REFERENCE_COUNT)
        samples_drop((cl_event)call->arguments[0]);
}

// A program that turns profiling on for itself has the queue that it asked for.
static void set_queue_property(Intercepted *call)
{
    forward(call);
    cl_bool enables = call->arguments[word_index(call->function, 2)];
    if (call->status == CL_SUCCESS && enables &&
        *argument(call, ROLE_QUEUE_FLAGS) & CL_QUEUE_PROFILING_ENABLE)
        altered_remember(*argument(call, ROLE_QUEUE), NULL);
}

static void forward_with_timing(Intercepted *call)
{
    if (call->function->action == ACTION_QUERY)
        before_query(call);
    switch (call->function->id) {
    case API_clCreateCommandQueue:
    case API_clCreateCommandQueueWithProperties:
        create_queue(call);
        break;
    case API_clSetCommandQueueProperty:
        set_queue_property(call);
        break;
    case API_clGetCommandQueueInfo:
        query_queue(call);
        break;
    case API_clGetEventProfilingInfo:
        query_times(call);
        break;
    case API_clReleaseEvent:
        samples_before_release((cl_event)*argument(call, ROLE_EVENT));
        forward(call);
        break;
    case API_clFinish:
    case API_clWaitForEvents:
    case API_clReleaseCommandQueue:
        forward(call);
        samples_collect(call->function->id == API_clWaitForEvents ? 1 : MAX_SAMPLES);
        break;
    default:
        forward(call);
    }
}

void timing_forward(Intercepted *call)
{
    if (timing_mode == TIMING_NONE)
        forward(call);
    else if (api_enqueues(call->function))
        enqueue(call);
    else
        forward_with_timing(call);
}
