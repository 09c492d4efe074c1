// Runs passes as written for as long as that pays, and then widens.
#include "host/interpret/loop.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/branch.h"
#include "host/interpret/expression.h"
#include "host/interpret/induction.h"
#include "host/interpret/lvalue.h"
#include "host/interpret/statement.h"
#include "host/interpret/weak.h"
#include "host/library/std_containers.h"
#include "host/library/threads.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/variables.h"
#include "host/opencl/device_search.h"
#include "query/clocks.h"
#include "query/syntax.h"

#include <string.h>

enum {
    // A loop runs whole within these. One that has nothing to do with OpenCL gets fewer steps.
    MAX_PASSES = 64,
    OPENCL_STEPS = 6000,
    PLAIN_STEPS = 800,

    MAX_WIDENED_PASSES = 4,
    // Loops within more than these get one pass.
    DEEPEST_LOOP = 6,
    DEEPEST_LATE_LOOP = 2,
};

typedef struct {
    const IrNode *node, *condition, *body, *step;
    bool has_opencl;
    Value elements, cursor; // of IR_FOR_EACH: the range, and a temporary with the index
    Number count;
    Number test;    // the condition, when it was last evaluated
    Number gaps[3]; // between its two sides before each of the last passes, the latest first; may be unknown
} Loop;

static Truth goes_on(Machine *m, Loop *loop)
{
    if (loop->node->kind == IR_FOR_EACH)
        loop->test = number_less(number_of_value(m, load(m, loop->cursor, &word_type, NULL)), loop->count);
    else
        loop->test = loop->condition ? test_condition(m, loop->condition).number : number_of(1);
    return path_truth(m->symbols.path, loop->test);
}

static void run_body(Machine *m, const Loop *loop)
{
    if (loop->node->kind != IR_FOR_EACH) {
        execute(m, loop->body);
        return;
    }
    Scope scope = open_scope(m);
    Number index = number_of_value(m, load(m, loop->cursor, &word_type, NULL));
    const IrType *element = loop->elements.kind == VALUE_POINTER ? loop->elements.pointee : NULL;
    bind_variable(m, loop->node->var,
                  element ? pointer_plus(loop->elements, number_mul(index, number_of((int64_t)element->size)))
                          : unknown_value(),
                  loop->node);
    store(m, loop->cursor, &word_type, value_of_number(number_add(index, number_of(1))), NULL);
    execute(m, loop->body);
    close_scope(m, scope, is_running(m) ? loop->node : m->control.jump);
}

static void run_pass(Machine *m, const Loop *loop)
{
    Weakness outer = m->weak;
    run_body(m, loop);
    if (m->control.flow == FLOW_CONTINUE)
        m->control.flow = FLOW_NEXT;
    note_search_pass(m, loop->node);
    if (!m->loops.may_have_broken && !m->frame->may_have_returned)
        m->weak = outer;
    else
        m->weak.guard = number_unknown();
    m->loops.may_have_continued = false;
    execute(m, loop->step);
}

static bool is_followed(const Machine *m, const Loop *loop)
{
    return loop->has_opencl && !m->weak.before;
}

// A pass that may not happen. With OpenCL in it the path supposes that it does.
static void run_possible_pass(Machine *m, const Loop *loop)
{
    if (is_followed(m, loop)) {
        run_pass(m, loop);
        return;
    }
    weaken(m, m->loops.widened_since ? number_unknown() : loop->test, number_freedom(loop->test));
    run_pass(m, loop);
    m->weak.guard = number_unknown();
    m->frame->may_have_returned |= m->control.flow == FLOW_RETURN || m->control.flow == FLOW_GOTO;
    if (m->control.flow != FLOW_STOP)
        m->control.flow = FLOW_NEXT;
}

