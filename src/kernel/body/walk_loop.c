// A loop first gets a dry run, with a symbol in each variable that it changes, to learn what one pass does to
// them. Then it is walked once for all its passes: its counters are formulas over the number of the pass, and
// whatever else it changes is unknown. In a concrete launch, a loop with a barrier has its first passes
// unrolled.
#include "kernel/body/walker.h"

#include "symbolic/operators.h"

// Two passes show what one does to the next. A loop that halves or doubles is short, and is unrolled whole.
enum { UNROLLED_PASSES = 2, UNROLLED_HALVINGS = 32, LARGEST_SHIFT = 8 };

typedef enum { CHANGE_NONE, CHANGE_UNKNOWN, CHANGE_POINTER, CHANGE_ADD, CHANGE_SHIFT } ChangeKind;

// What each pass does to one variable.
typedef struct {
    ChangeKind kind;
    Number amount; // that it adds, or shifts left by
} LoopChange;

typedef struct {
    const IrNode *node;
    LoopChange *changes; // for each variable
    bool has_barrier, has_atomic, shifts;
} Loop;

// One pass, as conditions that take it to have begun.
typedef struct {
    Number enters;  // its body
    Number repeats; // the loop, once it has entered
    Flow body;
    bool tests_with_barrier; // the condition before the body holds one
} Iteration;

static Number walk_test(Walker *walker, const IrNode *condition)
{
    return condition ? walk_condition(walker, condition).number : number_of(1);
}

static void assume_looping(Walker *walker, Number condition, const IrNode *test)
{
    const Guard *outer = walker->guard;
    walker_assume(walker, condition, test ? test->span : (Span){0});
    if (walker->guard != outer)
        ((Guard *)walker->guard)->keeps_looping = true;
}

// Leaves the guards in place under which the next pass begins.
static Iteration walk_pass(Walker *walker, const IrNode *loop)
{
    const IrNode *condition = ir_child(loop, 0);
    uint32_t phases = walker->local_phase + walker->global_phase;
    Iteration pass = {walk_test(walker, loop->kind == IR_LOOP ? condition : NULL)};
    pass.tests_with_barrier = walker->local_phase + walker->global_phase != phases;
    if (number_is(pass.enters, 0))
        return pass;
    assume_looping(walker, pass.enters, condition);

    Frame *frame = walker->frame;
    Jumps continues = {0}, breaks = {0}, *outer_continues = frame->continues, *outer_breaks = frame->breaks;
    frame->continues = &continues;
    frame->breaks = &breaks;
    frame->loops++;
    pass.body = walk_statement(walker, ir_child(loop, 1));
    walker_land(walker, &continues, pass.body.goes_on);
    pass.repeats = number_or(pass.body.goes_on, pass.body.continues);
    if (number_is(pass.repeats, 0)) {
        walker_land(walker, &breaks, pass.repeats);
    } else {
        walker_assume(walker, pass.repeats, loop->span);
        Number again = walk_test(walker, loop->kind == IR_DO ? condition : NULL);
        assume_looping(walker, again, condition);
        pass.repeats = number_and(pass.repeats, again);
        if (ir_child(loop, 2))
            walk_value(walker, loop->children[2]);
    }
    g_free(breaks.vars);
    frame->loops--;
    frame->continues = outer_continues;
    frame->breaks = outer_breaks;
    return pass;
}

typedef struct {
    Substitution substitution; // first, so that the rest can be found from it
    const Atom *symbol;
    Number value;
} Replacement;

static Number replaced_symbol(const Substitution *substitution, const Atom *symbol)
{
    const Replacement *replacement = (const Replacement *)substitution;
    return symbol == replacement->symbol ? replacement->value : number_of_atom(symbol);
}

static Number replace(Number formula, Number symbol, Number value)
{
    Replacement replacement = {{replaced_symbol}, number_atom(symbol), value};
    return number_substitute(formula, &replacement.substitution);
}

// By how many bits a formula shifts its symbol to the left; 0 where it does no such thing.
static int shift_of(Number formula, Number symbol)
{
    static const int64_t odd = (1 << 20) - 1;
    Number result = replace(formula, symbol, number_of(odd));
    for (int bits = 1; bits <= LARGEST_SHIFT; bits++)
        if (number_is(result, odd << bits) || number_is(result, odd >> bits))
            return result.constant > odd ? bits : -bits;
    return 0;
}

static LoopChange change_of(Fact before, Fact after)
{
    if (before.region != after.region)
        return (LoopChange){CHANGE_POINTER};
    if (number_is_unknown(before.number) || number_is_unknown(after.number))
        return (LoopChange){CHANGE_UNKNOWN};
    Number stride = number_sub(after.number, before.number);
    if (!number_is_unknown(stride) && !(variables_in(stride) & variable_bits(VARIABLE_OPAQUE)))
        return (LoopChange){CHANGE_ADD, stride};
    int shift = shift_of(after.number, before.number);
    return (LoopChange){shift ? CHANGE_SHIFT : CHANGE_UNKNOWN, number_of(shift)};
}

