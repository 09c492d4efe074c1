// The values of a kernel's expressions, and the memory that they touch.
#include "kernel/body/walker.h"

#include "symbolic/operators.h"

// What an lvalue names: a tracked variable, or a part of one, or memory.
typedef struct {
    const IrVar *var;
    bool is_part;
    Fact address; // of memory; for a part of a variable, `number` is its offset there
    const IrField *field;
} Place;

static bool is_aggregate(const IrType *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static Fact moved(Fact pointer, Fact index, uint64_t stride)
{
    pointer.number =
        stride ? number_add(pointer.number, number_mul(index.number, number_of(stride))) : number_unknown();
    pointer.varies |= index.varies;
    return pointer;
}

static bool is_address(const IrType *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

static uint64_t stride_of(const IrType *type)
{
    return type->target ? type->target->size : 0;
}

static bool forget_mentioned(const IrNode *node, void *data)
{
    Walker *walker = data;
    Fact *variable = node->kind == IR_VAR ? walker_variable(walker, node->var) : NULL;
    if (variable) {
        fact_escape(*variable);
        *variable = (Fact){number_unknown(), variable->region, variable->varies};
    }
    return true;
}

Fact walk_unknown(Walker *walker, const IrNode *node)
{
    ir_walk(node, forget_mentioned, walker);
    return fact_unknown(false);
}

static Place walk_place(Walker *walker, const IrNode *node)
{
    if (node->kind == IR_VAR) {
        const Fact *variable = walker_variable(walker, node->var);
        if (variable && !is_aggregate(node->type))
            return (Place){node->var};
        return (Place){.address = variable ? *variable : fact_unknown(node->var->owner)};
    }
    if (node->kind == IR_DEREF)
        return (Place){.address = walk_value(walker, node->children[0])};
    if (node->kind != IR_INDEX && node->kind != IR_MEMBER) {
        fact_escape(walk_value(walker, node));
        return (Place){.address = fact_unknown(true)};
    }
    const IrNode *base = node->children[0];
    Place place = base->type->kind == TYPE_POINTER ? (Place){.address = walk_value(walker, base)}
                                                   : walk_place(walker, base);
    place.is_part = true;
    if (node->kind == IR_INDEX) {
        place.address = moved(place.address, walk_value(walker, node->children[1]), node->type->size);
    } else {
        place.address = moved(place.address, (Fact){number_of(node->field->offset)}, 1);
        place.field = node->field;
    }
    return place;
}

static Fact load_lane(const Fact *vector, Number offset, const IrType *type)
{
    int64_t bytes;
    if (vector->lanes && type->kind == TYPE_INT && type->size && number_constant(offset, &bytes) &&
        bytes / type->size < MAX_LANES)
        return (Fact){vector->lanes[bytes / type->size], .varies = vector->varies};
    return fact_unknown(vector->varies);
}

// What is at the place, with no access recorded.
static Fact peek(const Walker *walker, Place place, const IrNode *node)
{
    const Fact *variable = place.var ? walker_variable(walker, place.var) : NULL;
    if (variable)
        return place.is_part ? load_lane(variable, place.address.number, node->type) : *variable;
    Fact fact = fact_unknown(place.address.varies);
    if (node->type->kind == TYPE_POINTER && place.field) {
        fact.holder = place.address.region ? place.address.region : place.address.holder;
        fact.field = place.field;
    }
    // A copy of a struct holds the same pointers.
    if (node->type->kind == TYPE_RECORD)
        fact.holder = place.address.region;
    return fact;
}

static void touch(Walker *walker, Place place, const IrNode *node, bool reads, bool writes)
{
    // A swizzle is not contiguous.
    uint64_t size =
        node->kind == IR_MEMBER && node->children[0]->type->kind == TYPE_VECTOR ? 1 : node->type->size;
    if (!place.var)
        walker_access(walker, place.address, (Access){reads, writes, .size = size, .span = node->span});
}

static Fact address_of(Walker *walker, const IrNode *node)
{
    Place place = walk_place(walker, node);
    if (!place.var)
        return place.address;
    fact_escape(peek(walker, place, node));
    walker->frame->is_lost[place.var->slot] = true;
    return fact_unknown(true);
}

// A variable of the program that cannot change.
static Fact constant_of(Walker *walker, const IrVar *var)
{
    bool is_constant =
        var->type->kind == TYPE_INT && (var->type->is_const || var->type->space == SPACE_CONSTANT);
    if (!is_constant || !var->initializer || doubt_of_name(&walker->compilation->doubts, var->name))
        return fact_unknown(false);
    return walk_value(walker, var->initializer);
}

static Fact load(Walker *walker, const IrNode *node)
{
    if (node->type->kind == TYPE_ARRAY)
        return address_of(walker, node);
    if (node->kind == IR_VAR && node->var->storage > STORAGE_AUTOMATIC)
        return constant_of(walker, node->var);
    Place place = walk_place(walker, node);
    touch(walker, place, node, true, false);
    return peek(walker, place, node);
}

// The value as a variable of the type would hold it.
static Fact converted(Fact fact, const IrType *type)
{
    if (fact.region && type->kind != TYPE_POINTER && type->kind != TYPE_IMAGE && !is_aggregate(type)) {
        fact_escape(fact);
        return fact_unknown(fact.varies);
    }
    bool keeps_number = fact.region || (type->kind == TYPE_INT && type->size >= 4) ||
                        (type->kind == TYPE_INT && !fact.number.sum && fact.number.constant >= 0 &&
                         fact.number.constant <= INT8_MAX);
    if (!keeps_number)
        fact.number = number_unknown();
    return fact;
}

void walk_store(Walker *walker, const IrVar *var, Fact fact)
{
    Fact *variable = walker_variable(walker, var);
    if (variable)
        *variable = converted(fact, var->type);
    else
        fact_escape(fact);
}

static void store(Walker *walker, Place place, Fact fact, Span span)
{
    Fact *variable = place.var ? walker_variable(walker, place.var) : NULL;
    if (!variable) {
        fact_escape(fact);
        return;
    }
    // The next pass of `p = p->next` follows the pointer that this one loads.
    if (walker->frame->loops && fact.holder && fact.holder == variable->region)
        walker_access(walker, fact, (Access){.reads = true, .span = span});
    // The next pass may find either pointer here.
    if (walker->frame->loops && variable->region != fact.region)
        fact_join(*variable, fact, false);
    walk_store(walker, place.var, place.is_part ? fact_unknown(variable->varies || fact.varies) : fact);
}

static Number arithmetic(IrOp op, Number a, Number b)
{
    bool leaves_an_int = (op == OP_SHL || op == OP_SHR) && b.constant >= 31;
    return leaves_an_int || op > OP_SHR || (op >= OP_SHL && b.sum) ? number_unknown()
                                                                   : number_apply(op, a, b);
}

static Fact combine(IrOp op, Fact left, const IrType *left_type, Fact right, const IrType *right_type)
{
    bool left_points = is_address(left_type), right_points = is_address(right_type);
    if (left_points && right_points)
        return fact_unknown(left.varies || right.varies);
    if (right_points)
        return moved(right, left, stride_of(right_type));
    if (left_points) {
        right.number = op == OP_SUB ? number_sub(number_of(0), right.number) : right.number;
        return moved(left, right, stride_of(left_type));
    }
    return (Fact){arithmetic(op, left.number, right.number), .varies = left.varies || right.varies};
}

static Fact assign(Walker *walker, const IrNode *target, IrOp op, Fact value, const IrType *value_type,
                   bool gives_old)
{
    Place place = walk_place(walker, target);
    Fact old = peek(walker, place, target);
    touch(walker, place, target, op != OP_NONE, true);
    if (op != OP_NONE)
        value = combine(op, old, target->type, value, value_type);
    store(walker, place, value, target->span);
    return gives_old ? old : value;
}

static Fact truth_of(const Guard *guard)
{
    Fact fact = {number_unknown(), .varies = guard && guard->varies, .has_truth = true, .truth = guard};
    if (!guard || guard == guard_never())
        fact.number = number_of(!guard);
    return fact;
}

static bool is_unsigned(const IrNode *node)
{
    return node->type->kind == TYPE_INT && !node->type->is_signed && node->type->size >= 4;
}

static const Guard *comparison(Walker *walker, const IrNode *node)
{
    const IrNode *left = node->children[0], *right = node->children[1];
    Fact a = walk_value(walker, left), b = walk_value(walker, right);
    Guard guard = {GUARD_LESS, a.varies || b.varies, is_unsigned(left) || is_unsigned(right)};
    if (a.region || b.region)
        return guard_opaque(guard.varies);
    bool is_reversed = node->op == OP_GT || node->op == OP_GE;
    guard.left = is_reversed ? b.number : a.number;
    guard.right =
        number_add(is_reversed ? a.number : b.number, number_of(node->op == OP_LE || node->op == OP_GE));
    guard.kind = node->op == OP_EQ || node->op == OP_NE ? GUARD_EQUAL : GUARD_LESS;
    const Guard *result = guard_compare(walker->arena, guard);
    return node->op == OP_NE ? guard_not(walker->arena, result) : result;
}

static const Guard *guard_of_fact(Walker *walker, Fact fact)
{
    if (fact.has_truth)
        return fact.truth;
    Guard is_zero = {GUARD_EQUAL, fact.varies, .left = fact.region ? number_unknown() : fact.number};
    return guard_not(walker->arena, guard_compare(walker->arena, is_zero));
}

const Guard *walk_condition(Walker *walker, const IrNode *node)
{
    return guard_of_fact(walker, walk_value(walker, node));
}

static const Guard *short_circuit(Walker *walker, const IrNode *node)
{
    Arena *arena = walker->arena;
    const Guard *outer = walker->guard, *left = walk_condition(walker, node->children[0]);
    walker->guard = guard_and(arena, outer, node->op == OP_AND ? left : guard_not(arena, left));
    const Guard *right = walk_condition(walker, node->children[1]);
    walker->guard = outer;
    return node->op == OP_AND ? guard_and(arena, left, right) : guard_or(arena, left, right);
}

static Fact binary(Walker *walker, const IrNode *node)
{
    const IrNode *left = node->children[0], *right = node->children[1];
    if (node->op >= OP_EQ && node->op <= OP_GE)
        return truth_of(comparison(walker, node));
    if (node->op == OP_AND || node->op == OP_OR)
        return truth_of(short_circuit(walker, node));
    Fact a = walk_value(walker, left), b = walk_value(walker, right);
    if (node->op == OP_COMMA)
        return b;
    if (a.has_truth && b.has_truth && node->op == OP_BIT_AND)
        return truth_of(guard_and(walker->arena, a.truth, b.truth));
    return converted(combine(node->op, a, left->type, b, right->type), node->type);
}

static Fact unary(Walker *walker, const IrNode *node)
{
    static const IrType counter = {TYPE_INT};
    const IrNode *operand = node->children[0];
    if (node->op >= OP_PRE_INCREMENT) {
        bool adds = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT;
        return assign(walker, operand, adds ? OP_ADD : OP_SUB, (Fact){number_of(1)}, &counter,
                      node->op >= OP_POST_INCREMENT);
    }
    if (node->op == OP_NOT)
        return truth_of(guard_not(walker->arena, walk_condition(walker, operand)));
    Fact fact = walk_value(walker, operand);
    return (Fact){node->op == OP_NEGATE ? number_sub(number_of(0), fact.number) : number_unknown(),
                  .varies = fact.varies};
}

static Fact initializer(Walker *walker, const IrNode *node)
{
    Fact whole = fact_unknown(false);
    bool has_lanes =
        node->type->kind == TYPE_VECTOR && node->count == node->type->count && node->count <= MAX_LANES;
    Number lanes[MAX_LANES] = {whole.number, whole.number, whole.number, whole.number};
    for (uint32_t i = 0; i < node->count; i++) {
        Fact part = node->children[i] ? walk_value(walker, node->children[i]) : fact_unknown(false);
        fact_escape(part);
        whole.varies |= part.varies;
        if (has_lanes)
            lanes[i] = converted(part, node->type->target).number;
    }
    whole.lanes = has_lanes ? arena_copy(walker->arena, lanes, sizeof lanes) : NULL;
    return whole;
}

// Whether another build may have other code, or another constant, here.
static bool is_in_doubt(const Walker *walker, const IrNode *node)
{
    bool may_hide_macro = node->span.in_macro || node->kind == IR_INT || node->kind == IR_SIZEOF ||
                          (node->kind == IR_CAST && node->type->kind == TYPE_POINTER);
    return may_hide_macro && compilation_doubt(walker->compilation, node->span);
}

Fact walk_value(Walker *walker, const IrNode *node)
{
    if (walker->steps_left-- < 0)
        return fact_unknown(false);
    if (is_in_doubt(walker, node))
        return walk_unknown(walker, node);
    Fact fact = fact_unknown(false);
    switch (node->kind) {
    case IR_INT:
        return (Fact){number_of(node->integer)};
    case IR_SIZEOF:
        return node->measured && node->measured->size ? (Fact){number_of(node->measured->size)} : fact;
    case IR_VAR:
    case IR_MEMBER:
    case IR_INDEX:
    case IR_DEREF:
        return load(walker, node);
    case IR_ADDRESS:
        return address_of(walker, node->children[0]);
    case IR_UNARY:
        return unary(walker, node);
    case IR_BINARY:
        return binary(walker, node);
    case IR_ASSIGN:
        fact = walk_value(walker, node->children[1]);
        return assign(walker, node->children[0], node->op, fact, node->children[1]->type, false);
    case IR_CONDITIONAL:
        walk_branches(walker, walk_condition(walker, node->children[0]), node->children + 1, &fact);
        return fact;
    case IR_CAST:
        fact = walk_value(walker, node->children[0]);
        if (fact.region && node->type->kind == TYPE_POINTER)
            fact.region->is_recast = true;
        return converted(fact, node->type);
    case IR_CALL:
        return walk_call(walker, node);
    case IR_INIT:
        return initializer(walker, node);
    default:
        return walk_unknown(walker, node);
    }
}
