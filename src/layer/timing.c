// Times commands on the device. An event costs microseconds, so every command is timed only while they come
// slowly. The program's queues get profiling, and its queries are answered as if they had none.
#include "layer/timing.h"

#include "layer/altered.h"
#include "layer/hints.h"
#include "layer/log.h"
#include "layer/record.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 256, KIND_BITS = 10 };

// After a burst, one command is timed in each interval. One rate holds for each kind of command, so that a
// frequent kind does not crowd out the others, and one for all together.
typedef struct {
    uint64_t burst, interval;
} Rate;

static const Rate rate_of_a_kind = {32, 20 * 1000 * 1000}, rate_of_all = {512, 1000 * 1000};

typedef struct {
    cl_event event;   // the sample holds a reference of its own
    bool is_released; // by the program, once
    int log;
    uint64_t offset; // of the time, in that log
} Sample;

// The samples are under the log's lock. The atomic fields let most calls pass without it.
static struct {
    bool is_enabled;
    _Atomic uint64_t spent, spent_by_kind[1 << KIND_BITS]; // the time up to which each allowance is used
    atomic_uint count;
    unsigned first;
    Sample samples[MAX_SAMPLES]; // a ring
} timing;

void timing_enable(bool enabled)
{
    timing.is_enabled = enabled;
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
    if (status == CL_SUCCESS) {
        driver->clReleaseCommandQueue((cl_command_queue)call->result);
        call->result = twin.result;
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

static Sample *sample_at(unsigned index)
{
    return &timing.samples[(timing.first + index) % MAX_SAMPLES];
}

static void keep_sample(Sample sample)
{
    bool is_kept = false;
    if (log_lock()) {
        is_kept = timing.count < MAX_SAMPLES;
        if (is_kept)
            *sample_at(timing.count++) = sample;
        log_unlock();
    }
    if (!is_kept)
        driver->clReleaseEvent(sample.event);
}

// Takes out the sample of `event`, or with NULL the oldest.
static bool take_sample(cl_event event, Sample *sample)
{
    if (!timing.count || !log_lock())
        return false;
    unsigned count = timing.count, index = 0;
    while (event && index < count && sample_at(index)->event != event)
        index++;
    if (index < count) {
        *sample = *sample_at(index);
        *sample_at(index) = *sample_at(0);
        timing.first++;
        timing.count--;
    }
    log_unlock();
    return index < count && sample->log == log_generation(); // a forked child leaves its parent's alone
}

// Records the time and lets the event go. False, with nothing done, while the command has not ended.
static bool finish_sample(Sample sample)
{
    cl_int state = CL_COMPLETE;
    driver->clGetEventInfo(sample.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state > CL_COMPLETE)
        return false;
    cl_ulong start = 0, end = 0;
    driver->clGetEventProfilingInfo(sample.event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    driver->clGetEventProfilingInfo(sample.event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    driver->clReleaseEvent(sample.event);
    if (start && end >= start && log_lock()) {
        log_patch(sample.offset, &(uint64_t){end - start + 1}, sizeof(uint64_t));
        log_unlock();
    }
    return true;
}

// Finishes samples, oldest first, until it has met so many whose commands have not ended.
static void collect(unsigned patience)
{
    Sample sample;
    for (unsigned left = timing.count; left > 0 && patience > 0 && take_sample(NULL, &sample); left--) {
        if (finish_sample(sample))
            continue;
        keep_sample(sample);
        patience--;
    }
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
    Word kernel = call->function->action == ACTION_LAUNCH ? *argument(call, ROLE_KERNEL) : 0;
    size_t kind = (call->stack + kernel) * GOLDEN_RATIO >> (64 - KIND_BITS);
    if (!spend(&timing.spent_by_kind[kind], rate_of_a_kind, call->began) ||
        !spend(&timing.spent, rate_of_all, call->began))
        return false;
    if (timing.count == MAX_SAMPLES)
        collect(1);
    return timing.count < MAX_SAMPLES;
}

static void enqueue_sampled(Intercepted *call)
{
    cl_event own = NULL;
    Word *out = argument(call, ROLE_EVENT_OUT), given = *out;
    *out = given ? given : (Word)&own;
    forward(call);
    cl_event event = call->status == CL_SUCCESS ? *(cl_event *)*out : NULL;
    *out = given;
    if (event && (!given || driver->clRetainEvent(event) == CL_SUCCESS))
        keep_sample((Sample){event, false, call->log, record_device_time_offset(call)});
}

static void enqueue(Intercepted *call)
{
    if (call->log != NOT_RECORDED && may_sample(call))
        enqueue_sampled(call);
    else
        forward(call);
    if (timing.count && api_param_index(call->function, ROLE_BLOCKING) >= 0 &&
        (cl_bool)*argument(call, ROLE_BLOCKING))
        collect(1);
}

// A second release may be one too many, which must not take the sample's reference.
static void before_event_release(cl_event event)
{
    Sample sample;
    if (!event || !take_sample(event, &sample) || finish_sample(sample))
        return;
    if (sample.is_released) {
        driver->clReleaseEvent(event);
        return;
    }
    sample.is_released = true;
    keep_sample(sample);
}

// Events keep other objects alive too, so a count of references is asked only after they have gone.
static void before_query(Intercepted *call)
{
    cl_uint name = *argument(call, ROLE_INFO_NAME);
    Sample sample;
    if (name == CL_QUEUE_REFERENCE_COUNT || name == CL_CONTEXT_REFERENCE_COUNT ||
        name == CL_MEM_REFERENCE_COUNT)
        collect(MAX_SAMPLES);
    else if (name == CL_EVENT_REFERENCE_COUNT && call->arguments[0] &&
             take_sample((cl_event)call->arguments[0], &sample) && !finish_sample(sample))
        driver->clReleaseEvent(sample.event);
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
    case API_clGetCommandQueueInfo:
        query_queue(call);
        break;
    case API_clGetEventProfilingInfo:
        query_times(call);
        break;
    case API_clReleaseEvent:
        before_event_release((cl_event)*argument(call, ROLE_EVENT));
        forward(call);
        break;
    case API_clFinish:
    case API_clWaitForEvents:
    case API_clReleaseCommandQueue:
        forward(call);
        collect(call->function->id == API_clWaitForEvents ? 1 : MAX_SAMPLES);
        break;
    default:
        forward(call);
    }
}

void timing_forward(Intercepted *call)
{
    if (!timing.is_enabled)
        forward(call);
    else if (answers_device_time(call->function))
        enqueue(call);
    else
        forward_with_timing(call);
}
