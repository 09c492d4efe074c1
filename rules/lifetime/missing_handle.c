#include "rules/lifetime/missing_handle.h"

#include "fix/edits.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/operands.h"
#include "rules/phrases.h"

#include <CL/cl.h>

extern const Rule rule_unchecked_status;

static const int statuses[HANDLE_KIND_COUNT] = {
    [HANDLE_DEVICE] = CL_INVALID_DEVICE,       [HANDLE_CONTEXT] = CL_INVALID_CONTEXT,
    [HANDLE_QUEUE] = CL_INVALID_COMMAND_QUEUE, [HANDLE_MEM] = CL_INVALID_MEM_OBJECT,
    [HANDLE_PROGRAM] = CL_INVALID_PROGRAM,     [HANDLE_KERNEL] = CL_INVALID_KERNEL,
    [HANDLE_EVENT] = CL_INVALID_EVENT,         [HANDLE_SAMPLER] = CL_INVALID_SAMPLER,
};

// A null platform is the default one, a kernel's queries may leave out the device, and extensions give a null
// handle meanings of their own. Events that are waited for or queried are for wait-list.
static bool needs_handle(const Call *call, const Operand *operand)
{
    const ApiFunction *function = call->function;
    bool is_subject = operand->argument == &call->arguments[0];
    if (operand->wanted == HANDLE_EVENT)
        return function->action == ACTION_RELEASE || function->action == ACTION_RETAIN;
    if (operand->value.kind == VALUE_UNSET)
        return operand->wanted != HANDLE_PLATFORM;
    return statuses[operand->wanted] && g_ascii_islower(function->name[strlen(function->name) - 1]) &&
           (is_subject || operand->wanted != HANDLE_DEVICE || function->action != ACTION_QUERY) &&
           function->id != API_clSetDefaultDeviceCommandQueue;
}

// In a kernel's argument, the variable whose address is given. NULL where it is no handle.
static const IrNode *handle_node(const Operand *operand)
{
    const IrNode *node =
        operand->wanted ? ir_without_casts(operand->argument->node) : addressed(operand->argument->node);
    return operand->wanted || (node && node->type->kind == TYPE_HANDLE) ? node : NULL;
}

static bool is_release(const IrNode *node)
{
    return node->kind == IR_CALL && node->api && node->api->action == ACTION_RELEASE && node->count == 2;
}

static bool is_other_release(const IrNode *node, const void *call)
{
    return node != call && is_release(node);
}

// The block that holds the call's statement, where that block releases things. Else NULL.
static const IrNode *clean_up_around(const Site *site)
{
    const IrNode *block = site->node && site->statement ? parent_of(site->function, site->statement) : NULL;
    for (uint32_t i = 0; block && block->kind == IR_BLOCK && i < block->count; i++)
        if (find_where(block->children[i], is_release))
            return block;
    return NULL;
}

static const IrNode *past_label(const IrNode *statement)
{
    return statement && statement->kind == IR_LABEL ? ir_child(statement, 0) : statement;
}

static bool jumps_before(const IrNode *node, const void *var)
{
    return (node->kind == IR_GOTO || node->kind == IR_SWITCH) &&
           node->span.begin < ((const IrVar *)var)->span.begin;
}

// Whether an initialiser can be added, and is sure to run.
static bool can_start_as_null(const IrVar *var)
{
    return !initializer_of(var) && var->type->kind == TYPE_HANDLE && span_editable(var->span) &&
           !find_node(var->owner->body, jumps_before, var);
}

static bool releases_var(const IrNode *node, const void *var)
{
    return is_release(node) && is_var_casts_aside(node->children[1], var);
}

// One fix for all the releases in the block whose handles may be null, so that their findings are one.
static void offer_tests(RuleContext *ctx, Diagnostic *d, const IrNode *block)
{
    Fix *fix = safe_fix(d, "release each handle only where it is set");
    for (uint32_t i = 0; i < block->count; i++) {
        const IrNode *release = past_label(block->children[i]);
        const IrNode *handle = release && is_release(release) ? ir_without_casts(release->children[1]) : NULL;
        if (!handle || !span_editable(release->span) || has_effects(handle) || !spelling(ctx, handle))
            continue;
        const IrVar *var =
            handle->kind == IR_VAR && handle->var->storage == STORAGE_AUTOMATIC ? handle->var : NULL;
        bool lacks_value = var && can_start_as_null(var) && find_node(block, releases_var, var) == release;
        if (lacks_value)
            fix_replace(fix, span_after(var->span), " = NULL");
        if (!var || lacks_value || is_zero(initializer_of(var)))
            fix_replace(fix, span_before(release->span), "if (%s) ", spelling(ctx, handle));
    }
}

