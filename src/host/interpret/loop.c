// Runs passes as written for as long as that pays, and then widens.
#include "host/interpret/loop.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/assignment.h"
#include "host/interpret/expression.h"
#include "host/interpret/lvalue.h"
#include "host/interpret/statement.h"
#include "host/library/std_containers.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/variables.h"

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
} Loop;

// Where a pass began.
typedef struct {
    uint32_t changes, serial;
} Mark;

static Mark mark(const Machine *m)
{
    return (Mark){m->changes.count, m->serial};
}

// What has only grown is taken to go on growing, so that `if (i == 0)` stays false.
static Number widened(Machine *m, Number before, Number now)
{
    const Atom *atom = number_atom(now);
    bool grew = !now.sum && !before.sum && now.constant > before.constant;
    Number symbol = grew ? fresh_at_least(m, now.constant) : fresh_number(m);
    name_value(m, value_of_number(symbol), atom ? atom->name : NULL);
    return symbol;
}

// True where something that was a constant is one no longer.
static bool widen(Machine *m, Mark since, bool constants_only)
{
    bool has_spread = false;
    for (uint32_t i = since.changes; i < m->changes.count; i++) {
        const Change *change = &m->changes.items[i];
        bool is_first = change->previous <= since.changes;
        Cell *cell = cell_at(pointer_plus(pointer_to(change->block, NULL), number_of(change->offset)));
        if (!is_first || !cell || change->block->contents->serial >= since.serial)
            continue;
        Value *now = &cell->value, before = change->before;
        bool is_elsewhere =
            now->kind != before.kind || (now->kind == VALUE_POINTER && now->block != before.block);
        if (!is_elsewhere && number_equal(now->number, before.number))
            continue;
        has_spread |= !before.number.sum && (before.kind == VALUE_INT || before.block->kind != BLOCK_UNKNOWN);
        if (is_elsewhere || (constants_only && now->number.sum))
            continue;
        Number stride =
            number_of(now->kind == VALUE_POINTER && now->pointee ? (int64_t)MAX(now->pointee->size, 1) : 1);
        now->number = now->kind == VALUE_INT ? widened(m, before.number, now->number)
                                             : number_mul(fresh_number(m), stride);
        if (change->block->var && now->kind == VALUE_INT && is_scalar(change->block->var->type))
            name_value(m, *now, change->block->name);
    }
    return has_spread;
}

static Truth goes_on(Machine *m, const Loop *loop)
{
    if (loop->node->kind == IR_FOR_EACH) {
        Number index = number_of_value(m, load(m, loop->cursor, &word_type, NULL));
        return truth_of(m, number_compare(m, OP_LT, index, loop->count));
    }
    return loop->condition ? truth_of(m, test_condition(m, loop->condition).number) : TRUTH_YES;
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
    close_scope(m, scope, is_running(m) ? loop->node : m->jump);
}

static void run_pass(Machine *m, const Loop *loop)
{
    uint32_t weak_before = m->weak_before;
    run_body(m, loop);
    if (m->flow == FLOW_CONTINUE)
        m->flow = FLOW_NEXT;
    if (!m->may_have_broken && !m->frame->may_have_returned)
        m->weak_before = weak_before;
    m->may_have_continued = false;
    execute(m, loop->step);
}

