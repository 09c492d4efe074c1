// unchecked-status: the status of a call that matters is dropped, or overwritten unread. Each function
// gets one piece of advice.
#include "query/syntax.h"
#include "rules/api/status_flow.h"

// How much a failure of the call is worth knowing of; 0 where it hardly is. A build fails most often, and a
// launch also fails for any argument that was not set.
static unsigned weight_of(const ApiFunction *api)
{
    switch (api->action) {
    case ACTION_BUILD:
        return 5;
    case ACTION_LAUNCH:
        return 4;
    case ACTION_CREATE:
        return 3;
    case ACTION_SET_ARG:
        return 1;
    default:
        return api_enqueues(api) ? 2 : 0;
    }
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

typedef struct {
    unsigned calls, unchecked, dropped_arguments;
    // The most telling of the unchecked ones.
    unsigned rank;
    const IrNode *node, *overwriter;
    const char *name, *fate;
} Unchecked;

static void weigh_call(RuleContext *ctx G_GNUC_UNUSED, const IrFunction *function, const StatusCall *call,
                       void *data)
{
    Unchecked *found = data;
    bool is_stored = call->fate == STATUS_STORED;
    NextUse next = is_stored ? status_next_use(call) : (NextUse){0};
    // A wrapper may deal with a failure itself, so only a status that is kept and then lost counts.
    unsigned weight = call->api ? weight_of(call->api) : next.statement && !next.is_read;
    found->calls += weight > 0;
    if (!weight || (call->fate != STATUS_DROPPED && !is_stored))
        return;
    // A null result tells of the failure as well.
    if (next.is_read || call->passes_result ||
        (call->result && find_node(function->body, tests, call->result)))
        return;
    found->unchecked++;
    found->dropped_arguments += !is_stored && call->api->action == ACTION_SET_ARG;
    // Whoever stored a status meant to check it.
    unsigned rank = 2 * weight + is_stored;
    if (rank <= found->rank)
        return;
    found->rank = rank;
    found->node = call->call->node;
    found->overwriter = next.statement;
    found->name = call->name;
    found->fate = !is_stored ? "dropped" : next.statement ? "overwritten before it is read" : "never read";
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    Unchecked found = {0};
    each_status_call(ctx, function, weigh_call, &found);
    // A function that only sets a run of arguments leaves the check to the launch.
    if (!found.node || (found.calls > 1 && found.dropped_arguments == found.calls))
        return;
    Diagnostic *d = report(ctx, found.node->span, "the status of %s is %s", found.name, found.fate);
    if (!d)
        return;
    d->scope = function->body->span;
    if (found.overwriter)
        note(d, found.overwriter->span, "it is overwritten here");
    remark(d, "if the call fails, the program goes on, and goes wrong somewhere else");
    if (found.unchecked > 1)
        remark(d, "this function has %u more such call%s", found.unchecked - 1,
               found.unchecked > 2 ? "s" : "");
}

const Rule rule_unchecked_status = {
    {"unchecked-status", "api", SEVERITY_ADVICE, "A status that is dropped or overwritten unread"},
    .on_function = on_function,
};
