// unchecked-status: the status of a call that matters is dropped, or overwritten unread.
#include "query/syntax.h"
#include "rules/api/failed_call.h"
#include "rules/api/status_flow.h"

static bool matters(const ApiFunction *api)
{
    return api->action == ACTION_CREATE || api->action == ACTION_BUILD || api->action == ACTION_SET_ARG ||
           api_enqueues(api);
}

static bool tests(const IrNode *node, const void *result)
{
    bool has_condition = node->kind == IR_IF || node->kind == IR_CONDITIONAL || node->kind == IR_RETURN;
    bool compares = (node->kind == IR_UNARY || node->kind == IR_BINARY) &&
                    (node->op == OP_NOT || node->op == OP_EQ || node->op == OP_NE || node->op == OP_AND ||
                     node->op == OP_OR);
    return ((has_condition || compares) && same_expression(ir_child(node, 0), result)) ||
           (compares && same_expression(ir_child(node, 1), result));
}

static void check_call(RuleContext *ctx, const IrFunction *function, const StatusCall *call)
{
    if (!matters(call->api) || (call->fate != STATUS_DROPPED && call->fate != STATUS_STORED))
        return;
    NextUse next = call->fate == STATUS_STORED ? status_next_use(call) : (NextUse){0};
    // A null result tells of the failure as well.
    if (next.is_read || call->passes_result ||
        (call->result && find_node(function->body, tests, call->result)))
        return;
    const char *fate = call->fate == STATUS_DROPPED ? "dropped"
                       : next.statement             ? "overwritten before it is read"
                                                    : "never read";
    Diagnostic *d = report(ctx, call->call->node->span, "the status of %s is %s", call->name, fate);
    if (next.statement)
        note(d, next.statement->span, "it is overwritten here");
    remark(d, "if the call fails, the program goes on, and goes wrong somewhere else");
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    each_status_call(ctx, function, check_call);
}

const Rule rule_unchecked_status = {
    {"unchecked-status", "api", SEVERITY_ADVICE, "A status that is dropped or overwritten unread",
     .runs_live = true},
    .on_function = on_function,
    .on_call = check_allocation,
    .on_failure = report_failed_call,
};
