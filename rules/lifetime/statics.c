// No path joins a library's set-up to its clean-up, but one file holds every mention of a static variable.
#include "rules/lifetime/statics.h"

#include "query/syntax.h"

static const IrVar *static_handle(const IrNode *node)
{
    node = ir_without_casts(node);
    return node && node->kind == IR_VAR && node->var->storage == STORAGE_STATIC && !node->var->owner &&
                   node->type->kind == TYPE_HANDLE
               ? node->var
               : NULL;
}

static bool releases_static(const IrNode *node)
{
    return node->kind == IR_CALL && node->api && node->api->action == ACTION_RELEASE &&
           static_handle(ir_child(node, 1));
}

// Whether the node has the variable as an operand, and may release it or pass it on.
static bool may_give_up(const IrNode *node, const void *var)
{
    bool is_api = node->kind == IR_CALL && node->api;
    if ((is_api && node->api->action != ACTION_RELEASE) || is_comparison(node) || node->op == OP_NOT ||
        node->kind == IR_SIZEOF || node->kind == IR_CAST || node->kind == IR_ADDRESS)
        return false;
    for (uint32_t i = node->kind == IR_ASSIGN || node->kind == IR_IF; i < node->count; i++) {
        const IrNode *operand =
            addressed(node->children[i]) ? addressed(node->children[i]) : node->children[i];
        if (is_var(ir_without_casts(operand), var))
            return true;
    }
    return false;
}

static bool is_forgotten(const IrUnit *unit, const IrVar *var)
{
    bool tidies_up = false;
    for (uint32_t i = 0; i < unit->globals.count; i++)
        if (find_var(unit->globals.items[i]->initializer, var))
            return false;
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        if (function->is_incomplete || find_node(function->body, may_give_up, var))
            return false;
        tidies_up |= find_where(function->body, releases_static) != NULL;
    }
    return tidies_up;
}

typedef struct {
    RuleContext *ctx;
    const IrUnit *unit;
} Search;

static bool check_assignment(const IrNode *node, void *data)
{
    const Search *search = data;
    const IrVar *var = node->kind == IR_ASSIGN ? static_handle(node->children[0]) : NULL;
    const IrNode *call = var ? ir_without_casts(node->children[1]) : NULL;
    if (call && call->kind == IR_CALL && call->api && call->api->action == ACTION_CREATE &&
        var->type->handle != HANDLE_EVENT && is_forgotten(search->unit, var))
        note(report_as(search->ctx, SEVERITY_ADVICE, call->span,
                       "%s '%s' is not released before the program ends", api_handles[var->type->handle].noun,
                       var->name),
             var->span, "only this file can reach it, and releases others but not this");
    return true;
}

void judge_statics(RuleContext *ctx, const IrFunction *function)
{
    ir_walk(function->body, check_assignment, &(Search){ctx, function->unit});
}