// Whether to evaluate it once more changes nothing.
static bool is_pure(const IrNode *node)
{
    if (node->kind == IR_CALL || node->kind == IR_ASSIGN || node->kind == IR_UNARY || node->kind > IR_CAST)
        return node->kind == IR_CALL && node->count == 2 && ir_callee(node) && ir_callee(node)->is_library &&
               g_str_has_suffix(ir_callee(node)->name, "::size") && is_pure(node->children[1]);
    for (uint32_t i = 0; i < node->count; i++)
        if (node->children[i] && !is_pure(node->children[i]))
            return false;
    return true;
}

static bool find_scaling(const IrNode *node, void *data)
{
    bool scales = node->op == OP_MUL || node->op == OP_DIV || node->op == OP_SHL || node->op == OP_SHR;
    *(bool *)data |= node->kind == IR_ASSIGN && scales && node->type->kind == TYPE_INT;
    return node->kind == IR_BLOCK;
}

// A counter that doubles covers any distance in a few passes.
static bool is_geometric(const Loop *loop)
{
    bool scales = false;
    ir_walk(loop->step ? loop->step : loop->body, find_scaling, &scales);
    return scales;
}

// What the condition has yet to cover: the loop goes on while this is above 0.
static Number gap_left(Machine *m, const Loop *loop)
{
    const IrNode *condition = loop->condition;
    if (loop->node->kind == IR_FOR_EACH)
        return number_sub(loop->count, value_number(load(m, loop->cursor, &word_type, NULL)));
    if (!condition || condition->kind != IR_BINARY || condition->op < OP_NE || condition->op > OP_GE ||
        condition->children[0]->type->kind != TYPE_INT || !is_pure(condition) || is_geometric(loop) ||
        m->control.entering)
        return number_unknown();
    Number left = value_number(evaluate(m, condition->children[0]));
    Number gap = number_sub(value_number(evaluate(m, condition->children[1])), left);
    bool counts_down =
        condition->op >= OP_GT || (condition->op == OP_NE && number_exceeds(number_of(0), gap));
    return number_add(number_mul(gap, number_of(counts_down ? -1 : 1)),
                      number_of(condition->op == OP_LE || condition->op == OP_GE));
}

// The passes still to come, where the last one closed the gap by a constant; else 0.
static int64_t passes_left(const Loop *loop)
{
    int64_t now, before;
    bool is_steady = number_constant(loop->gaps[0], &now) && number_constant(loop->gaps[1], &before) &&
                     now > 0 && before > now && before / 2 < now;
    return is_steady ? now / (before - now) : 0;
}

// A plain loop that has no way out is given up as soon as it is sure to outrun its steps.
static bool is_too_costly(Machine *m, const Loop *loop, int passes, int64_t steps)
{
    int64_t left = passes_left(loop);
    if (passes >= MAX_PASSES || left > MAX_PASSES)
        return true;
    if (loop->has_opencl)
        return steps > OPENCL_STEPS;
    if (left > 1 && !(flags_of(m, loop->body) & (EFFECT_BREAKS | EFFECT_RETURNS)))
        steps += steps / passes * (left - 1);
    return steps > PLAIN_STEPS;
}

// Whether the path supposes one of the first passes, which it does unless a trial asks what happens without.
static bool supposes_pass(Machine *m, const Loop *loop, int pass)
{
    static const uint8_t ways[] = {WAY_LIKELY, WAY_IN_TRIAL};
    Fork fork = {hash_mix(place_of(m, loop->node), pass), loop->node, G_N_ELEMENTS(ways), ways};
    if (take_fork(m, fork, loop->test, FREEDOM_GUESS, NULL) != 0)
        return false;
    path_suppose(m->symbols.path, number_truth(loop->test), interval_of(1));
    return true;
}

