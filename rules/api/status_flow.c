// Finds where each status goes, and then the first statement that reads or overwrites it.
#include "rules/api/status_flow.h"

#include "query/syntax.h"

#include <string.h>

typedef struct {
    RuleContext *ctx;
    const IrFunction *function;
    StatusVisitor *visit;
    void *data;
} Walk;

static bool is_same(const IrNode *node, const void *expression)
{
    return node->kind != IR_CAST && same_expression(node, expression);
}

bool mentions(const IrNode *node, const IrNode *expression)
{
    return find_node(node, is_same, expression);
}

// The variable that a declaration or a plain assignment sets, as an expression; else NULL.
static const IrNode *assigned(Arena *arena, const IrNode *node)
{
    if (node->kind != IR_DECLARE)
        return node->kind == IR_ASSIGN && node->op == OP_NONE ? node->children[0] : NULL;
    IrNode *name = ARENA_NEW(arena, IrNode);
    *name = (IrNode){IR_VAR, .type = node->var->type, .span = node->var->span, .var = node->var};
    return name;
}

const IrNode *status_argument(const IrNode *node)
{
    const IrFunction *callee = node->kind == IR_CONSTRUCT ? node->function : NULL;
    bool takes_status = callee && callee->is_library && callee->param_count && node->count &&
                        g_strcmp0(callee->vars[callee->param_count - 1]->name, "err") == 0;
    return takes_status ? node->children[node->count - 1] : api_argument(node, ROLE_STATUS_OUT);
}

// Without exceptions, the bindings give the status of the call that they make. This is one such call.
static const ApiFunction *bindings_call(const IrFunction *function, const IrNode *node)
{
    const IrFunction *callee = ir_invoked(node);
    if (!callee || function->unit->uses_exceptions || !g_str_has_prefix(callee->name, "cl::"))
        return NULL;
    if (node->kind == IR_CONSTRUCT)
        return status_argument(node) ? &api_functions[API_clCreateBuffer] : NULL;
    if (node->type->kind != TYPE_INT)
        return NULL;
    if (g_str_has_suffix(callee->name, "::finish") || g_str_has_suffix(callee->name, "::wait"))
        return &api_functions[API_clFinish];
    if (strcmp(callee->name, "cl::Kernel::setArg") == 0)
        return &api_functions[API_clSetKernelArg];
    if (strcmp(callee->name, "cl::Program::build") == 0)
        return &api_functions[API_clBuildProgram];
    bool enqueues =
        g_str_has_prefix(callee->name, "cl::CommandQueue::enqueue") || strcmp(callee->name, "cl::copy") == 0;
    return enqueues ? &api_functions[API_clEnqueueTask] : NULL;
}

// One of the program's own functions that hands a status on.
static bool is_wrapper_call(const IrNode *node)
{
    return calls_helper(node) && ir_callee(node) && g_strcmp0(node->type->spelling, "cl_int") == 0;
}

// Whether nothing takes the node's value.
static bool is_statement(const Cursor *cursor)
{
    const IrNode *parent = cursor->parent->node;
    switch (parent->kind) {
    case IR_BLOCK:
        return parent->type->kind == TYPE_VOID || cursor->index + 1 < parent->count;
    case IR_IF:
    case IR_LOOP:
    case IR_DO:
    case IR_FOR_EACH:
    case IR_SWITCH:
    case IR_CASE:
        return cursor->index > 0;
    default:
        return parent->kind == IR_LABEL || parent->kind == IR_TRY;
    }
}

static const Cursor *past_casts(const Cursor *cursor)
{
    while (cursor->parent->node->kind == IR_CAST && cursor->parent->node->type->kind != TYPE_VOID)
        cursor = cursor->parent;
    return cursor;
}

static void find_fate(Arena *arena, StatusCall *call)
{
    const Cursor *value = past_casts(call->call), *user = value->parent;
    const IrNode *target = assigned(arena, user->node);
    const IrNode *out = ir_without_casts(status_argument(call->call->node));
    if (out) {
        call->result = target;
        call->passes_result = !target && !is_statement(value);
        call->passes_result |= target && !is_statement(user);
        call->variable = addressed(out);
        call->fate = call->variable                                                  ? STATUS_STORED
                     : is_zero(out) || status_argument(call->call->node)->is_default ? STATUS_DROPPED
                                                                                     : STATUS_USED;
    } else if (is_statement(value)) {
        call->fate = STATUS_DROPPED;
    } else if (user->node->kind == IR_CAST) {
        call->fate = STATUS_WAIVED;
    } else {
        call->variable = user->node->kind == IR_ASSIGN ? user->node->children[0] : target;
        call->store = call->variable ? user : NULL;
        call->fate = call->variable && is_statement(user) ? STATUS_STORED : STATUS_USED;
    }
}

