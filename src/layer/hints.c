// Gives each context Intel's hints, and logs them. The program's own callback goes on seeing what it would
// have seen, and its queries what it passed.
#include "layer/hints.h"

#include "layer/altered.h"
#include "layer/facts.h"
#include "layer/log.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALL_LEVELS = CL_CONTEXT_DIAGNOSTICS_LEVEL_GOOD_INTEL | CL_CONTEXT_DIAGNOSTICS_LEVEL_BAD_INTEL |
                 CL_CONTEXT_DIAGNOSTICS_LEVEL_NEUTRAL_INTEL,
};

static THREAD_LOCAL uint64_t current_call;

uint64_t hints_attribute(uint64_t call)
{
    uint64_t before = current_call;
    current_call = call;
    return before;
}

static void log_hint(unsigned level, const char *text)
{
    if (!log_lock())
        return;
    log_begin(RECORD_HINT);
    log_number(current_call ? log_count(RECORD_CALL) - current_call : 0);
    log_number(level);
    log_text(text, strlen(text));
    log_end();
    log_unlock();
}

// Intel's driver passes a hint's level as the private data, which the extension does not promise. Any other
// message is one of the errors that callbacks exist for.
static void CL_CALLBACK on_message(const char *text, const void *info, size_t size, void *data)
{
    if (current_call == HINTS_OF_THE_LAYER)
        return;
    const Altered *context = data;
    cl_uint level = 0;
    if (info && size >= sizeof level)
        memcpy(&level, info, sizeof level);
    bool is_hint = level && !(level & ~ALL_LEVELS);
    if (is_hint)
        log_hint(level, text);
    if (context->callback && (!is_hint || level & context->hint_levels))
        context->callback(text, info, size, context->user_data);
}

static bool has_hints(cl_device_id device)
{
    size_t size = 0;
    if (driver->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size) != CL_SUCCESS)
        return false;
    char *extensions = calloc(size + 1, 1);
    bool found =
        extensions &&
        driver->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions, NULL) == CL_SUCCESS &&
        strstr(extensions, "cl_intel_driver_diagnostics");
    free(extensions);
    return found;
}

// Makes a twin of the program's context that has the hints, and gives the program that one.
static Altered *replace_context(Intercepted *call, cl_device_id device)
{
    Altered *altered = altered_new(call);
    if (!altered)
        return NULL;
    Word platform = 0;
    PropertyList properties = altered->given;
    list_add_bits(&properties, CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL, ALL_LEVELS);
    // For clCreateContextFromType, a loader chooses the platform itself only where there is no list at all.
    driver->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    if (!list_value(&altered->given, CL_CONTEXT_PLATFORM))
        list_add_bits(&properties, CL_CONTEXT_PLATFORM, platform);
    cl_int status = CL_SUCCESS;
    Intercepted twin = *call;
    *argument(&twin, ROLE_PROPERTIES) = (Word)properties.storage;
    *argument(&twin, ROLE_CALLBACK) = (Word)on_message;
    *argument(&twin, ROLE_USER_DATA) = (Word)altered;
    *argument(&twin, ROLE_STATUS_OUT) = (Word)&status;
    forward(&twin);
    if (status != CL_SUCCESS) {
        free(altered);
        return NULL;
    }
    driver->clReleaseContext((cl_context)call->result);
    call->result = twin.result;
    // Set only now, since the program has already heard what is said at creation.
    altered->callback = (void *)*argument(call, ROLE_CALLBACK);
    altered->user_data = (void *)*argument(call, ROLE_USER_DATA);
    altered->hint_levels = list_value(&altered->given, CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL);
    return altered;
}

// The call first goes through unchanged, so that a wrong one fails exactly as it would have.
void hints_create_context(Intercepted *call)
{
    forward(call);
    if (call->status != CL_SUCCESS || !call->result)
        return;
    cl_device_id devices[FACTS_MAX_DEVICES];
    bool can_hint = facts_devices_of((cl_context)call->result, devices) && has_hints(devices[0]);
    Altered *altered = can_hint ? replace_context(call, devices[0]) : NULL;
    altered_remember(call->result, altered);
}

void hints_query_context(Intercepted *call)
{
    bool wants_properties = (cl_uint)*argument(call, ROLE_INFO_NAME) == CL_CONTEXT_PROPERTIES;
    const Altered *altered = wants_properties ? altered_find(*argument(call, ROLE_CONTEXT)) : NULL;
    if (altered)
        altered_answer(altered, call);
    else
        forward(call);
}