// Runs passes as written. True where that ended the loop; else `last` is where the last one began.
static bool run_exactly(Machine *m, Loop *loop, Mark *last)
{
    int64_t steps_before = m->budget.steps_left;
    int least = loop->has_opencl ? 2 : 1;
    bool was_doubtful = false, skips_test = loop->node->kind == IR_DO || m->control.entering;
    for (int passes = 0; is_running(m); passes++) {
        memmove(loop->gaps + 1, loop->gaps, sizeof loop->gaps - sizeof *loop->gaps);
        loop->gaps[0] = passes <= least || loop->has_opencl ? gap_left(m, loop) : number_unknown();
        bool is_costly = is_too_costly(m, loop, passes, steps_before - m->budget.steps_left);
        // With nothing to count its passes, only a guess would say how many there are.
        bool is_endless = loop->node->kind != IR_FOR_EACH &&
                          ((was_doubtful && (!loop->condition || loop->condition->kind == IR_INT)) ||
                           (m->loops.could_have_broken && number_is_unknown(loop->gaps[0])));
        Mark start = mark_pass(m);
        Truth truth = passes == 0 && skips_test ? TRUTH_YES : goes_on(m, loop);
        if (truth == TRUTH_NO)
            return true;
        if (passes >= least &&
            (truth == TRUTH_UNKNOWN || is_costly || is_endless || m->loops.may_have_broken))
            return false;
        if (truth == TRUTH_UNKNOWN && is_followed(m, loop) && !supposes_pass(m, loop, passes))
            return true;

        uint32_t doubts = m->symbols.doubts;
        *last = start;
        const Status *latest_call = m->calls.statuses;
        (truth == TRUTH_YES ? run_pass : run_possible_pass)(m, loop);
        loop->has_opencl |= m->calls.statuses != latest_call; // through a pointer to a function
        was_doubtful = m->symbols.doubts != doubts;
    }
    return true;
}

// A flag that a loop over the program's arguments sets is as free as they are, but for its ties to them.
static void run_widened(Machine *m, Loop *loop, Mark last)
{
    Freedom freedom =
        loop->has_opencl || !loop->test.sum ? FREEDOM_GUESS : MAX(number_freedom(loop->test), FREEDOM_LATENT);
    widen(m, last, false, freedom);
    // What this pass changes may in turn change more in the next.
    for (int passes = 0, has_spread = true;
         has_spread && passes < (loop->has_opencl ? 1 : MAX_WIDENED_PASSES) && is_running(m); passes++) {
        Mark start = mark_pass(m);
        if (goes_on(m, loop) != TRUTH_NO) {
            if (is_followed(m, loop))
                path_suppose_firmly(m->symbols.path, loop->test);
            run_possible_pass(m, loop);
        }
        has_spread = widen(m, start, true, freedom);
    }
}

// The passes between those that have run and the last, or unknown.
static Number passes_to_skip(Machine *m, const Loop *loop)
{
    Number stride = number_sub(loop->gaps[1], loop->gaps[0]);
    bool is_steady = number_equal(stride, number_sub(loop->gaps[2], loop->gaps[1])) &&
                     number_exceeds(stride, number_of(0));
    if (!is_steady || !is_followed(m, loop) || m->loops.is_widening || !m->world->observer.observe ||
        is_late(m) || !is_counted(m, loop->node))
        return number_unknown();
    return number_div(number_sub(loop->gaps[0], number_of(1)), stride);
}

static void run_last_pass(Machine *m, Loop *loop, Counters counters)
{
    set_counters(counters);
    if (goes_on(m, loop) == TRUTH_NO)
        return;
    const IrNode *outer = evidence_last_pass(m->world->evidence, loop->node);
    run_pass(m, loop);
    evidence_last_pass(m->world->evidence, outer);
}

