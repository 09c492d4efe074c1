// Adds up the objects of nested blocks, folding the lengths that are constant.
#include "rules/structs/stack_frame.h"

#include "query/syntax.h"

enum { MAX_FOLDING_STEPS = 256 };

static bool binds_reference(const IrNode *node, uint32_t index)
{
    if (node->kind == IR_DECLARE)
        return node->var->type->kind == TYPE_REFERENCE;
    if (node->kind != IR_CALL && node->kind != IR_CONSTRUCT)
        return false;
    // A call's first child is its callee, and a constructor's first parameter is `this`.
    const IrFunction *callee = node->kind == IR_CALL ? ir_callee(node) : node->function;
    uint32_t slot = node->kind == IR_CALL ? index - 1 : index + 1;
    return !callee || (slot < callee->param_count && callee->vars[slot]->type->kind == TYPE_REFERENCE &&
                       !callee->vars[slot]->type->target->is_const);
}

static bool may_change(const IrNode *node, const void *var)
{
    if (node->kind == IR_FUNCTION && node->function->is_lambda)
        return find_node(node->function->body, may_change, var);
    bool writes_first = is_update(node) || node->kind == IR_ADDRESS;
    for (uint32_t i = 0; i < node->count; i++)
        if (is_var(node->children[i], var) &&
            ((writes_first && i == 0) || node->kind == IR_UNKNOWN || binds_reference(node, i)))
            return true;
    return false;
}

bool is_ever_changed(const IrVar *var)
{
    return !var->type->is_const && (!var->owner || find_node(var->owner->body, may_change, var));
}

static uint64_t combine(IrOp op, uint64_t left, uint64_t right)
{
    uint64_t result = 0;
    switch (op) {
    case OP_ADD:
        return g_uint64_checked_add(&result, left, right) ? result : 0;
    case OP_MUL:
        return g_uint64_checked_mul(&result, left, right) ? result : 0;
    case OP_SHL:
        return right < 64 ? combine(OP_MUL, left, (uint64_t)1 << right) : 0;
    case OP_SUB:
        return left > right ? left - right : 0;
    case OP_DIV:
        return left / right;
    default:
        return 0;
    }
}

// The value of a positive constant, also of one held in variables that never change. Else 0.
static uint64_t fold(const IrNode *node, unsigned *steps)
{
    node = ir_without_casts(node);
    if (!node || ++*steps > MAX_FOLDING_STEPS)
        return 0;
    if (node->kind == IR_INT)
        return MAX(node->integer, 0);
    if (node->kind == IR_SIZEOF)
        return node->measured->size;
    if (node->kind == IR_VAR)
        return is_ever_changed(node->var) ? 0 : fold(initializer_of(node->var), steps);
    uint64_t left = node->kind == IR_BINARY ? fold(node->children[0], steps) : 0;
    uint64_t right = left ? fold(node->children[1], steps) : 0;
    return right ? combine(node->op, left, right) : 0;
}

static uint64_t declared_size(const IrNode *declaration)
{
    const IrType *type = declaration->var->type;
    uint64_t count = 1;
    for (uint32_t i = 1; type->kind == TYPE_ARRAY && !type->size; type = type->target, i++)
        count = combine(OP_MUL, count, fold(ir_child(declaration, i), &(unsigned){0}));
    return combine(OP_MUL, count, type->size);
}

static bool is_alloca(const IrNode *node)
{
    static const char *const names[] = {"alloca", "__builtin_alloca", "_alloca", NULL};
    return node->kind == IR_CALL && ir_callee(node) && g_strv_contains(names, ir_callee(node)->name);
}

typedef struct {
    Arena *arena;
    uint64_t least;
    const IrNode *block;
    StackObjects live;
    uint64_t total; // of those
    bool is_rising; // the peak is being set by them
    StackFrame frame;
} Measuring;

static void add_object(Measuring *m, StackObject object)
{
    if (object.size < MAX(m->least, 1))
        return;
    LIST_PUSH(m->arena, &m->frame.objects, object);
    LIST_PUSH(m->arena, &m->live, object);
    m->total += MIN(object.size, UINT64_MAX - m->total);
    m->is_rising |= m->total > m->frame.peak;
    m->frame.peak = MAX(m->frame.peak, m->total);
}

static void keep_peak(Measuring *m)
{
    if (m->is_rising)
        m->frame.at_peak = (StackObjects){
            arena_copy(m->arena, m->live.items, m->live.count * sizeof(StackObject)), m->live.count};
    m->is_rising = false;
}

static void measure(Measuring *m, const IrNode *node)
{
    if (!node || node->kind == IR_SIZEOF)
        return;
    if (node->kind == IR_DECLARE && node->var->storage == STORAGE_AUTOMATIC)
        add_object(m, (StackObject){declared_size(node), node->var->span, node->var, node, m->block});
    else if (is_alloca(node))
        add_object(m,
                   (StackObject){fold(ir_child(node, 1), &(unsigned){0}), node->span, NULL, node, m->block});

    const IrNode *outer = m->block;
    uint32_t live_count = m->live.count;
    uint64_t total = m->total;
    m->block = node->kind == IR_BLOCK ? node : outer;
    for (uint32_t i = 0; i < node->count; i++)
        measure(m, node->children[i]);
    if (node->kind == IR_BLOCK && m->live.count > live_count) {
        keep_peak(m);
        m->live.count = live_count;
        m->total = total;
    }
    m->block = outer;
}

static const StackObject *largest_of(StackObjects objects)
{
    const StackObject *largest = objects.items;
    for (uint32_t i = 1; i < objects.count; i++)
        largest = objects.items[i].size > largest->size ? &objects.items[i] : largest;
    return largest;
}

StackFrame stack_frame_of(Arena *arena, const IrFunction *function, uint64_t least)
{
    Measuring m = {arena, least};
    for (uint32_t i = 0; i < function->param_count; i++)
        add_object(&m,
                   (StackObject){function->vars[i]->type->size, function->vars[i]->span, function->vars[i]});
    measure(&m, function->body);
    keep_peak(&m);
    m.frame.largest = largest_of(m.frame.at_peak);
    return m.frame;
}