// The findings of one function's clean-up are merged.
static Diagnostic *report_clean_up(RuleContext *ctx, const Operand *operand, const IrNode *block,
                                   const char *name)
{
    Span span = operand->argument->span;
    const Site *spelled = site_spelling(ctx->site, span) ? site_spelling(ctx->site, span) : ctx->site;
    bool is_unset = operand->value.kind == VALUE_UNSET;
    const char *state = is_unset ? "was never set" : "is still NULL";
    const IrNode *handle = handle_node(operand);
    bool is_alone = spelled == ctx->site && !find_node(block, is_other_release, ctx->site->node);
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, span,
                  is_alone ? "%s is released, but %s" : "the clean-up is given %s, which %s", name, state);
    if (d && !is_alone) {
        d->gist = state;
        note(d, spelled->function->span, "in this function");
    }
    remark(d, is_unset ? "the driver follows a stray pointer, and can crash; start it as NULL, and release "
                         "it only where it is set"
                       : "the call fails, and a driver that is linked with no ICD loader may crash instead");
    if (!is_template(ctx->site->function) &&
        (!is_unset || (spelled == ctx->site && handle && handle->kind == IR_VAR && handle->var->owner &&
                       can_start_as_null(handle->var))))
        offer_tests(ctx, d, block);
    return d;
}

static bool switches_in_handler(const IrNode *node, const void *call)
{
    for (uint32_t i = 1; node->kind == IR_TRY && i < node->count; i++)
        if (holds_node(find_kind(node->children[i], IR_SWITCH), call))
            return true;
    return false;
}

// A function's own variable cannot have been set by code that we failed to follow.
static bool is_in_sight(const Call *call, const IrNode *node)
{
    while (node && (node->kind == IR_MEMBER || node->kind == IR_INDEX) && releases_unset(call) &&
           ir_without_casts(node->children[0])->type->kind != TYPE_POINTER)
        node = ir_without_casts(node->children[0]);
    return node && node->kind == IR_VAR && node->var->storage == STORAGE_AUTOMATIC &&
           (call->function->action == ACTION_RELEASE ||
            !find_node(node->var->owner->body, shares_address, node->var));
}

static void report_operand(RuleContext *ctx, const Call *call, const Operand *operand, const IrNode *node)
{
    ApiAction action = call->function->action;
    bool is_unset = operand->value.kind == VALUE_UNSET, releases = action == ACTION_RELEASE;
    const char *name =
        quoted(ctx, node,
               operand->wanted ? arena_printf(ctx->arena, "the %s", api_handles[operand->wanted].noun)
                               : "the handle");
    // What was thrown tells such a handler how far the set-up came, and paths do not carry that.
    if (call->site->function && find_node(call->site->function->body, switches_in_handler, call->site->node))
        return;
    if (!is_in_sight(call, node))
        require_cause(ctx);
    const IrNode *block = clean_up_around(call->site);
    bool cleans_up =
        block && (releases || (!is_unset && (action == ACTION_WAIT || call->function->id == API_clFlush)));
    Diagnostic *d = cleans_up
                        ? report_clean_up(ctx, operand, block, name)
                        : report_as(ctx, SEVERITY_WARNING, operand->argument->span, "%s is %s, but %s", name,
                                    releases ? "released" : "used", is_unset ? "was never set" : "is NULL");
    if (d && call->is_live)
        d->former_rule = &rule_unchecked_status.info;
    if (cleans_up)
        return;
    if (is_unset) {
        note(d, node && node->kind == IR_VAR ? node->var->span : (Span){0},
             "it is declared here, with no value");
        remark(d, "the driver follows a stray pointer, and can crash");
        return;
    }
    const IrNode *origin = operand->value.origin;
    if (origin)
        note(d, origin->span, origin->kind == IR_CALL ? "this call gave NULL" : "it is set to NULL here");
    remark_fails_with(d, statuses[operand->wanted]);
}

bool releases_unset(const Call *call)
{
    return call->function->action == ACTION_RELEASE && call->arguments[0].value.kind == VALUE_UNSET;
}

void check_missing_handles(RuleContext *ctx, const Call *call)
{
    // A run does not show where a null came from, and invalid-call explains each other call that fails by
    // one.
    bool releases = call->function->action == ACTION_RELEASE;
    if (releases ? call->through_bindings : call->is_live)
        return;
    Operands walk = {call};
    for (const Operand *operand; (operand = next_operand(&walk));) {
        if (operand->value.kind != VALUE_UNSET && !value_is_null(operand->value))
            continue;
        const IrNode *node = handle_node(operand);
        // A null that is written at the call, and a variable that no path sets, have rules that give errors.
        bool is_plain = is_zero(node) ||
                        (operand->value.kind == VALUE_UNSET && is_first_mention(operand->argument->node));
        if ((operand->wanted || node) && !is_plain && needs_handle(call, operand)) {
            report_operand(ctx, call, operand, node);
            return;
        }
    }
}