// A widened pass that forked may have been the last one itself, as at `if (i == n - 1)`.
static void run_late_passes(Machine *m, Loop *loop, Mark last)
{
    Number skipped = passes_to_skip(m, loop);
    Counters counters = counters_after(m, loop->node, last, skipped);
    Loops outer = m->loops;
    uint32_t forks = m->symbols.forks, made = m->handles.made.count;
    m->loops.widened_since = m->memory.serial++;
    m->symbols.doubts++;
    m->loops.is_widening = true;
    if (!number_is(skipped, 0))
        run_widened(m, loop, last);
    m->loops.is_widening = outer.is_widening;
    if (!number_is_unknown(skipped) && is_running(m) && !m->weak.before && m->symbols.forks == forks)
        run_last_pass(m, loop, counters);
    // The real last pass may go another way, and make none of these. Kernels are kept, or their later
    // launches would go unchecked.
    for (uint32_t i = made; m->symbols.forks != forks && is_running(m) && i < m->handles.made.count; i++)
        if (m->handles.made.items[i]->kind != HANDLE_KERNEL)
            escape_object(m, m->handles.made.items[i]);
    m->loops.widened_since = outer.widened_since;
}

// One pass shows too little of what the loop changes, so all that it could reach is forgotten.
static void run_once(Machine *m, Loop *loop)
{
    Mark start = mark_pass(m);
    if (m->control.entering || loop->node->kind == IR_DO || goes_on(m, loop) != TRUTH_NO)
        run_possible_pass(m, loop);
    widen(m, start, false, FREEDOM_GUESS);
    run_skipped_code(m, MAY_CHANGE);
    for (uint32_t i = 0; i < m->frame->function->var_count; i++)
        if (m->frame->vars[i] && !is_scalar(m->frame->function->vars[i]->type))
            invalidate(m, pointer_to(m->frame->vars[i], NULL), MAY_DO_ANYTHING);
}

static Loop begin_loop(Machine *m, const IrNode *node)
{
    Loop loop = {node,
                 node->children[0],
                 ir_child(node, 1),
                 ir_child(node, 2),
                 flags_of(m, node) & EFFECT_OPENCL,
                 .test = number_unknown(),
                 .gaps = {number_unknown(), number_unknown()}};
    if (node->kind == IR_FOR_EACH) {
        loop.condition = NULL;
        loop.elements = elements_of(m, locate(m, node->children[0]), node->children[0]->type, &loop.count);
        loop.cursor = temporary(m, &word_type);
        store(m, loop.cursor, &word_type, value_of_int(0), NULL);
    }
    return loop;
}

// `while (!done);`, or the same with a sleep.
static bool only_waits(const Machine *m, const Loop *loop)
{
    const IrNode *body = loop->body && loop->body->kind == IR_BLOCK && loop->body->count <= 1
                             ? ir_child(loop->body, 0)
                             : loop->body;
    return loop->condition && !loop->step && (!body || is_sleep(body)) &&
           !find_where(loop->condition, is_update) && !is_constant(loop->condition) &&
           !(flags_of(m, loop->condition) & EFFECT_OPENCL);
}

void execute_loop(Machine *m, const IrNode *node)
{
    Scope scope = open_scope(m);
    bool runs_once = node->kind == IR_DO && is_zero(node->children[0]);
    Loop loop = runs_once ? (Loop){node, .body = ir_child(node, 1)} : begin_loop(m, node);
    if (m->frame->forks && only_waits(m, &loop))
        wait_for_others(m, node);
    Breakable outer = enter_breakable(m, node);
    const IrNode *outer_loop = m->frame->loop;
    if (runs_once) {
        m->frame->forks = outer.forks;
        run_pass(m, &loop);
    } else {
        m->frame->loop = node;
        m->loops.depth++;
        Mark last = mark_pass(m);
        // The passes multiply with each level, so the deepest levels get one each.
        bool is_too_deep = m->loops.depth > (is_late(m) ? DEEPEST_LATE_LOOP : DEEPEST_LOOP);
        m->budget.was_cut_short |= is_too_deep && loop.has_opencl;
        if (is_too_deep)
            run_once(m, &loop);
        else if (!run_exactly(m, &loop, &last))
            run_late_passes(m, &loop, last);
        m->loops.depth--;
        m->frame->loop = outer_loop;
    }
    leave_breakable(m, node, outer);
    close_scope(m, scope, node);
}
