// The way of one call through the layer.
#include "layer/altered.h"
#include "layer/content.h"
#include "layer/entry.h"
#include "layer/extensions.h"
#include "layer/facts.h"
#include "layer/hints.h"
#include "layer/log.h"
#include "layer/record.h"
#include "layer/sanitizing.h"
#include "layer/timing.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

const cl_icd_dispatch *driver;

static atomic_uint driver_count;
static THREAD_LOCAL unsigned driver_of_call; // that count as this thread's call began; 0 outside any

void set_driver(const cl_icd_dispatch *table)
{
    if (driver_count == 0) {
        log_start();
        timing_start();
    }
    table = sanitizing_wrap(table);
    atomic_thread_fence(memory_order_release);
    driver = table;
    driver_count++;
}

bool is_inside_call(void)
{
    return driver_of_call != 0;
}

bool is_second_pass(void)
{
    return driver_of_call && driver_of_call != driver_count;
}

void forward(Intercepted *call)
{
    call->result =
        call_with(call->entry ? call->entry : *table_entry(driver, call->function), call->arguments);
    if (call->function->result == RESULT_STATUS) {
        call->status = (cl_int)call->result;
        return;
    }
    bool has_status = api_param_index(call->function, ROLE_STATUS_OUT) >= 0;
    call->status = has_status ? *(const cl_int *)*argument(call, ROLE_STATUS_OUT) : CL_SUCCESS;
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
    if (last < 1)
        return;
    Word *given = &call->arguments[word_index(call->function, last)];
    ApiRole role = call->function->roles[last];
    bool sizes_a_result = (role == ROLE_COUNT_OUT || role == ROLE_INFO_SIZE_OUT) && given[-1];
    if (!*given && (role == ROLE_STATUS_OUT || sizes_a_result))
        *given = (Word)spare;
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
    case API_clGetExtensionFunctionAddress:
    case API_clGetExtensionFunctionAddressForPlatform:
        forward(call);
        extensions_wrap(call);
        break;
    default:
        altered_follow(call);
        timing_forward(call);
    }
}

Word intercept(Intercepted *call, const ApiFunction *function, void *entry)
{
    int *error = &errno, saved_error = *error;
    unsigned outer_driver = driver_of_call;
    driver_of_call = driver_count;
    call->function = function;
    call->entry = entry;
    call->number = call->began = 0;
    if (!record_call(call))
        call->log = NOT_RECORDED;
    Word spare = 0;
    ask_for_last_answer(call, &spare);
    uint64_t outer = hints_attribute(call->number + 1);

    *error = saved_error;
    if (is_sanitizing)
        sanitizing_perform(call, perform);
    else
        perform(call);
    saved_error = *error;
    call->ended = call->began ? now() : 0;

    if (call->function->action == ACTION_QUERY && call->status != CL_SUCCESS)
        ask_for_needed_size(call, &spare);
    record_outcome(call);
    facts_record(call);
    if (timing_mode != TIMING_NONE)
        content_follow(call);
    hints_attribute(outer);
    driver_of_call = outer_driver;
    *error = saved_error;
    return call->result;
}
