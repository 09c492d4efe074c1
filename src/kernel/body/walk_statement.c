// A kernel's control flow, but for its loops.
#include "kernel/body/walker.h"
#include "query/syntax.h"

// The variable that an expression changes, or takes the address of.
static const IrVar *changed_variable(const IrNode *node)
{
    if (!is_update(node) && node->kind != IR_ADDRESS)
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
    Fact *variable = var && !walker_is_in_memory(var) ? walker_variable(walker, var) : NULL;
    if (variable)
        *variable = fact_forget(*variable);
    if (node->kind == IR_UNKNOWN)
        walk_unknown(walker, node);
    return walker->steps_left >= 0;
}

void walker_forget_changed(Walker *walker, const IrNode *code)
{
    ir_walk(code, forget_changed, walker);
}

Fact *walker_copy_variables(const Walker *walker)
{
    const Frame *frame = walker->frame;
    return g_memdup2(frame->vars, MAX(frame->function->var_count, 1) * sizeof *frame->vars);
}

// Leaves `condition ? vars : others` in `vars`.
static void join_variables(Walker *walker, Fact condition, Fact *vars, const Fact *others)
{
    uint32_t count = walker->frame->function->var_count;
    walker->steps_left -= count / 8;
    for (uint32_t i = 0; i < count; i++)
        if (!number_is(condition.number, 1))
            vars[i] = number_is(condition.number, 0) ? others[i] : fact_choose(condition, vars[i], others[i]);
}

static void jump(Walker *walker, Jumps *jumps)
{
    if (jumps && jumps->vars)
        join_variables(walker, fact_lost(), jumps->vars, walker->frame->vars);
    else if (jumps)
        jumps->vars = walker_copy_variables(walker);
}

void walker_land(Walker *walker, Jumps *jumps, Number goes_on)
{
    if (jumps->vars)
        join_variables(walker, (Fact){goes_on}, walker->frame->vars, jumps->vars);
    g_clear_pointer(&jumps->vars, g_free);
}

static Flow flow_choose(Fact condition, Flow yes, Flow no)
{
    Number truth = condition.number;
    return (Flow){number_choice(truth, yes.goes_on, no.goes_on),
                  number_choice(truth, yes.continues, no.continues),
                  number_choice(truth, yes.breaks, no.breaks), yes.returns || no.returns,
                  yes.returns && no.returns ? fact_choose(condition, yes.result, no.result)
                  : yes.returns             ? yes.result
                                            : no.result};
}

static Flow flow_then(Flow first, Flow second)
{
    Fact reaches_second = {first.goes_on};
    first.goes_on = number_of(0);
    return number_is(reaches_second.number, 1) ? second : flow_choose(reaches_second, second, first);
}

static Flow walk_part(Walker *walker, Number condition, Span span, const IrNode *part, Fact *result)
{
    const Guard *outer = walker->guard;
    Flow flow = flow_when(number_of(1));
    if (part)
        walker_assume(walker, condition, span);
    if (result)
        *result = part ? walk_value(walker, part) : fact_lost();
    else
        flow = walk_statement(walker, part);
    walker->guard = outer;
    return flow;
}

Flow walk_branches(Walker *walker, Fact test, Span span, const IrNode *const parts[2], Fact *result)
{
    if (!test.number.sum)
        return walk_part(walker, number_of(1), span, parts[!test.number.constant], result);

    Frame *frame = walker->frame;
    Fact *vars = frame->vars, second_result;
    g_autofree Fact *second_vars = walker_copy_variables(walker);
    Flow first = walk_part(walker, test.number, span, parts[0], result);
    frame->vars = second_vars;
    Flow second = walk_part(walker, number_not(test.number), span, parts[1], result ? &second_result : NULL);
    frame->vars = vars;

    bool is_sole_way = number_is(first.goes_on, 0) || number_is(second.goes_on, 0);
    join_variables(walker, is_sole_way ? (Fact){number_of(number_is(second.goes_on, 0))} : test, vars,
                   second_vars);
    if (result)
        *result = fact_choose(test, *result, second_result);
    return flow_choose(test, first, second);
}

