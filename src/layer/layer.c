// The loader's entry points, and the way of one call through the layer.
#include "layer/facts.h"
#include "layer/hints.h"
#include "layer/log.h"
#include "layer/record.h"
#include "layer/timing.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// The callers of these 64-bit ABIs remove their own arguments, so one signature can stand for every function.
#define PARAMETERS                                                                                          \
    Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, \
        Word n
typedef Word AnyFunction(PARAMETERS);

const cl_icd_dispatch *driver;

static const uint16_t slots[API_FUNCTION_COUNT] = {
#define FUNCTION(name, ...) offsetof(cl_icd_dispatch, name) / sizeof(void *),
#include "api/functions.def"
#undef FUNCTION
};

static Word call_driver(const ApiFunction *function, const Word *w)
{
    AnyFunction *entry = ((AnyFunction *const *)driver)[slots[function->id]];
    return entry(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]);
}

void forward(Intercepted *call)
{
    call->result = call_driver(call->function, call->arguments);
    if (call->function->result == RESULT_STATUS) {
        call->status = (cl_int)call->result;
        return;
    }
    int index = api_param_index(call->function, ROLE_STATUS_OUT);
    call->status = index < 0 ? CL_SUCCESS : *(const cl_int *)call->arguments[index];
}

cl_int answer_query(const void *bytes, size_t size, size_t room, void *value, size_t *size_out)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

// The last parameter may take a status, or the size of a result. Where the program passes NULL for it, the
// layer still wants to know.
static void ask_for_last_answer(Intercepted *call, Word *spare)
{
    int last = (int)api_param_count(call->function) - 1;
    if (last < 1 || call->arguments[last])
        return;
    ApiRole role = call->function->roles[last];
    bool sizes_a_result = (role == ROLE_COUNT_OUT || role == ROLE_INFO_SIZE_OUT) && call->arguments[last - 1];
    if (role == ROLE_STATUS_OUT || sizes_a_result)
        call->arguments[last] = (Word)spare;
}

// Drivers refuse a buffer that is too small without saying what would do.
static void ask_for_needed_size(Intercepted *call, Word *spare)
{
    Intercepted again = *call;
    *spare = 0;
    *argument(call, ROLE_INFO_SIZE_OUT) = *argument(&again, ROLE_INFO_SIZE_OUT) = (Word)spare;
    if (call->status != CL_INVALID_VALUE || !*argument(call, ROLE_INFO_VALUE))
        return;
    *argument(&again, ROLE_INFO_SIZE) = *argument(&again, ROLE_INFO_VALUE) = 0;
    forward(&again);
}

static void perform(Intercepted *call)
{
    switch (call->function->id) {
    case API_clCreateContext:
    case API_clCreateContextFromType:
        hints_create_context(call);
        break;
    case API_clGetContextInfo:
        hints_query_context(call);
        break;
    default:
        timing_forward(call);
    }
}

static __attribute__((noinline)) Word intercept(Intercepted *call, const void *frame, Word caller)
{
    int *error = &errno, saved_error = *error;
    if (!record_call(call, frame, caller))
        call->log = NOT_RECORDED;
    Word spare = 0;
    ask_for_last_answer(call, &spare);
    uint64_t outer = hints_attribute(call->number + 1);

    bool is_timed = answers_host_time(call->function);
    call->began = is_timed ? now() : 0;
    *error = saved_error;
    perform(call);
    saved_error = *error;
    call->ended = is_timed ? now() : 0;

    if (call->function->action == ACTION_QUERY && call->status != CL_SUCCESS)
        ask_for_needed_size(call, &spare);
    record_outcome(call);
    facts_record(call);
    hints_attribute(outer);
    *error = saved_error;
    return call->result;
}

// Only the fields that are read before they are written are set: zeroing the rest would show in every call.
#define FUNCTION(name, ...)                                                                                \
    static Word wrap_##name(PARAMETERS)                                                                    \
    {                                                                                                      \
        Intercepted call;                                                                                  \
        call.function = &api_functions[API_##name];                                                        \
        call.number = 0;                                                                                   \
        memcpy(call.arguments, (Word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n}, sizeof call.arguments); \
        return intercept(&call, __builtin_frame_address(0), (Word)__builtin_return_address(0));            \
    }
#include "api/functions.def"
#undef FUNCTION

// The loader fills the entries that are left NULL from the table below this one.
static const cl_icd_dispatch wrappers = {
#define FUNCTION(name, ...) .name = (void *)wrap_##name,
#include "api/functions.def"
#undef FUNCTION
};

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "cldiag " CLLINT_VERSION;
    if (param_name == CL_LAYER_API_VERSION)
        return answer_query(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_LAYER_NAME)
        return answer_query(name, sizeof name, param_value_size, param_value, param_value_size_ret);
    return CL_INVALID_VALUE;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    const char *folder = secure_getenv(LOG_FOLDER_VARIABLE);
    if (!folder || !target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    // A loader may be unloaded and loaded again. Two at once have two tables, and only one fits here.
    if (driver && driver != target_dispatch && dladdr(driver, &(Dl_info){0})) {
        log_give_up();
        return CL_INVALID_VALUE;
    }
    if (!driver)
        log_set_folder(folder);
    driver = target_dispatch;
    timing_enable(!getenv(NO_TIMING_VARIABLE));
    cl_uint known = sizeof wrappers / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    *layer_dispatch_ret = &wrappers;
    return CL_SUCCESS;
}

// Khronos's loader has asked for this form since it learned to unload layers. No property is defined yet.
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                                 const cl_icd_dispatch **table_out, const cl_ulong *properties);

EXPORTED cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                                          const cl_icd_dispatch **table_out, const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(count, target, count_out, table_out);
}
