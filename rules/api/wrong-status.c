// wrong-status: a check of another or a stale variable, of the wrong value, or the wrong way round.

#include "query/syntax.h"
#include "query/types.h"
#include "query/words.h"
#include "rules/api/checks.h"
#include "rules/api/stale_check.h"
#include "rules/phrases.h"

#include <string.h>

static bool says(const IrNode *node, const void *words)
{
    return node->kind == IR_STRING && mentions_word(node->string->bytes, *(const Words *)words);
}

static bool branch_says(const IrNode *branch, Words words)
{
    return find_node(branch, says, &words);
}

static bool goes_on_working(const IrNode *node)
{
    bool calls_api = node->kind == IR_CALL && node->api && node->api->action != ACTION_RELEASE &&
                     node->api->action != ACTION_QUERY;
    return calls_api || node->kind == IR_IF;
}

// "max error: %g" and "%d tests failed" tell of results, and not of the call.
static bool prints_other_number(const IrNode *node, const void *status)
{
    for (uint32_t i = 1; node->kind == IR_CALL && !leaves(node) && i < node->count; i++) {
        const IrNode *argument = ir_without_casts(node->children[i]);
        if (argument && is_number(argument->type) && argument->kind != IR_INT && !mentions(argument, status))
            return true;
    }
    return false;
}

static bool handles_failure(const IrNode *branch, const IrNode *status)
{
    bool complains = branch_says(branch, WORDS_FAILURE) ||
                     (branch_says(branch, WORDS_TROUBLE) && find_where(branch, leaves));
    return complains && !branch_says(branch, WORDS_EXPECTATION) && !find_where(branch, goes_on_working) &&
           !find_node(branch, prints_other_number, status);
}

// `exit(1)`, `abort()` or `return -1`, and nothing else.
static bool gives_up(const IrNode *branch)
{
    int64_t code;
    while (branch && branch->kind == IR_BLOCK && branch->count == 1)
        branch = branch->children[0];
    if (branch && branch->kind == IR_RETURN)
        return literal_value(ir_child(branch, 0), &code) && code < 0;
    return branch && branch->kind == IR_CALL && leaves(branch) &&
           (branch->count == 1 || (literal_value(branch->children[1], &code) && code != 0));
}

static bool check_value(RuleContext *ctx, const StatusCall *call, const IrNode *condition, Test test)
{
    bool finds_devices = call->api->id == API_clGetDeviceIDs || call->api->id == API_clCreateContextFromType;
    bool is_equality = test.op == OP_EQ || test.op == OP_NE;
    bool is_unsigned = test.subject->type->kind == TYPE_INT && !test.subject->type->is_signed;
    const char *name = quoted(ctx, condition, "the test");
    Diagnostic *d = NULL;
    if (is_unsigned && test.op == OP_LT && test.value == 0)
        d = report(ctx, condition->span, "%s is never true, since the status is kept in an unsigned variable",
                   name);
    else if (!is_unsigned && ((test.op == OP_GT && test.value >= 0) || (is_equality && test.value > 0)))
        d = report(ctx, condition->span, "%s is the same whether or not %s fails", name, call->name);
    else if (is_equality && test.value == -1 && !finds_devices && !strstr(name, "CL_"))
        d = report(ctx, condition->span, "%s looks for -1, which %s never gives", name, call->name);
    else
        return false;
    remark(d, "success is CL_SUCCESS (0), and each kind of failure has its own negative code");
    return true;
}

static void check_condition(RuleContext *ctx, const StatusCall *call, const IrNode *branch,
                            const IrNode *status)
{
    const IrNode *condition = ir_without_casts(branch->children[0]);
    Test test = test_of(condition);
    int64_t value;
    if (condition->kind == IR_ASSIGN && condition->op == OP_NONE &&
        same_expression(condition->children[0], status) && literal_value(condition->children[1], &value)) {
        report(ctx, condition->span, "this overwrites the status of %s, where a comparison is meant",
               call->name);
        return;
    }
    if (!test.subject || (test.subject != status && !same_expression(test.subject, status)) ||
        check_value(ctx, call, condition, test) || test.value != 0 || (test.op != OP_EQ && test.op != OP_NE))
        return;
    const IrNode *on_success = ir_child(branch, test.op == OP_EQ ? 1 : 2),
                 *on_failure = ir_child(branch, test.op == OP_EQ ? 2 : 1);
    const IrFunction *asserts = on_success && on_success->kind == IR_CALL ? ir_callee(on_success) : NULL;
    bool is_bare_assertion =
        asserts && strcmp(asserts->name, "__assert_fail") == 0 && !test.literal && test.op == OP_NE;
    bool is_bare_exit = !test.literal && test.op == OP_EQ && !on_failure && gives_up(on_success);
    const IrNode *variable = status->kind == IR_ASSIGN ? status->children[0] : status;
    if (is_bare_assertion || is_bare_exit ||
        (handles_failure(on_success, variable) && !find_where(on_failure, leaves)))
        remark(report(ctx, condition->span, "the success of %s is handled as its failure", call->name),
               "CL_SUCCESS is 0, so a status is true when the call has failed");
}