// Whether another build may have other code in the statement of a function's body, or just before it.
static bool may_differ(const Walker *walker, const IrNode *body, uint32_t index)
{
    Span span = body->children[index]->span;
    const IrNode *before = index ? body->children[index - 1] : NULL;
    span.begin = before ? before->span.begin : body->span.begin;
    return span.file != body->span.file || span.begin > span.end ||
           compilation_doubt(walker->compilation, span) == DOUBT_SHAPE;
}

static Flow walk_block(Walker *walker, const IrNode *block)
{
    const Guard *outer = walker->guard;
    Flow flow = flow_when(number_of(1));
    for (uint32_t i = 0; i < block->count; i++) {
        const IrNode *statement = block->children[i];
        if (statement && (statement->kind == IR_LABEL || statement->kind == IR_CASE)) {
            walker->guard = outer;
            flow.goes_on = walker_unknown_condition(walker, true);
            walker_assume(walker, flow.goes_on, statement->span);
        }
        if (!statement || number_is(flow.goes_on, 0))
            continue;
        if (walker->frame->is_sure_so_far && block == walker->frame->function->body &&
            may_differ(walker, block, i))
            walker_lose_track(walker, statement->span);
        Flow next = walk_statement(walker, statement);
        walker_assume(walker, next.goes_on, statement->span);
        flow = flow_then(flow, next);
    }
    walker->guard = outer;
    return flow;
}

typedef struct {
    Fact value;
    const IrNode *body;
} Switch;

static const IrNode *first_case(const IrNode *statement)
{
    return statement && statement->kind == IR_CASE ? statement : NULL;
}

// Whether the switch jumps to one of the labels of the statement; with `counts_default`, by default too.
static Number jumps_to(Walker *walker, const Switch *choice, const IrNode *statement, bool counts_default)
{
    Number jumps = number_of(0);
    for (const IrNode *label = first_case(statement); label; label = first_case(ir_child(label, 1))) {
        Number matches = number_of(counts_default);
        if (ir_child(label, 0))
            matches = number_equals(choice->value.number, walk_value(walker, label->children[0]).number);
        for (uint32_t i = 0; !ir_child(label, 0) && counts_default && i < choice->body->count; i++)
            matches =
                number_and(matches, number_not(jumps_to(walker, choice, choice->body->children[i], false)));
        jumps = number_or(jumps, matches);
    }
    return jumps;
}

static Flow walk_cases(Walker *walker, const Switch *choice, Span span, const Fact *entry)
{
    const Guard *outer = walker->guard;
    Flow flow = flow_when(number_of(0));
    Number skips_all = number_of(1);
    for (uint32_t i = 0; i < choice->body->count; i++) {
        const IrNode *statement = choice->body->children[i];
        if (first_case(statement)) {
            Fact jumps = fact_derive(jumps_to(walker, choice, statement, true), choice->value, choice->value);
            jumps.number = fact_truth(walker, jumps);
            skips_all = number_and(skips_all, number_not(jumps.number));
            join_variables(walker,
                           (Fact){number_is(flow.goes_on, 0) ? flow.goes_on : number_not(jumps.number)},
                           walker->frame->vars, entry);
            flow.goes_on = number_or(flow.goes_on, jumps.number);
        }
        while (first_case(statement))
            statement = ir_child(statement, 1);
        if (!number_is(flow.goes_on, 0))
            flow = flow_then(flow, walk_part(walker, flow.goes_on, span, statement, NULL));
    }
    walker->guard = outer;
    join_variables(walker, (Fact){number_is(flow.goes_on, 0) ? flow.goes_on : number_not(skips_all)},
                   walker->frame->vars, entry);
    flow.goes_on = number_or(flow.goes_on, skips_all);
    return flow;
}

static bool find_way_out(const IrNode *node, void *found)
{
    *(bool *)found |= node->kind == IR_RETURN || node->kind == IR_CONTINUE || node->kind == IR_GOTO;
    return true;
}

