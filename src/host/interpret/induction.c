#include "host/interpret/induction.h"

#include "host/interpret/assignment.h"
#include "host/memory/memory.h"
#include "query/syntax.h"

static bool changes_variable(const IrNode *node, const IrVar *var)
{
    return (is_update(node) || node->kind == IR_ADDRESS) && is_var_casts_aside(node->children[0], var);
}

typedef struct {
    const IrVar *var;
    unsigned count;
} Changes;

static bool count_change(const IrNode *node, void *data)
{
    Changes *changes = data;
    changes->count += changes_variable(node, changes->var);
    return true;
}

// `i++`, `i += step` or `i = i + step`, on its own or beside others.
static bool steps_variable(const IrNode *node, const IrVar *var)
{
    if (node && (node->kind == IR_BLOCK || node->op == OP_COMMA)) {
        for (uint32_t i = 0; i < node->count; i++)
            if (steps_variable(node->children[i], var))
                return true;
        return false;
    }
    if (!node || node->kind == IR_ADDRESS || !changes_variable(node, var))
        return false;
    const IrNode *sum =
        node->kind == IR_ASSIGN && node->op == OP_NONE ? ir_without_casts(node->children[1]) : node;
    return node->kind == IR_UNARY ||
           ((sum->op == OP_ADD || sum->op == OP_SUB) && is_var_casts_aside(sum->children[0], var));
}

static bool steps_once_a_pass(const Machine *m, const IrNode *loop, const IrVar *var)
{
    Changes changes = {var};
    ir_walk(loop, count_change, &changes);
    const IrNode *body = ir_child(loop, 1);
    return var->storage <= STORAGE_AUTOMATIC && changes.count == 1 &&
           (steps_variable(ir_child(loop, 2), var) ||
            (!(flags_of(m, body) & EFFECT_BREAKS) && steps_variable(body, var)));
}

static bool tests_for_a_value(const IrNode *node, const void *var)
{
    if (node->kind == IR_SWITCH)
        return is_var_casts_aside(node->children[0], var);
    return (node->op == OP_EQ || node->op == OP_NE) &&
           (is_var_casts_aside(node->children[0], var) || is_var_casts_aside(node->children[1], var));
}

typedef struct {
    const Machine *m;
    const IrNode *loop;
} Counting;

static bool is_counter(const IrNode *node, const void *data)
{
    const Counting *counting = data;
    const IrNode *body = ir_child(counting->loop, 1);
    return node->kind == IR_VAR && steps_once_a_pass(counting->m, counting->loop, node->var) &&
           !(flags_of(counting->m, body) & (EFFECT_BREAKS | EFFECT_RETURNS) &&
             find_node(body, tests_for_a_value, node->var));
}

bool is_counted(const Machine *m, const IrNode *loop)
{
    return loop->kind != IR_FOR_EACH && find_node(loop->children[0], is_counter, &(Counting){m, loop});
}

static Value changed_address(const Change *change)
{
    return pointer_plus(pointer_to(change->block, NULL), number_of(change->offset));
}

// The cell that the pass first changed so, unless it is gone or is the pass's own.
static Cell *changed_cell(const Change *change, Mark since)
{
    bool is_first = change->previous <= since.changes && change->block->contents->serial < since.serial;
    return is_first ? cell_at(changed_address(change)) : NULL;
}

static bool is_elsewhere(Value now, Value before)
{
    return now.kind != before.kind || (now.kind == VALUE_POINTER && now.block != before.block);
}

// What has only grown is taken to go on growing, so that `if (i == 0)` stays false.
static void widen_cell(Machine *m, const Change *change, Value *now, Freedom freedom)
{
    if (now->kind == VALUE_POINTER) {
        now->number =
            number_mul(fresh_number(m), number_of(now->pointee ? (int64_t)MAX(now->pointee->size, 1) : 1));
        return;
    }
    const Atom *atom = number_atom(now->number);
    bool grew = !now->number.sum && !change->before.number.sum &&
                now->number.constant > change->before.number.constant;
    now->number = new_symbol(m, MAX(freedom, number_freedom(now->number)),
                             grew ? interval_from(now->number.constant) : ANY_INTEGER);
    name_value(m, *now, atom ? atom->name : NULL);
    if (change->block->var && is_scalar(change->block->var->type))
        name_value(m, *now, change->block->name);
}

bool widen(Machine *m, Mark since, bool constants_only, Freedom freedom)
{
    bool has_spread = false;
    for (uint32_t i = since.changes; i < m->loops.changes.count; i++) {
        const Change *change = &m->loops.changes.items[i];
        Cell *cell = changed_cell(change, since);
        Value before = change->before;
        if (!cell || (!is_elsewhere(cell->value, before) && number_equal(cell->value.number, before.number)))
            continue;
        has_spread |= !before.number.sum && (before.kind == VALUE_INT || before.block->kind != BLOCK_UNKNOWN);
        if (!is_elsewhere(cell->value, before) && !(constants_only && cell->value.number.sum))
            widen_cell(m, change, &cell->value, freedom);
    }
    return has_spread;
}

// Unknown unless the last two passes moved the variable alike.
static Number stride_of(const Machine *m, const IrNode *loop, const Change *change, Value now)
{
    const IrVar *var = change->block->var;
    if (!change->previous || !var || !steps_once_a_pass(m, loop, var))
        return number_unknown();
    Number stride = number_sub(now.number, change->before.number);
    Number earlier =
        number_sub(change->before.number, m->loops.changes.items[change->previous - 1].before.number);
    return number_equal(stride, earlier) ? stride : number_unknown();
}

Counters counters_after(Machine *m, const IrNode *loop, Mark since, Number passes)
{
    Counters counters = {0};
    for (uint32_t i = since.changes; i < m->loops.changes.count && !number_is_unknown(passes); i++) {
        const Change *change = &m->loops.changes.items[i];
        const Cell *cell = changed_cell(change, since);
        if (!cell || is_elsewhere(cell->value, change->before))
            continue;
        Number last =
            number_add(cell->value.number, number_mul(stride_of(m, loop, change, cell->value), passes));
        if (!number_is_unknown(last))
            LIST_PUSH(&m->arena, &counters, (Counter){changed_address(change), last});
    }
    return counters;
}

void set_counters(Counters counters)
{
    for (uint32_t i = 0; i < counters.count; i++) {
        Cell *cell = cell_at(counters.items[i].address);
        if (cell)
            cell->value.number = counters.items[i].number;
    }
}
