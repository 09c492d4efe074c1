// A kernel's control flow. A loop is walked once: its counters become formulas over the number of the pass,
// and whatever else it changes becomes unknown.
#include "kernel/body/walker.h"

enum { MAX_COUNTERS = 4 };

typedef struct {
    const IrVar *var;
    Fact first;
    Number stride;
} Counter;

typedef struct {
    uint32_t count;
    Counter items[MAX_COUNTERS];
} Counters;

// The variable that an expression changes, or takes the address of.
static const IrVar *changed_variable(const IrNode *node)
{
    if (node->kind != IR_ASSIGN && node->kind != IR_ADDRESS &&
        (node->kind != IR_UNARY || node->op < OP_PRE_INCREMENT))
        return NULL;
    const IrNode *target = node->children[0];
    while ((target->kind == IR_MEMBER || target->kind == IR_INDEX) &&
           target->children[0]->type->kind == TYPE_VECTOR)
        target = target->children[0];
    return target->kind == IR_VAR ? target->var : NULL;
}

static bool forget_changed(const IrNode *node, void *data)
{
    Walker *walker = data;
    walker->steps_left--;
    const IrVar *var = changed_variable(node);
    Fact *variable = var && var->type->kind != TYPE_ARRAY ? walker_variable(walker, var) : NULL;
    if (variable)
        *variable = (Fact){number_unknown(), variable->region, variable->varies};
    if (node->kind == IR_UNKNOWN)
        walk_unknown(walker, node);
    return walker->steps_left >= 0;
}

typedef struct {
    const IrVar *var;
    bool changes_var, returns, breaks, continues;
} Survey;

static bool survey_node(const IrNode *node, void *data)
{
    Survey *survey = data;
    survey->changes_var |= survey->var && changed_variable(node) == survey->var;
    survey->returns |= node->kind == IR_RETURN || node->kind == IR_GOTO;
    survey->breaks |= node->kind == IR_BREAK;
    survey->continues |= node->kind == IR_CONTINUE;
    return true;
}

static Survey survey(const IrNode *node, const IrVar *var)
{
    Survey result = {var};
    ir_walk(node, survey_node, &result);
    return result;
}

// What `i++`, `i -= n` or `i = i + n` adds, once all that the loop changes is unknown.
static Number stride_of(Walker *walker, const IrNode *step)
{
    if (step->kind == IR_UNARY)
        return number_of(step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ? 1 : -1);
    if (step->kind != IR_ASSIGN)
        return number_unknown();
    IrOp op = step->op;
    const IrNode *amount = ir_without_casts(step->children[1]);
    if (op == OP_NONE && amount->kind == IR_BINARY) {
        const IrNode *left = ir_without_casts(amount->children[0]);
        op = left->kind == IR_VAR && left->var == changed_variable(step) ? amount->op : OP_NONE;
        amount = amount->children[1];
    }
    if (op != OP_ADD && op != OP_SUB)
        return number_unknown();
    return number_mul(walk_value(walker, amount).number, number_of(op == OP_ADD ? 1 : -1));
}

// Whether the body changes the variable anywhere but in `step`.
static bool body_changes(const IrNode *body, const IrNode *step, const IrVar *var)
{
    if (!body || body->kind != IR_BLOCK)
        return survey(body, var).changes_var;
    for (uint32_t i = 0; i < body->count; i++)
        if (body->children[i] != step && survey(body->children[i], var).changes_var)
            return true;
    return false;
}

// A `while` takes its step in the last statement of its body.
static const IrNode *step_of(const IrNode *loop)
{
    const IrNode *body = ir_child(loop, 1);
    if (ir_child(loop, 2) || !body || body->kind != IR_BLOCK || !body->count || survey(body, NULL).continues)
        return ir_child(loop, 2);
    return body->children[body->count - 1];
}

static void find_counters(Walker *walker, const IrNode *loop, const IrNode *step, const Fact *entry,
                          Counters *counters)
{
    if (step->kind == IR_BINARY && step->op == OP_COMMA) {
        find_counters(walker, loop, step->children[0], entry, counters);
        find_counters(walker, loop, step->children[1], entry, counters);
        return;
    }
    const IrVar *var = changed_variable(step);
    if (!var || var->type->kind != TYPE_INT || !walker_variable(walker, var) ||
        counters->count == MAX_COUNTERS || survey(ir_child(loop, 0), var).changes_var ||
        body_changes(ir_child(loop, 1), step, var))
        return;
    counters->items[counters->count++] = (Counter){var, entry[var->slot], stride_of(walker, step)};
}