static Flow walk_switch(Walker *walker, const IrNode *node)
{
    Switch choice = {walk_value(walker, node->children[0]), ir_child(node, 1)};
    if (!choice.body || choice.body->kind != IR_BLOCK) {
        walk_unknown(walker, node);
        return flow_when(walker_unknown_condition(walker, true));
    }
    Frame *frame = walker->frame;
    g_autofree Fact *entry = walker_copy_variables(walker);
    Jumps breaks = {0}, *outer_breaks = frame->breaks;
    frame->breaks = &breaks;
    Flow flow = walk_cases(walker, &choice, node->children[0]->span, entry);
    frame->breaks = outer_breaks;
    walker_land(walker, &breaks, flow.goes_on);

    bool has_way_out = false;
    ir_walk(choice.body, find_way_out, &has_way_out);
    flow.goes_on = has_way_out ? number_or(flow.goes_on, flow.breaks) : number_of(1);
    flow.breaks = number_of(0);
    return flow;
}

static void walk_declaration(Walker *walker, const IrNode *node)
{
    const IrVar *var = node->var;
    const IrNode *initializer = ir_child(node, 0);
    if (initializer && initializer->kind == IR_CAST && initializer->is_implicit &&
        var->type->kind == TYPE_INT)
        initializer = initializer->children[0];
    Fact fact = initializer ? walk_value(walker, initializer) : fact_lost();
    walker_narrow(walker, var, node, fact.number);
    if (var->owner != walker->frame->function || var->storage > STORAGE_AUTOMATIC)
        return;
    if (walker_is_in_memory(var)) {
        Region *region = walker_region(walker, var, node->span);
        region->may_write = initializer;
        region->stored = fact_source(fact);
        walker->frame->vars[var->slot] = (Fact){.region = region, .holder = fact.holder};
        return;
    }
    if (!initializer && var->type->kind >= TYPE_BOOL && var->type->kind <= TYPE_VECTOR)
        fact.unset = var;
    walk_store(walker, var, fact);
}

static Flow walk_kind(Walker *walker, const IrNode *node)
{
    switch (node->kind) {
    case IR_BLOCK:
        return walk_block(walker, node);
    case IR_DECLARE:
        walk_declaration(walker, node);
        return flow_when(number_of(1));
    case IR_IF:
        return walk_branches(walker, walk_condition(walker, node->children[0]), node->children[0]->span,
                             (const IrNode *[]){ir_child(node, 1), ir_child(node, 2)}, NULL);
    case IR_LOOP:
    case IR_DO:
        return walk_loop(walker, node);
    case IR_SWITCH:
        return walk_switch(walker, node);
    case IR_CASE:
    case IR_LABEL:
        walker_forget_changed(walker, walker->frame->function->body);
        return walk_statement(walker, ir_child(node, node->kind == IR_CASE));
    case IR_RETURN:
        return (Flow){.returns = true,
                      .result = ir_child(node, 0) ? walk_value(walker, node->children[0]) : fact_lost()};
    case IR_GOTO:
        return (Flow){.returns = true, .result = fact_lost()};
    case IR_BREAK:
        jump(walker, walker->frame->breaks);
        return (Flow){.breaks = number_of(1)};
    case IR_CONTINUE:
        jump(walker, walker->frame->continues);
        return (Flow){.continues = number_of(1)};
    case IR_UNKNOWN:
        walk_unknown(walker, node);
        return flow_when(walker_unknown_condition(walker, true));
    default:
        walk_value(walker, node);
        return flow_when(number_of(1));
    }
}

Flow walk_statement(Walker *walker, const IrNode *node)
{
    if (!node || walker->steps_left-- < 0)
        return flow_when(number_of(1));
    ProgramPoint outer = walker->at;
    VariableSet deciders = walker->guard ? walker->guard->variables : 0;
    if (node->kind != IR_BLOCK && !(deciders & (ITEM_VARIABLES | variable_bits(VARIABLE_OPAQUE)))) {
        walker->at.statement = node;
        walker->at.statement_function = walker->frame->function;
    }
    Flow flow = walk_kind(walker, node);
    walker->at.statement = outer.statement;
    walker->at.statement_function = outer.statement_function;
    return flow;
}