static void dry_run(Walker *walker, Loop *loop)
{
    Frame *frame = walker->frame;
    Fact *entry = frame->vars;
    g_autofree Fact *vars = frame->vars = walker_copy_variables(walker);
    uint32_t count = frame->function->var_count;
    for (uint32_t i = 0; i < count; i++)
        vars[i].origin = ORIGIN_FORMULA;
    walker_forget_changed(walker, loop->node);
    for (uint32_t i = 0; i < count; i++) {
        const IrType *type = frame->function->vars[i]->type;
        loop->changes[i].kind = vars[i].origin == ORIGIN_LOST ? CHANGE_UNKNOWN : CHANGE_NONE;
        if (!loop->changes[i].kind)
            vars[i] = entry[i];
        else if (type->kind == TYPE_INT || vars[i].region)
            vars[i].number = walker_symbol(walker, (Variable){VARIABLE_OPAQUE}, type_interval(type));
    }
    g_autofree Fact *before = walker_copy_variables(walker);
    Walker scratch = *walker;
    scratch.is_dry_run = true;
    walk_pass(&scratch, loop->node);
    for (uint32_t i = 0; i < count; i++) {
        if (loop->changes[i].kind)
            loop->changes[i] = change_of(before[i], vars[i]);
        loop->shifts |= loop->changes[i].kind == CHANGE_SHIFT;
    }
    loop->has_barrier =
        scratch.local_phase != walker->local_phase || scratch.global_phase != walker->global_phase;
    loop->has_atomic = scratch.atomics != walker->atomics;
    walker->steps_left = scratch.steps_left;
    frame->vars = entry;
}

typedef struct {
    VariableSet pass;
    bool is_monotonic;
} Trend;

static void check_trend(const Atom *atom, void *data)
{
    Trend *trend = data;
    if (atom->kind != ATOM_SYMBOL && atom->kind != ATOM_QUOTIENT && atom->kind != ATOM_POWER &&
        (variables_in(number_of_atom(atom)) & trend->pass))
        trend->is_monotonic = false;
}

// Implies that the condition had the wanted truth in each pass before `pass`, which is above 0. A comparison
// that moves one way has it throughout if it has it at both ends.
static Number held_so_far(Walker *walker, Number condition, bool wanted, Number pass)
{
    Trend trend = {variables_in(pass), true};
    if (!(variables_in(condition) & trend.pass))
        return wanted ? condition : number_not(condition);
    const Atom *atom = number_atom(condition);
    if (!atom)
        return walker_unknown_condition(walker, true);
    if (atom->kind == ATOM_BOTH) {
        Number left = held_so_far(walker, atom->left, wanted, pass),
               right = held_so_far(walker, atom->right, wanted, pass);
        return wanted ? number_and(left, right) : number_or(left, right);
    }
    const Atom *operand = number_atom(atom->left);
    if (atom->kind == ATOM_ZERO && operand && operand->kind >= ATOM_NEGATIVE && operand->kind <= ATOM_BOTH)
        return held_so_far(walker, atom->left, !wanted, pass);
    number_visit(atom->left, check_trend, &trend);
    if (!trend.is_monotonic || (atom->kind != ATOM_ZERO && atom->kind != ATOM_NEGATIVE))
        return walker_unknown_condition(walker, true);
    Number zero = number_of(0), first = replace(atom->left, pass, zero);
    Number last = replace(atom->left, pass, number_sub(pass, number_of(1)));
    Number is_below = number_and(number_less(first, zero), number_less(last, zero));
    if (atom->kind == ATOM_NEGATIVE)
        return wanted ? is_below : number_not(number_or(number_less(first, zero), number_less(last, zero)));
    return wanted ? number_not(number_or(first, last))
                  : number_or(is_below, number_and(number_less(zero, first), number_less(zero, last)));
}

// Gives the condition that no counter has overflowed.
static Number set_counters(Walker *walker, const Loop *loop, Number pass)
{
    Number fits = number_of(1);
    for (uint32_t i = 0; i < walker->frame->function->var_count; i++) {
        LoopChange change = loop->changes[i];
        Fact *variable = &walker->frame->vars[i], first = *variable;
        Number value = number_unknown(), total = number_mul(pass, change.amount);
        if (change.kind == CHANGE_NONE)
            continue;
        if (change.kind == CHANGE_ADD)
            value = number_add(first.number, total);
        else if (change.kind == CHANGE_SHIFT && change.amount.constant < 0)
            value = number_div(first.number, number_power_of_two(number_sub(number_of(0), total)));
        else if (change.kind == CHANGE_SHIFT)
            value = number_mul(first.number, number_power_of_two(total));
        *variable = fact_forget(first);
        variable->unset = first.unset;
        if (change.kind == CHANGE_POINTER) {
            fact_escape(first);
            variable->region = NULL;
        } else if (!number_is_unknown(value)) {
            *variable = (Fact){value, first.region, first.origin, first.has_id};
            if (change.kind == CHANGE_SHIFT && change.amount.constant > 0)
                fits = number_and(fits, number_less(value, number_of(INT32_MAX)));
        } else if (change.kind == CHANGE_ADD) {
            variable->origin = first.origin == ORIGIN_FORMULA ? ORIGIN_LOST : first.origin;
            variable->source = sources_merge(variable->source, pass);
        }
    }
    return fits;
}