static void walk(const Walk *w, const Cursor *cursor, const Cursor *statement)
{
    const IrNode *node = cursor->node;
    if (cursor->parent && is_statement(cursor))
        statement = cursor;
    const ApiFunction *api =
        node->kind == IR_CALL && node->api ? node->api : bindings_call(w->function, node);
    if (statement && (api ? api->result == RESULT_STATUS || status_argument(node) : is_wrapper_call(node))) {
        StatusCall call = {cursor, statement,
                           node->kind == IR_CONSTRUCT ? node->type->name
                           : node->api                ? node->api->name
                                                      : ir_callee(node)->name,
                           api};
        find_fate(w->ctx->arena, &call);
        w->visit(w->ctx, w->function, &call, w->data);
    }
    for (uint32_t i = 0; i < node->count; i++)
        if (node->children[i])
            walk(w, &(Cursor){node->children[i], cursor, i}, statement);
}

void each_status_call(RuleContext *ctx, const IrFunction *function, StatusVisitor *visit, void *data)
{
    if (!function->is_incomplete)
        walk(&(Walk){ctx, function, visit, data}, &(Cursor){function->body}, NULL);
}

// Whether the node takes the variable's value anywhere, as opposed to only setting it.
static bool reads(const IrNode *node, const IrNode *variable)
{
    if (!node || is_same(node, variable))
        return node;
    const IrNode *out = status_argument(node);
    for (uint32_t i = 0; i < node->count; i++) {
        const IrNode *child = node->children[i];
        bool is_target = node->kind == IR_ASSIGN && node->op == OP_NONE && i == 0 && is_same(child, variable);
        if (!is_target && child != out && reads(child, variable))
            return true;
    }
    return false;
}

static bool sets(const IrNode *node, const void *variable)
{
    const IrNode *out = addressed(status_argument(node));
    return (node->kind == IR_ASSIGN && node->op == OP_NONE && is_same(node->children[0], variable)) ||
           (out && is_same(out, variable));
}

static bool jumps(const IrNode *node)
{
    return node->kind == IR_GOTO || node->kind == IR_BREAK || node->kind == IR_CONTINUE ||
           node->kind == IR_THROW;
}

bool calls_helper(const IrNode *node)
{
    return node->kind == IR_CALL && !node->api && !(ir_callee(node) && ir_callee(node)->is_library);
}

bool is_local(const IrNode *variable)
{
    return variable->kind == IR_VAR && variable->var->storage <= STORAGE_AUTOMATIC &&
           variable->var->type->kind != TYPE_REFERENCE;
}

// False where the statement leaves the question open.
static bool settles(const IrNode *statement, const IrNode *variable, NextUse *use)
{
    if (!statement)
        return false;
    if (statement->kind == IR_DO && is_zero(statement->children[0]))
        return settles(statement->children[1], variable, use);
    if (statement->kind == IR_BLOCK) {
        for (uint32_t i = 0; i < statement->count; i++)
            if (settles(statement->children[i], variable, use))
                return true;
        return false;
    }

    bool leaves = find_where(statement, jumps) && statement->kind != IR_LOOP && statement->kind != IR_SWITCH;
    bool shows =
        !is_local(variable) && (find_where(statement, calls_helper) || find_kind(statement, IR_RETURN));
    if (reads(statement, variable))
        *use = (NextUse){true, statement};
    else if (leaves || shows)
        *use = (NextUse){true};
    else if (is_simple_statement(statement) && find_node(statement, sets, variable))
        *use = (NextUse){false, statement};
    else
        return false;
    return true;
}

NextUse status_next_use(const StatusCall *call)
{
    const IrNode *variable = call->variable;
    NextUse use;
    if (!call->store && reads(call->statement->node, variable))
        return (NextUse){true};
    for (const Cursor *at = call->statement; at->parent; at = at->parent) {
        const IrNode *parent = at->parent->node;
        for (uint32_t i = at->index + 1; parent->kind == IR_BLOCK && i < parent->count; i++)
            if (settles(parent->children[i], variable, &use))
                return use;
        bool comes_back = is_loop(parent) || parent->kind == IR_TRY;
        if ((comes_back || parent->kind < IR_BLOCK) && reads(parent, variable))
            return (NextUse){true};
    }
    return (NextUse){!is_local(variable)};
}