// The `if` whose condition holds the call, or NULL.
static const IrNode *enclosing_test(const StatusCall *call)
{
    return call->statement->node->kind == IR_IF ? call->statement->node : NULL;
}

static void check_store(RuleContext *ctx, const StatusCall *call)
{
    const Cursor *user = call->call->parent;
    const IrNode *outer = user->parent ? user->parent->node : NULL;
    if (outer && outer->kind == IR_CAST && user->parent->parent)
        outer = user->parent->parent->node;
    if (call->store && call->store->node->kind == IR_ASSIGN && call->store->node->op == OP_BIT_AND)
        remark(report(ctx, call->store->node->span, "'&=' loses a failure of %s, since CL_SUCCESS is 0",
                      call->name),
               "gather statuses with '|='");
    else if (user->node->kind == IR_BINARY && user->node->op == OP_NE && outer && outer->kind == IR_ASSIGN &&
             outer->op == OP_NONE && outer->type->kind == TYPE_INT && enclosing_test(call) &&
             ir_without_casts(enclosing_test(call)->children[0]) == outer)
        remark(report(ctx, outer->span, "%s gets the result of the comparison, not the status of %s",
                      quoted(ctx, outer->children[0], "the variable"), call->name),
               "'!=' binds tighter than '=': put the assignment in parentheses");
}

static void check_result(RuleContext *ctx, const StatusCall *call)
{
    const IrNode *next = unwrapped(following(call));
    Test test = next && next->kind == IR_IF ? test_of(next->children[0]) : (Test){0};
    if (same_expression(test.subject, call->result) && test.value == 0 &&
        (test.op == OP_LT ||
         (test.op == OP_NE && handles_failure(ir_child(next, 1), call->variable) && !ir_child(next, 2))))
        remark(report(ctx, next->children[0]->span, "this tests the result of %s as if it were the status",
                      call->name),
               "the result is null on failure; the status comes through the last parameter");
}

// `b = clCreateBuffer(...); if (!a)`, where `a` was tested before and `b` never is.
static void check_other_result(RuleContext *ctx, const IrFunction *function, const StatusCall *call)
{
    const IrNode *next = unwrapped(following(call));
    const IrNode *before =
        call->statement->index && next
            ? unwrapped(ir_child(call->statement->parent->node, call->statement->index - 1))
            : NULL;
    if (!before || before->kind != IR_IF || next->kind != IR_IF)
        return;
    Test test = test_of(next->children[0]);
    if (test.op == OP_EQ && test.value == 0 && test.subject->type->handle && find_where(before, leaves) &&
        same_expression(test.subject, test_of(before->children[0]).subject) &&
        !same_expression(test.subject, call->result) &&
        !find_node(function->body, tests_variable, call->result))
        note(report(ctx, next->children[0]->span, "this tests %s again, and not the result of %s",
                    quoted(ctx, test.subject, "another handle"), call->name),
             before->children[0]->span, "it was already tested here");
}

static void check_call(RuleContext *ctx, const IrFunction *function, const StatusCall *call,
                       void *data G_GNUC_UNUSED)
{
    if (!call->api)
        return;
    check_store(ctx, call);
    if (call->result) {
        check_result(ctx, call);
        check_other_result(ctx, function, call);
    }
    if (call->fate == STATUS_DROPPED || call->fate == STATUS_STORED)
        check_stale(ctx, function, call);
    if (call->fate == STATUS_USED && call->api->result == RESULT_STATUS && enclosing_test(call))
        check_condition(ctx, call, enclosing_test(call), call->store ? call->store->node : call->call->node);
    const IrNode *check = unwrapped(following(call));
    if (call->fate == STATUS_STORED && check && (check->kind == IR_IF || check->kind == IR_CONDITIONAL))
        check_condition(ctx, call, check, call->variable);
}

static void on_function(RuleContext *ctx, const IrFunction *function)
{
    each_status_call(ctx, function, check_call, NULL);
}

const Rule rule_wrong_status = {
    {"wrong-status", "api", SEVERITY_WARNING,
     "A check of the wrong variable, the wrong value, or the wrong way round"},
    .on_function = on_function,
};
