// invalid-call: a call meets one of the specification's error conditions, or has failed in a run.
#include "api/status.h"
#include "fix/guards.h"
#include "query/syntax.h"
#include "rules/api/conditions/checks.h"
#include "rules/api/info_call.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl_ext.h>

extern const Rule rule_unchecked_status;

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

// An extension that acts as a core function has other parameters, and conditions of its own.
static bool is_core(const ApiFunction *function)
{
    return function->id < API_CORE_COUNT && function == &api_functions[function->id];
}

typedef struct {
    const Condition *condition; // NULL where the call is not known to meet any
    const char *detail;
} Breach;

// With a status, among the conditions of that status; else among those that this rule finds by itself.
static Breach find_breach(RuleContext *ctx, const Call *call, const int *status)
{
    for (const Condition *const *row = conditions_of(call->function->id); *row; row++) {
        const Condition *condition = *row;
        if (!condition->check || (status ? condition->status != *status : condition->detection != FOUND_HERE))
            continue;
        if (condition->role && !call_argument(call, condition->role))
            continue;
        const char *detail = condition->check(&(Question){ctx, call, condition->role});
        if (detail)
            return (Breach){condition, detail};
    }
    return (Breach){0};
}

static const char *outcome_phrase(RuleContext *ctx, int status, bool has_happened)
{
    if (status == CL_SUCCESS)
        return has_happened ? "gave NULL" : "gives NULL";
    return arena_printf(ctx->arena, "%s with %s (%d)", has_happened ? "failed" : "fails", status_name(status),
                        status);
}

static void cite(Diagnostic *d, const Condition *condition)
{
    remark(d, "the specification's condition: %s", condition->text);
}

// Those that no check has ruled out, or else all of that status.
static void cite_candidates(RuleContext *ctx, Diagnostic *d, const Call *call)
{
    LIST(const char *) open = {0}, checked = {0};
    for (const Condition *const *row = conditions_of(call->function->id); *row; row++) {
        if ((*row)->status != call->status)
            continue;
        if ((*row)->detection == FOUND_HERE)
            LIST_PUSH(ctx->arena, &checked, (*row)->text);
        else
            LIST_PUSH(ctx->arena, &open, (*row)->text);
    }
    uint32_t count = open.count ? open.count : checked.count;
    const char **texts = open.count ? open.items : checked.items;
    // Drivers give these two for much that the specification does not list.
    if (open.count + checked.count == 1 && call->status != CL_INVALID_VALUE &&
        call->status != CL_INVALID_OPERATION) {
        d->message = arena_printf(d->arena, "%s: %s", d->message, texts[0]);
        return;
    }
    const char *list = "";
    for (uint32_t i = 0; i < count; i++)
        list = arena_printf(ctx->arena, "%s\n- %s", list, texts[i]);
    if (count)
        remark(d, "the specification's conditions for this error:%s", list);
}

// Clean-up code often releases what it never made, and nothing comes of that.
static bool releases_nothing(const Call *call)
{
    return call->function->action == ACTION_RELEASE && value_is_null(call->arguments[0].value);
}

static void report_failure(RuleContext *ctx, const Call *call)
{
    Breach breach = find_breach(ctx, call, &call->status);
    // Drivers differ in the code that they give for an invalid argument.
    bool blames_argument = call->status <= CL_INVALID_VALUE ? call->status != CL_INVALID_OPERATION
                                                            : call->status == CL_MEM_COPY_OVERLAP;
    if (!breach.condition && blames_argument && is_core(call->function))
        breach = find_breach(ctx, call, NULL);
    if (is_probe(call) && (!breach.condition || call->function->action == ACTION_QUERY))
        return;
    // A program may be trying how much SVM the device has, or of which kinds.
    bool is_harmless = releases_nothing(call) || (call->status == CL_SUCCESS && !breach.condition);
    Diagnostic *d = report_as(ctx, is_harmless ? SEVERITY_ADVICE : SEVERITY_ERROR, call->site->span,
                              "%s %s%s%s", call->function->name, outcome_phrase(ctx, call->status, true),
                              breach.detail ? ": " : "", breach.detail ? breach.detail : "");
    if (!d)
        return;
    d->former_rule = &rule_unchecked_status.info;
    if (breach.condition)
        cite(d, breach.condition);
    else
        cite_candidates(ctx, d, call);
}

static void offer_swap(RuleContext *ctx, Diagnostic *d, const Call *call)
{
    const Argument *addressing = call_argument(call, ROLE_ADDRESSING),
                   *filter = call_argument(call, ROLE_FILTER);
    if (!addressing || !spelling(ctx, addressing->node) || !spelling(ctx, filter->node))
        return;
    Interval first = number_interval(value_number(addressing->value), NULL);
    Interval second = number_interval(value_number(filter->value), NULL);
    if (first.low < CL_FILTER_NEAREST || first.high > CL_FILTER_LINEAR || second.low < CL_ADDRESS_NONE ||
        second.high > CL_ADDRESS_MIRRORED_REPEAT)
        return;
    remark(d, "the addressing mode comes first, and then the filter mode");
    if (!is_written_at_call(call, addressing->node) || !is_written_at_call(call, filter->node))
        return;
    Fix *fix = offer_fix(d, is_constant(addressing->node) || is_constant(filter->node), "swap the two modes");
    fix_replace(fix, addressing->node->span, "%s", spelling(ctx, filter->node));
    fix_replace(fix, filter->node->span, "%s", spelling(ctx, addressing->node));
}

static void report_breach(RuleContext *ctx, const Call *call, Breach breach)
{
    const Condition *condition = breach.condition;
    bool is_forgiven = call->is_live && call->status == CL_SUCCESS;
    Diagnostic *d =
        report_as(ctx, is_forgiven ? SEVERITY_WARNING : SEVERITY_ERROR, argument_span(call, condition->role),
                  "%s %s%s: %s", call->function->name, outcome_phrase(ctx, condition->status, false),
                  is_forgiven ? " on other drivers" : "", breach.detail);
    cite(d, condition);
    const Object *object = api_roles[condition->role].handle ? call_handle(call, condition->role) : NULL;
    if (object)
        note_made(ctx, d, object);
    offer_swap(ctx, d, call);
}

static void on_unexplained(RuleContext *ctx, const Call *call)
{
    bool has_failed =
        call->status != CL_SUCCESS || (call->function->id == API_clSVMAlloc && value_is_null(call->result));
    if (call->is_live && has_failed && call->status != STATUS_NO_RETURN) {
        report_failure(ctx, call);
        return;
    }
    Breach breach = is_core(call->function) && (call->death || !releases_nothing(call))
                        ? find_breach(ctx, call, NULL)
                        : (Breach){0};
    if (breach.condition)
        report_breach(ctx, call, breach);
}

const Rule rule_invalid_call = {
    {"invalid-call", "api", SEVERITY_ERROR, "A call that meets one of the specification's error conditions",
     .runs_live = true},
    .on_unexplained = on_unexplained,
};
