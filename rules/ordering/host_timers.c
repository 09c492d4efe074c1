// The model knows what is still running since the last reading. The code tells whether that is meant.
#include "rules/ordering/host_timers.h"

#include "fix/edits.h"
#include "model/stopwatch.h"
#include "query/clocks.h"
#include "query/syntax.h"
#include "query/words.h"
#include "rules/history.h"
#include "rules/ordering/pacing.h"
#include "rules/phrases.h"

#include <string.h>

static bool is_plain_wait(const IrNode *node)
{
    return node->kind == IR_CALL &&
           (node->api ? node->api->action == ACTION_WAIT
                      : ir_callee(node) && mentions_word(ir_callee(node)->name, WORDS_BINDINGS_WAIT));
}

static bool tells_enqueue_cost(const IrNode *node)
{
    return node->kind == IR_STRING && mentions_word(node->string->bytes, WORDS_ENQUEUE_COST) &&
           !mentions_word(node->string->bytes, WORDS_API_USE) &&
           !mentions_word(node->string->bytes, WORDS_TROUBLE);
}

// Whether the statements that work the time out go on to print it as such.
static bool is_printed_as_enqueue_cost(const IrNode *block, uint32_t index)
{
    for (uint32_t i = index + 1; i < block->count && !find_kind(block->children[i], IR_IF); i++)
        if (find_kind(block->children[i], IR_STRING))
            return find_where(block->children[i], tells_enqueue_cost);
    return false;
}

// The cost of enqueueing is measured on purpose where a name or a message says so, or where the wait is timed
// next. The start of the next span ends none.
static bool is_deliberate(RuleContext *ctx, const IrNode *block, uint32_t index)
{
    const char *text = spelling(ctx, block->children[index]);
    bool starts_anew = mentions_word(text, WORDS_TIMER_START) && !strstr(text, "- ") && !strstr(text, ")-") &&
                       !strchr(text, ',');
    return starts_anew || mentions_word(text, WORDS_ENQUEUE_COST) ||
           is_printed_as_enqueue_cost(block, index) ||
           (find_where(ir_child(block, index + 1), is_plain_wait) &&
            find_where(ir_child(block, index + 2), reads_clock));
}

typedef struct {
    const IrVar *var;
    bool is_subtracted; // or else subtracted from
} Reading;

static bool is_difference_with(const IrNode *node, const void *data)
{
    const Reading *reading = data;
    bool is_operator =
        node->kind == IR_CALL && ir_callee(node) && g_str_has_suffix(ir_callee(node)->name, "operator-");
    return (is_operator || (node->kind == IR_BINARY && node->op == OP_SUB)) &&
           find_var(ir_child(node, is_operator + reading->is_subtracted), reading->var);
}

// The variable that a statement keeps the time in, or NULL.
static const IrVar *keeper_of(const IrNode *statement)
{
    if (statement->kind == IR_DECLARE)
        return statement->var;
    const IrNode *target =
        statement->kind == IR_ASSIGN ? statement->children[0] : addressed(find_kind(statement, IR_ADDRESS));
    return target && target->kind == IR_VAR ? target->var : NULL;
}

// A reading that is only ever subtracted from others begins a span, and ends none.
static bool only_begins(const IrFunction *function, const IrVar *var)
{
    return var && find_node(function->body, is_difference_with, &(Reading){var, true}) &&
           !find_node(function->body, is_difference_with, &(Reading){var, false});
}

typedef struct {
    const IrNode *queue, *stop;
} Wait;

static bool ends_queue_early(const IrNode *node, const void *data)
{
    const Wait *wait = data;
    return node->kind == IR_CALL && node->api && node->api->action == ACTION_RELEASE &&
           node->span.begin < wait->stop->span.begin && same_expression(ir_child(node, 1), wait->queue);
}

static void report_timer(RuleContext *ctx, const IrFunction *function, const IrNode *start,
                         const IrNode *enqueue, const IrNode *stop)
{
    Diagnostic *d =
        report(ctx, stop->span, "the timer is read before the command that it times has finished");
    note(d, start->span, "the timer starts here");
    note(d, enqueue->span, "this only enqueues the command, and returns");
    remark(d, "the time is that of the call, not of the work; wait with clFinish first");
    const IrNode *node = api_argument(enqueue, ROLE_QUEUE);
    const char *queue = spelling(ctx, node);
    if (queue && !strchr(queue, '[') && !has_effects(node) &&
        stays_in_branch(ctx->sources, node->span, stop->span) &&
        !find_node(function->body, ends_queue_early, &(Wait){node, stop}) &&
        may_call_api(ctx->sources, function, API_clFinish))
        fix_insert(unsafe_fix(d, "wait for the queue"), ctx->sources,
                   statement_of(ctx->sources, function, stop),
                   arena_printf(ctx->arena, "clFinish(%s);", queue), NULL);
}

void check_host_timer(RuleContext *ctx)
{
    const Stopwatch *watch = model_stopwatch(ctx->model);
    const Site *start = watch->start, *stop = ctx->site;
    if (!start || !(model_pending(ctx->model) & watch->command) || start->caller != stop->caller ||
        makes_stopwatch(stop->node) || !is_simple_statement(start->statement) ||
        !is_simple_statement(stop->statement))
        return;
    const IrNode *block = parent_of(stop->function, stop->statement);
    if (!block || block != parent_of(stop->function, start->statement) ||
        start->span.begin >= stop->span.begin)
        return;
    uint32_t index = 0;
    while (block->children[index] != stop->statement)
        index++;
    const IrVar *keeper = keeper_of(stop->statement);
    if (!is_deliberate(ctx, block, index) && !only_begins(stop->function, keeper) &&
        !only_paces(stop->function, stop->statement, keeper))
        report_timer(ctx, stop->function, start->node, site_within(watch->enqueue, stop->function)->node,
                     stop->node);
}
