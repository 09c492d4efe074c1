// api-version: a call that is newer than the version that the project targets, or than the platform.
#include "model/device.h"
#include "query/syntax.h"
#include "query/words.h"
#include "rules/phrases.h"

typedef struct {
    RuleContext *ctx;
    unsigned target;
} Search;

static void report_newer(RuleContext *ctx, Severity severity, Span span, const ApiFunction *function,
                         const char *what, unsigned version)
{
    Diagnostic *d = report_as(ctx, severity, span, "%s is from OpenCL %u.%u, but %s %u.%u", function->name,
                              function->version / 100, function->version / 10 % 10, what, version / 100,
                              version / 10 % 10);
    remark(d, "an older driver has no such function, so the loader jumps through a null entry and crashes");
}

static bool tests_version(RuleContext *ctx, const IrNode *node)
{
    const char *condition = node && (node->kind == IR_IF || node->kind == IR_CONDITIONAL)
                                ? spelling(ctx, node->children[0])
                                : NULL;
    return mentions_word(condition, WORDS_CAPABILITY);
}

static bool is_newer(const IrNode *node, const void *search)
{
    return node->kind == IR_CALL && node->api && node->api->version > ((const Search *)search)->target;
}

static bool check_node(const IrNode *node, void *data)
{
    const Search *search = data;
    if (is_newer(node, search))
        report_newer(search->ctx, SEVERITY_WARNING, node->span, node->api, "the project targets",
                     search->target);
    if (node->kind != IR_BLOCK)
        return !tests_version(search->ctx, node);
    // What follows a test of the version may be guarded by it too, through an early return.
    for (uint32_t i = 0; i < node->count && !tests_version(search->ctx, node->children[i]); i++)
        if (node->children[i])
            ir_walk(node->children[i], check_node, data);
    return false;
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    Search search = {ctx, target_version(ctx) ? target_version(ctx) : function->unit->target_version};
    if (search.target && find_node(function->body, is_newer, &search))
        ir_walk(function->body, check_node, &search);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Device *device = call->is_live ? object_device(value_object(call->arguments[0].value)) : NULL;
    if (device && device->platform_version && call->function->version > device->platform_version)
        report_newer(ctx, call->status ? SEVERITY_ERROR : SEVERITY_WARNING, call->site->span, call->function,
                     "the platform has only", device->platform_version);
}

const Rule rule_api_version = {
    {"api-version", "api", SEVERITY_WARNING, "A call that is newer than the targeted version or the platform",
     .runs_live = true},
    .on_function = on_function,
    .on_call = on_call,
};