static void set_counters(Walker *walker, const Counters *counters, Number pass)
{
    for (const Counter *counter = counters->items; counter < counters->items + counters->count; counter++)
        walk_store(
            walker, counter->var,
            (Fact){number_add(counter->first.number, number_mul(pass, counter->stride)), .varies = true});
}

// How far the condition is from failing at the start of a pass.
static Number slack_at(Walker *walker, const IrNode *condition, const Counters *counters, int64_t pass)
{
    const Guard *outer = walker->guard;
    walker->guard = guard_never();
    set_counters(walker, counters, number_of(pass));
    Number slack = number_unknown();
    if (condition->kind == IR_BINARY && condition->op >= OP_LT && condition->op <= OP_GE) {
        Number left = walk_value(walker, condition->children[0]).number;
        Number right = walk_value(walker, condition->children[1]).number;
        slack = condition->op <= OP_LE ? number_sub(right, left) : number_sub(left, right);
        slack = number_sub(slack, number_of(condition->op == OP_LT || condition->op == OP_GT));
    }
    walker->guard = outer;
    return slack;
}

static void count_passes(Walker *walker, const IrNode *loop, const Fact *entry)
{
    const IrNode *condition = ir_child(loop, 0), *step = step_of(loop);
    Counters counters = {0};
    if (condition && step)
        find_counters(walker, loop, step, entry, &counters);
    if (counters.count == 0)
        return;
    Number first = slack_at(walker, condition, &counters, 0),
           second = slack_at(walker, condition, &counters, 1);
    Number last = number_div(first, number_sub(first, second));
    // Only the first pass is sure of a loop that can be left early.
    Survey body = survey(ir_child(loop, 1), NULL);
    if (body.returns || body.breaks || number_is_unknown(last))
        last = number_of(0);
    set_counters(walker, &counters, walker_symbol(walker, (Variable){VARIABLE_PASS, .last = last}));
}

static Fact *copy_variables(const Frame *frame)
{
    return g_memdup2(frame->vars, frame->function->var_count * sizeof *frame->vars);
}

static const Guard *walk_loop(Walker *walker, const IrNode *loop)
{
    g_autofree Fact *entry = copy_variables(walker->frame);
    const Guard *outer = walker->guard;
    ir_walk(loop, forget_changed, walker);
    walker->frame->loops++;
    if (loop->kind == IR_LOOP) {
        count_passes(walker, loop, entry);
        const Guard *goes_on = ir_child(loop, 0) ? walk_condition(walker, loop->children[0]) : NULL;
        walker->guard =
            guard_and(walker->arena, outer,
                      goes_on && !goes_on->varies && goes_on != guard_never() ? guard_opaque(true) : goes_on);
    }
    const Guard *reaches_end = walk_statement(walker, ir_child(loop, 1));
    walker->guard = guard_and(walker->arena, walker->guard, reaches_end ? guard_opaque(true) : NULL);
    walk_statement(walker, ir_child(loop, loop->kind == IR_LOOP ? 2 : 0));
    walker->frame->loops--;
    walker->guard = outer;
    ir_walk(loop, forget_changed, walker);
    return survey(loop, NULL).returns ? guard_opaque(true) : NULL;
}

// Each case is walked as if nothing were known of how it is reached.
static const Guard *walk_switch(Walker *walker, const IrNode *node)
{
    const IrNode *body = ir_child(node, 1);
    const Guard *outer = walker->guard,
                *some_case = guard_opaque(walk_value(walker, node->children[0]).varies);
    walker->guard = guard_and(walker->arena, outer, some_case);
    walker->frame->loops++;
    uint32_t count = body && body->kind == IR_BLOCK ? body->count : 1;
    for (uint32_t i = 0; i < count; i++) {
        const IrNode *statement = body && body->kind == IR_BLOCK ? body->children[i] : body;
        if (statement && statement->kind == IR_CASE)
            ir_walk(body, forget_changed, walker);
        walk_statement(walker, statement);
    }
    walker->frame->loops--;
    walker->guard = outer;
    ir_walk(body, forget_changed, walker);
    Survey jumps = survey(body, NULL);
    return jumps.returns || jumps.continues ? some_case : NULL;
}

static const Guard *walk_part(Walker *walker, const Guard *guard, const IrNode *part, Fact *result)
{
    const Guard *outer = walker->guard, *goes_on = NULL;
    walker->guard = guard_and(walker->arena, outer, guard);
    if (result)
        *result = part ? walk_value(walker, part) : fact_unknown(false);
    else
        goes_on = walk_statement(walker, part);
    walker->guard = outer;
    return goes_on;
}

