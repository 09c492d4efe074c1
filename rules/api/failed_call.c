// Tells a failure from a probe, and a crash from a program that was stopped.
#include "rules/api/failed_call.h"

#include "api/status.h"
#include "rules/api/conditions.h"
#include "rules/api/info_call.h"

#include <CL/cl_ext.h>

// Asking whether a device, a query or a feature is there is the only way to find out.
static bool is_probe(const Call *call)
{
    const ApiFunction *function = call->function;
    int status = call->status;
    if (function->action == ACTION_LIST || function->id == API_clCreateContextFromType)
        if (status == CL_DEVICE_NOT_FOUND || status == CL_DEVICE_NOT_AVAILABLE ||
            status == CL_PLATFORM_NOT_FOUND_KHR || status == CL_INVALID_DEVICE_TYPE)
            return true;
    // What a null platform means is left to the loader.
    if (status == CL_INVALID_PLATFORM)
        return value_is_null(call->arguments[0].value);
    if (function->action == ACTION_QUERY)
        return (status == CL_INVALID_VALUE && !query_lacks_room(call)) || status == CL_INVALID_OPERATION ||
               status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    switch (function->id) {
    case API_clCreateSubDevices:
        return status != CL_INVALID_DEVICE;
    case API_clGetHostTimer:
    case API_clGetDeviceAndHostTimer:
    case API_clSetCommandQueueProperty:
    case API_clGetSupportedImageFormats:
        return status == CL_INVALID_OPERATION;
    default:
        return status == CL_INVALID_QUEUE_PROPERTIES;
    }
}

static void report_death(RuleContext *ctx, const Call *call)
{
    Diagnostic *d = report_as(ctx, SEVERITY_ERROR, call->site->span, "the program %s in %s", call->death,
                              call->function->name);
    int64_t blocks;
    if (call->function->action == ACTION_WAIT ||
        (value_constant(call_value(call, ROLE_BLOCKING), &blocks) && blocks))
        remark(
            d,
            "the call was waiting for earlier commands, so the cause may be one of those, such as a kernel\n"
            "that leaves its buffers or never ends");
}

void report_failed_call(RuleContext *ctx, const Call *call)
{
    if (call->death && !g_str_has_suffix(call->death, "SIGINT")) // Ctrl-C is no fault of the call's
        report_death(ctx, call);
    if (call->status == STATUS_NO_RETURN || is_probe(call))
        return;
    // Clean-up code often releases what it never made, and nothing comes of that.
    bool is_harmless = call->function->action == ACTION_RELEASE && value_is_null(call->arguments[0].value);
    Diagnostic *d =
        report_as(ctx, is_harmless ? SEVERITY_ADVICE : SEVERITY_ERROR, call->site->span,
                  "%s failed with %s (%d)", call->function->name, status_name(call->status), call->status);
    const char *condition = d ? broken_condition(ctx, call) : NULL;
    if (condition)
        d->message = arena_printf(d->arena, "%s: %s", d->message, condition);
}

void check_allocation(RuleContext *ctx, const Call *call)
{
    if (call->function->id != API_clSVMAlloc || !call->is_live || call->status != 0 ||
        !value_is_null(call->result))
        return;
    const char *condition = broken_allocation(ctx, call);
    if (condition)
        report_as(ctx, SEVERITY_ERROR, call->site->span, "%s gave NULL: %s", call->function->name, condition);
    else // the program may be trying how much memory the device has, or of which kinds
        report_as(ctx, SEVERITY_ADVICE, call->site->span, "%s gave NULL", call->function->name);
}