static void forget_changes(Walker *walker, const Loop *loop, Number pass)
{
    for (uint32_t i = 0; i < walker->frame->function->var_count; i++) {
        Fact *variable = &walker->frame->vars[i];
        if (loop->changes[i].kind == CHANGE_NONE)
            continue;
        *variable = fact_forget(*variable);
        if (loop->changes[i].kind == CHANGE_POINTER) {
            fact_escape(*variable);
            variable->region = NULL;
        }
        Number source = pass.sum ? replace(variable->source, pass, number_of(0)) : variable->source;
        variable->source = number_is_unknown(source) ? number_of(0) : source;
    }
}

static Iteration walk_all_passes(Walker *walker, const Loop *loop)
{
    Number pass = number_of(0);
    Guard *guard = ARENA_NEW(walker->arena, Guard);
    if (walker->loop_depth < MAX_LOOP_DEPTH) {
        pass = walker_symbol(walker, (Variable){VARIABLE_PASS, walker->loop_depth}, (Interval){0, INT32_MAX});
        *guard = (Guard){walker->guard,
                         number_of(1),
                         loop->node->span,
                         variables_in(pass) | (walker->guard ? walker->guard->variables : 0),
                         .pass = number_atom(pass)->tag,
                         .has_barrier = loop->has_barrier};
        walker->guard = guard;
    }
    Number fits = set_counters(walker, loop, pass);
    walker->loop_depth++;
    Iteration any = walk_pass(walker, loop->node);
    walker->loop_depth--;
    if (pass.sum) {
        Number so_far = number_and(held_so_far(walker, any.enters, true, pass),
                                   held_so_far(walker, any.repeats, true, pass));
        so_far = number_or(number_not(pass), number_and(fits, so_far));
        guard->has_gone_on = number_is_unknown(so_far)
                                 ? number_or(number_not(pass), walker_unknown_condition(walker, true))
                                 : so_far;
        guard->condition = any.enters;
    }
    forget_changes(walker, loop, pass);
    return any;
}

static Flow flow_after(Walker *walker, const Flow *body)
{
    if (!body->returns)
        return flow_when(number_of(1));
    fact_escape(body->result);
    return (Flow){walker_unknown_condition(walker, true), .returns = true, .result = fact_lost()};
}

// False where the loop may go on after these passes.
static bool unroll(Walker *walker, const Loop *loop, Flow *body)
{
    const Guard *outer = walker->guard;
    for (int i = 0; i < (loop->shifts && walker->guard == outer ? UNROLLED_HALVINGS : UNROLLED_PASSES); i++) {
        Iteration pass = walk_pass(walker, loop->node);
        body->returns |= pass.body.returns;
        if (!number_is(pass.repeats, 0))
            continue;
        if (walker->guard != outer || pass.body.breaks.sum)
            forget_changes(walker, loop, number_of(0));
        return true;
    }
    // The passes between these and the last are skipped.
    walker_end_phase(walker);
    return false;
}

static Flow walk_after_dry_run(Walker *walker, const Loop *loop)
{
    Flow body = {0};
    if (walker->concrete && loop->has_barrier && unroll(walker, loop, &body))
        return flow_after(walker, &body);
    Iteration any = walk_all_passes(walker, loop);
    any.body.returns |= body.returns;

    // What follows the loop comes after the end of a pass only if the loop is left by its own test.
    if (loop->has_barrier && (any.tests_with_barrier || !number_is(any.body.breaks, 0)))
        walker_end_phase(walker);
    // A loop that waits for an atomic may order what follows it.
    bool spins = walker->concrete && loop->has_atomic &&
                 (variables_in(number_and(any.enters, any.repeats)) & variable_bits(VARIABLE_OPAQUE));
    Flow flow = flow_after(walker, &any.body);
    flow.goes_on = spins ? walker_unknown_condition(walker, true) : flow.goes_on;
    return flow;
}

Flow walk_loop(Walker *walker, const IrNode *node)
{
    // A macro's `do { ... } while (0)` is no loop.
    const IrNode *condition = ir_without_casts(ir_child(node, 0));
    bool runs_once = node->kind == IR_DO && condition->kind == IR_INT && !condition->integer;
    const Guard *outer = walker->guard;
    Flow flow;
    if (runs_once || walker->is_dry_run) {
        if (!runs_once)
            walker_forget_changed(walker, node);
        Iteration pass = walk_pass(walker, node);
        if (!runs_once || !number_is(pass.body.breaks, 0))
            walker_forget_changed(walker, node);
        flow = flow_after(walker, &pass.body);
    } else {
        g_autofree LoopChange *changes = g_new0(LoopChange, walker->frame->function->var_count);
        Loop loop = {node, changes};
        dry_run(walker, &loop);
        flow = walk_after_dry_run(walker, &loop);
    }
    walker->guard = outer;
    return flow;
}
