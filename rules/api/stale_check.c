// A check is stale where its variable has been checked before, and nothing has set it since.
#include "rules/api/stale_check.h"

#include "query/syntax.h"
#include "query/words.h"
#include "rules/api/checks.h"
#include "rules/phrases.h"

#include <string.h>

static bool is_int_variable(const IrNode *node)
{
    return node && (node->kind == IR_VAR || node->kind == IR_MEMBER) && node->type->kind == TYPE_INT;
}

// `status` of `status != 0`, `status < 0` or `!buffer || status`; else NULL.
static const IrNode *tested_for_failure(const IrNode *condition)
{
    if (condition->kind == IR_BINARY && condition->op == OP_OR)
        condition = condition->children[is_int_variable(test_of(condition->children[1]).subject)];
    Test test = test_of(condition);
    return test.value == 0 && (test.op == OP_NE || test.op == OP_LT) ? test.subject : NULL;
}

// The variable that the statement checks for a failure, by a test or by a helper; else NULL.
static const IrNode *checked_variable(const IrNode *statement)
{
    statement = unwrapped(statement);
    const IrNode *subject = NULL;
    if (statement && statement->kind == IR_IF) {
        subject = tested_for_failure(ir_without_casts(statement->children[0]));
    } else if (statement && statement->kind == IR_DECLARE && statement->span.in_macro) {
        subject = ir_without_casts(ir_child(statement, 0));
    } else if (statement && statement->kind == IR_CALL && !statement->api && ir_callee(statement) &&
               mentions_word(ir_callee(statement)->name, WORDS_STATUS_CHECK)) {
        for (uint32_t i = statement->count - 1; i > 0; i--)
            if (is_int_variable(ir_without_casts(statement->children[i])))
                subject = ir_without_casts(statement->children[i]);
    }
    return is_int_variable(subject) ? subject : NULL;
}

static bool takes_a_status(const IrNode *node, const void *variable)
{
    const IrNode *value = ir_without_casts(ir_child(node, node->kind == IR_ASSIGN));
    bool is_set = assigns_to(node, variable) || declares(node, ((const IrNode *)variable)->var);
    return (is_set && value && value->kind == IR_CALL && value->api) ||
           mentions(status_argument(node), variable);
}

static bool is_set_again(const IrNode *node, const void *variable)
{
    return (node->kind == IR_ASSIGN || node->kind == IR_ADDRESS) && mentions(node->children[0], variable);
}

// Within blocks and loops, the last statement that mentions the variable.
static const IrNode *last_mention(const IrNode *statement, const IrNode *variable)
{
    if (checked_variable(statement) && !find_node(statement, is_set_again, variable))
        return statement;
    for (uint32_t i = statement->count;
         (statement->kind == IR_BLOCK || statement->kind == IR_LOOP) && i-- > 0;)
        if (statement->children[i] && mentions(statement->children[i], variable))
            return last_mention(statement->children[i], variable);
    return statement;
}

// The check that has already dealt with what the variable holds before the statement, or its declaration as a
// constant. NULL where it may hold news.
static const IrNode *earlier_check(const Cursor *statement, const IrNode *variable)
{
    for (const Cursor *at = statement; at->parent; at = at->parent) {
        const IrNode *parent = at->parent->node;
        for (uint32_t i = at->index; parent->kind == IR_BLOCK && i-- > 0;) {
            const IrNode *earlier = parent->children[i];
            int64_t constant;
            if (earlier && declares(earlier, variable->var))
                return !ir_child(earlier, 0) || literal_value(earlier->children[0], &constant) ? earlier
                                                                                               : NULL;
            if (!is_local(variable) && !mentions(earlier, variable) && find_where(earlier, calls_helper))
                return NULL;
            if (!earlier || !mentions(earlier, variable))
                continue;
            earlier = last_mention(earlier, variable);
            return same_expression(checked_variable(earlier), variable) &&
                           !find_node(earlier, is_set_again, variable)
                       ? earlier
                       : NULL;
        }
        if (parent->kind != IR_BLOCK &&
            (parent->kind > IR_DO || tests_variable(parent, variable) ||
             (parent->kind != IR_IF && find_node(parent, is_set_again, variable))))
            return NULL;
    }
    return NULL;
}

static void offer_store(Diagnostic *d, const IrNode *call, const char *name)
{
    const IrNode *out = status_argument(call);
    if (out && out->is_default)
        return;
    Fix *fix = unsafe_fix(d, "store the status in '%s'", name);
    if (out)
        fix_replace(fix, out->span, "&%s", name);
    else
        fix_replace(fix, span_before(call->span), "%s = ", name);
}

void check_stale(RuleContext *ctx, const IrFunction *function, const StatusCall *call)
{
    const Cursor *statement = call->statement;
    const IrNode *check = following(call);
    const IrNode *variable = checked_variable(check);
    if (!variable || call->api->action == ACTION_RELEASE || mentions(statement->node, variable) ||
        (call->fate == STATUS_STORED && status_next_use(call).is_read))
        return;
    const IrNode *earlier = earlier_check(statement, variable);
    bool is_status = strcmp(variable->type->spelling, "cl_int") == 0 ||
                     find_node(function->body, takes_a_status, variable);
    if (!earlier || !is_status ||
        (earlier->kind == IR_DECLARE && variable->var->storage != STORAGE_AUTOMATIC))
        return;
    const char *name = spelling(ctx, variable)    ? spelling(ctx, variable)
                       : variable->kind == IR_VAR ? variable->var->name
                                                  : variable->field->name;
    // One test may report a failure, and a later one leave or show the build log because of it.
    if (unwrapped(earlier)->kind == IR_IF && !find_where(earlier, leaves) &&
        (find_where(check, leaves) || call->api->id == API_clGetProgramBuildInfo))
        return;
    Diagnostic *d = report(ctx, check->kind == IR_IF ? check->children[0]->span : check->span,
                           "this checks '%s', which %s does not set", name, call->name);
    if (call->fate == STATUS_STORED)
        note(d, call->call->node->span, "the status goes to %s",
             quoted(ctx, call->variable, "another variable"));
    else
        note(d, call->call->node->span, "the status is dropped here");
    if (earlier->kind != IR_DECLARE)
        note(d, earlier->span, "what '%s' holds was already checked here", name);
    if (call->fate == STATUS_DROPPED &&
        (variable->type->size == sizeof(int32_t) || !status_argument(call->call->node)))
        offer_store(d, call->call->node, name);
}