// A pass that may not happen. With OpenCL in it the path supposes that it does.
static void run_possible_pass(Machine *m, const Loop *loop)
{
    if (loop->has_opencl && !m->weak_before) {
        run_pass(m, loop);
        return;
    }
    m->weak_before = m->serial;
    run_pass(m, loop);
    m->frame->may_have_returned |= m->flow == FLOW_RETURN || m->flow == FLOW_GOTO;
    if (m->flow != FLOW_STOP)
        m->flow = FLOW_NEXT;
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

// The distance that the condition has yet to cover, or -1.
static int64_t distance_left(Machine *m, const Loop *loop)
{
    const IrNode *condition = loop->condition;
    int64_t distance = -1;
    if (loop->node->kind == IR_FOR_EACH)
        return number_constant(number_sub(loop->count, value_number(load(m, loop->cursor, &word_type, NULL))),
                               &distance)
                   ? distance
                   : -1;
    if (!condition || condition->kind != IR_BINARY || condition->op < OP_NE || condition->op > OP_GE ||
        condition->children[0]->type->kind != TYPE_INT || !is_pure(condition) || is_geometric(loop))
        return -1;
    Number left = value_number(evaluate(m, condition->children[0]));
    bool is_known =
        number_constant(number_sub(value_number(evaluate(m, condition->children[1])), left), &distance);
    return is_known && distance != INT64_MIN ? llabs(distance) : -1;
}

// A plain loop that has no way out is given up as soon as it is sure to outrun its steps.
static bool is_too_costly(Machine *m, const Loop *loop, int passes, int64_t passes_left, int64_t steps)
{
    if (passes >= MAX_PASSES || passes_left > MAX_PASSES)
        return true;
    if (loop->has_opencl)
        return steps > OPENCL_STEPS;
    if (passes_left > 1 && !(flags_of(m, loop->body) & (TRAIT_BREAKS | TRAIT_RETURNS)))
        steps += steps / passes * (passes_left - 1);
    return steps > PLAIN_STEPS;
}

// Runs passes as written. True where that ended the loop; else `last` is where the last one began.
static bool run_exactly(Machine *m, const Loop *loop, Mark *last)
{
    int64_t steps_before = m->steps_left, distance_before = -1;
    int least = loop->has_opencl ? 2 : 1;
    bool was_doubtful = false, skips_test = loop->node->kind == IR_DO || m->entering;
    for (int passes = 0; is_running(m); passes++) {
        int64_t distance = passes <= least && !m->entering ? distance_left(m, loop) : -1;
        bool is_steady = distance > 0 && distance_before > distance && distance_before < 2 * distance;
        int64_t passes_left = is_steady ? distance / (distance_before - distance) : 0;
        bool is_costly = is_too_costly(m, loop, passes, passes_left, steps_before - m->steps_left);
        bool is_endless = was_doubtful && (!loop->condition || loop->condition->kind == IR_INT) &&
                          loop->node->kind != IR_FOR_EACH;
        Mark start = mark(m);
        Truth truth = passes == 0 && skips_test ? TRUTH_YES : goes_on(m, loop);
        if (truth == TRUTH_NO)
            return true;
        if (passes >= least && (truth == TRUTH_UNKNOWN || is_costly || is_endless || m->may_have_broken))
            return false;

        uint32_t doubts = m->doubts;
        *last = start;
        (truth == TRUTH_YES ? run_pass : run_possible_pass)(m, loop);
        was_doubtful = m->doubts != doubts;
        distance_before = distance;
    }
    return true;
}

static void run_widened(Machine *m, const Loop *loop, Mark last)
{
    widen(m, last, false);
    uint32_t widened_since = m->widened_since;
    m->widened_since = m->serial++;
    m->doubts++;
    // What this pass changes may in turn change more in the next.
    for (int passes = 0, has_spread = true;
         has_spread && passes < (loop->has_opencl ? 1 : MAX_WIDENED_PASSES) && is_running(m); passes++) {
        Mark start = mark(m);
        if (goes_on(m, loop) != TRUTH_NO)
            run_possible_pass(m, loop);
        has_spread = widen(m, start, true);
    }
    m->widened_since = widened_since;
}

// One pass shows too little of what the loop changes, so all that it could reach is forgotten.
static void run_once(Machine *m, const Loop *loop)
{
    Mark start = mark(m);
    if (m->entering || loop->node->kind == IR_DO || goes_on(m, loop) != TRUTH_NO)
        run_possible_pass(m, loop);
    widen(m, start, false);
    run_skipped_code(m, SIGHT_MAY_CHANGE);
    for (uint32_t i = 0; i < m->frame->function->var_count; i++)
        if (m->frame->vars[i] && !is_scalar(m->frame->function->vars[i]->type))
            lose_sight(m, pointer_to(m->frame->vars[i], NULL), SIGHT_ANYTHING);
}

static Loop begin_loop(Machine *m, const IrNode *node)
{
    Loop loop = {node, node->children[0], ir_child(node, 1), ir_child(node, 2),
                 flags_of(m, node) & TRAIT_OPENCL};
    if (node->kind == IR_FOR_EACH) {
        loop.condition = NULL;
        loop.elements = elements_of(m, locate(m, node->children[0]), node->children[0]->type, &loop.count);
        loop.cursor = temporary(m, &word_type);
        store(m, loop.cursor, &word_type, value_of_int(0), NULL);
    }
    return loop;
}

void execute_loop(Machine *m, const IrNode *node)
{
    Scope scope = open_scope(m);
    Loop loop = begin_loop(m, node);
    Breakable outer = enter_breakable(m, node);
    const IrNode *condition = ir_without_casts(loop.condition), *outer_loop = m->frame->loop;
    if (node->kind == IR_DO && condition->kind == IR_INT && !condition->integer) {
        m->frame->forks = outer.forks;
        run_pass(m, &loop);
    } else {
        m->frame->loop = node;
        m->loop_depth++;
        Mark last = mark(m);
        // The passes multiply with each level, so the deepest levels get one each.
        bool is_too_deep = m->loop_depth > (is_late(m) ? DEEPEST_LATE_LOOP : DEEPEST_LOOP);
        m->was_cut_short |= is_too_deep && loop.has_opencl;
        if (is_too_deep)
            run_once(m, &loop);
        else if (!run_exactly(m, &loop, &last))
            run_widened(m, &loop, last);
        m->loop_depth--;
        m->frame->loop = outer_loop;
    }
    leave_breakable(m, outer);
    close_scope(m, scope, node);
}