const Guard *walk_branches(Walker *walker, const Guard *condition, const IrNode *parts[2], Fact *result)
{
    Arena *arena = walker->arena;
    const Guard *otherwise = guard_not(arena, condition);
    if (!condition || !otherwise)
        return walk_part(walker, NULL, parts[condition != NULL], result);

    Frame *frame = walker->frame;
    Fact *vars = frame->vars, second_result;
    g_autofree Fact *second_vars = copy_variables(frame);
    const Guard *first = walk_part(walker, condition, parts[0], result);
    frame->vars = second_vars;
    const Guard *second = walk_part(walker, otherwise, parts[1], result ? &second_result : NULL);
    frame->vars = vars;

    walker->steps_left -= frame->function->var_count / 8;
    for (uint32_t i = 0; second != guard_never() && i < frame->function->var_count; i++)
        vars[i] =
            first == guard_never() ? second_vars[i] : fact_join(vars[i], second_vars[i], condition->varies);
    if (result)
        *result = fact_join(*result, second_result, condition->varies);
    if (!first && !second)
        return NULL;
    return guard_or(arena, guard_and(arena, condition, first), guard_and(arena, otherwise, second));
}

static const Guard *walk_block(Walker *walker, const IrNode *block)
{
    const Guard *outer = walker->guard, *goes_on = NULL;
    for (uint32_t i = 0; i < block->count; i++) {
        const IrNode *statement = block->children[i];
        if (statement && (statement->kind == IR_LABEL || statement->kind == IR_CASE) && goes_on) {
            goes_on = guard_opaque(true);
            walker->guard = guard_and(walker->arena, outer, goes_on);
        }
        const Guard *next = walk_statement(walker, statement);
        goes_on = guard_and(walker->arena, goes_on, next);
        walker->guard = guard_and(walker->arena, walker->guard, next);
    }
    walker->guard = outer;
    return goes_on;
}

static Fact local_array(Walker *walker, const IrNode *declaration)
{
    const IrVar *var = declaration->var;
    const IrType *element = ir_element(var->type);
    if (var->type->space != SPACE_LOCAL && element->space != SPACE_LOCAL)
        return fact_unknown(true);
    Region *region = ARENA_NEW(walker->arena, Region);
    *region = (Region){var->name, listing_origin(walker->compilation->listing, var->span), .is_local = true};
    if (!compilation_doubt(walker->compilation, declaration->span) &&
        !compilation_in_doubtful_branch(walker->compilation, declaration->span)) {
        region->size = var->type->size;
        region->element_size = element->size;
    }
    LIST_PUSH(walker->arena, &walker->usage->arrays, region);
    return (Fact){.region = region};
}

static void walk_declaration(Walker *walker, const IrNode *node)
{
    const IrVar *var = node->var;
    Fact fact = ir_child(node, 0) ? walk_value(walker, node->children[0]) : fact_unknown(false);
    if (var->owner != walker->frame->function || var->storage > STORAGE_AUTOMATIC)
        return;
    if (var->type->kind == TYPE_ARRAY)
        fact = local_array(walker, node);
    else if (var->type->space == SPACE_LOCAL)
        walker->frame->is_lost[var->slot] = true;
    walk_store(walker, var, fact);
}

static void walk_return(Walker *walker, const IrNode *value)
{
    Frame *frame = walker->frame;
    Fact fact = value ? walk_value(walker, value) : fact_unknown(false);
    frame->result = frame->has_result ? fact_join(frame->result, fact, true) : fact;
    frame->has_result = true;
}

const Guard *walk_statement(Walker *walker, const IrNode *node)
{
    if (!node || walker->steps_left-- < 0)
        return NULL;
    switch (node->kind) {
    case IR_BLOCK:
        return walk_block(walker, node);
    case IR_DECLARE:
        walk_declaration(walker, node);
        return NULL;
    case IR_IF:
        return walk_branches(walker, walk_condition(walker, node->children[0]),
                             (const IrNode *[]){ir_child(node, 1), ir_child(node, 2)}, NULL);
    case IR_LOOP:
    case IR_DO:
        return walk_loop(walker, node);
    case IR_SWITCH:
        return walk_switch(walker, node);
    case IR_CASE:
        return walk_statement(walker, ir_child(node, 1));
    case IR_LABEL:
        ir_walk(walker->frame->function->body, forget_changed, walker);
        return walk_statement(walker, ir_child(node, 0));
    case IR_RETURN:
        walk_return(walker, ir_child(node, 0));
        return guard_never();
    case IR_GOTO:
    case IR_BREAK:
    case IR_CONTINUE:
        return guard_never();
    case IR_UNKNOWN:
        walk_unknown(walker, node);
        return guard_opaque(true);
    default:
        walk_value(walker, node);
        return NULL;
    }
}
