// Looks in each block for a clock, an enqueue and a clock again, with no wait among them.
#include "rules/ordering/host_timers.h"

#include "fix/edits.h"
#include "query/syntax.h"
#include "query/words.h"
#include "rules/ordering/pacing.h"
#include "rules/phrases.h"

#include <string.h>

enum { LONGEST_CLOCK_HELPER = 8 }; // in statements

typedef struct {
    RuleContext *ctx;
    const IrFunction *function;
    GHashTable *helpers; // IrFunction to Effect
} Search;

// What one statement does, with the helpers that it calls.
typedef struct {
    const IrNode *timer, *enqueue;
    bool may_wait;
    const Search *search;
} Effect;

static bool takes_handles(const IrFunction *function)
{
    for (uint32_t i = 0; i < function->param_count; i++)
        if (ir_element(function->vars[i]->type)->handle)
            return true;
    return false;
}

static bool calls_clock(const IrNode *node)
{
    static const char *const clocks[] = {"clock",        "clock_gettime",           "gettimeofday",
                                         "timespec_get", "QueryPerformanceCounter", NULL};
    const IrFunction *callee = node->kind == IR_CALL && !node->api ? ir_callee(node) : NULL;
    return callee && (g_strv_contains(clocks, callee->name) ||
                      (callee->param_count <= 1 && callee->result->kind != TYPE_VOID &&
                       !takes_handles(callee) && mentions_word(callee->name, WORDS_CLOCK)));
}

// A clock, or a short helper that returns or keeps what one says.
static bool reads_time(const IrNode *node)
{
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : NULL;
    return calls_clock(node) ||
           (callee && callee->body && callee->body->count <= LONGEST_CLOCK_HELPER &&
            callee->param_count <= 2 && !takes_handles(callee) &&
            (callee->result->kind != TYPE_VOID || mentions_word(callee->name, WORDS_STOPWATCH_BUTTON)) &&
            find_where(callee->body, calls_clock));
}

// A class that reads the clock as it is made.
static bool makes_stopwatch(const IrNode *node)
{
    return node->kind == IR_CONSTRUCT && !node->type->is_library &&
           (node->function ? find_where(node->function->body, calls_clock) != NULL
                           : node->count == 0 && mentions_word(node->type->name, WORDS_STOPWATCH));
}

static void add_api_call(Effect *effect, const IrNode *call)
{
    const IrNode *blocking = api_argument(call, ROLE_BLOCKING);
    if (call->api->action == ACTION_WAIT || call->api->id == API_clGetEventInfo ||
        (blocking && !is_zero(blocking)))
        effect->may_wait = true;
    else if (call->api->action == ACTION_LAUNCH || call->api->action == ACTION_TRANSFER)
        effect->enqueue = call;
}

static void add_bindings_call(Effect *effect, const IrNode *call, const char *name)
{
    if (mentions_word(name, WORDS_BINDINGS_LAUNCH))
        effect->enqueue = call;
    else
        effect->may_wait |= mentions_word(name, WORDS_BINDINGS_MAY_WAIT);
}

static bool add_effect(const IrNode *node, void *data);

static void add_helper(Effect *effect, const IrNode *call, const IrFunction *callee)
{
    Effect *inner = g_hash_table_lookup(effect->search->helpers, callee);
    if (!inner) {
        inner = arena_copy(effect->search->ctx->arena, &(Effect){.search = effect->search}, sizeof *inner);
        g_hash_table_insert(effect->search->helpers, (void *)callee, inner);
        ir_walk(callee->body, add_effect, inner);
    }
    effect->may_wait |= inner->may_wait;
    if (inner->enqueue)
        effect->enqueue = call;
}

static bool add_effect(const IrNode *node, void *data)
{
    Effect *effect = data;
    effect->may_wait |= node->kind == IR_UNKNOWN && node->count;
    if (makes_stopwatch(node))
        effect->timer = node;
    if (node->kind != IR_CALL)
        return true;
    const IrFunction *callee = ir_callee(node);
    if (node->api)
        add_api_call(effect, node);
    else if (reads_time(node))
        effect->timer = node;
    else if (callee && g_str_has_prefix(callee->name, "cl::"))
        add_bindings_call(effect, node, callee->name);
    else if (callee && callee->body)
        add_helper(effect, node, callee);
    else
        effect->may_wait |= !callee || !callee->is_library;
    return true;
}

static Effect effect_of(const Search *search, const IrNode *statement)
{
    Effect effect = {.search = search};
    if (statement)
        ir_walk(statement, add_effect, &effect);
    return effect;
}

static bool is_plain_wait(const IrNode *node)
{
    return node->kind == IR_CALL &&
           (node->api ? node->api->action == ACTION_WAIT
                      : ir_callee(node) && mentions_word(ir_callee(node)->name, WORDS_BINDINGS_WAIT));
}

// The cost of enqueueing is measured on purpose where the name says so, or where the wait is timed next. The
// start of the next span ends none.
static bool is_deliberate(RuleContext *ctx, const IrNode *block, uint32_t index)
{
    const char *text = spelling(ctx, block->children[index]);
    bool starts_anew = mentions_word(text, WORDS_TIMER_START) && !strstr(text, "- ") && !strstr(text, ")-") &&
                       !strchr(text, ',');
    return starts_anew || mentions_word(text, WORDS_ENQUEUE_COST) ||
           (find_where(ir_child(block, index + 1), is_plain_wait) &&
            find_where(ir_child(block, index + 2), reads_time));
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

static bool check_block(const IrNode *block, void *data)
{
    const Search *search = data;
    const IrNode *start = NULL, *enqueue = NULL;
    for (uint32_t i = 0; block->kind == IR_BLOCK && i < block->count; i++) {
        const IrNode *statement = block->children[i];
        Effect effect = effect_of(search, statement);
        bool reads_clock = effect.timer && is_simple_statement(statement) && !effect.enqueue;
        if (reads_clock && enqueue && !effect.may_wait && !makes_stopwatch(effect.timer) &&
            !is_deliberate(search->ctx, block, i) && !only_begins(search->function, keeper_of(statement)) &&
            !only_paces(search->function, statement, keeper_of(statement)))
            report_timer(search->ctx, search->function, start, enqueue, effect.timer);
        // Once the span has waited for anything, what is left running may be the next piece of work.
        if (effect.timer || effect.may_wait) {
            start = reads_clock ? effect.timer : effect.timer || enqueue || effect.enqueue ? NULL : start;
            enqueue = NULL;
        } else if (start && effect.enqueue) {
            enqueue = effect.enqueue;
        }
    }
    return true;
}

void check_host_timers(RuleContext *ctx, const IrFunction *function)
{
    if (!find_where(function->body, reads_time))
        return;
    g_autoptr(GHashTable) helpers = g_hash_table_new(NULL, NULL);
    Search search = {ctx, function, helpers};
    if (effect_of(&search, function->body).enqueue)
        ir_walk(function->body, check_block, &search);
}
