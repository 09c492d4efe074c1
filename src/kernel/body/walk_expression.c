// The values of a kernel's expressions, and the memory that they touch.
#include "kernel/body/walker.h"

#include "symbolic/operators.h"

#include <math.h>

// What an lvalue names: a tracked variable, or a part of one, or memory.
typedef struct {
    const IrVar *var;
    bool is_part;
    Fact address; // of memory; for a part of a variable, `number` is its offset there
    const IrField *field;
} Lvalue;

static const IrType int_type = {TYPE_INT, .size = 4, .is_signed = true};

static Fact moved(Fact pointer, Fact index, uint64_t stride)
{
    index.source = number_mul(index.source, number_of(stride));
    index.source = number_is_unknown(index.source) ? number_of(0) : index.source;
    index.number = stride ? number_mul(index.number, number_of(stride)) : number_unknown();
    Fact sum = fact_derive(number_add(pointer.number, index.number), pointer, index);
    pointer.number = sum.number;
    pointer.source = sum.source;
    pointer.origin = sum.origin;
    pointer.has_id = sum.has_id;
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
    if (variable)
        fact_escape(*variable);
    if (variable && !walker_is_in_memory(node->var))
        *variable = fact_forget(*variable);
    if (node->kind == IR_CALL || node->kind == IR_UNKNOWN)
        walker_end_phase(walker);
    return true;
}

Fact walk_unknown(Walker *walker, const IrNode *node)
{
    ir_walk(node, forget_mentioned, walker);
    return fact_lost();
}

// A table of the program.
static Fact global_address(Walker *walker, const IrVar *var)
{
    if (var->type->kind != TYPE_ARRAY || !var->initializer ||
        doubt_of_name(&walker->compilation->doubts, var->name))
        return fact_lost();
    for (uint32_t i = 0; i < walker->usage->regions.count; i++)
        if (walker->usage->regions.items[i]->var == var)
            return (Fact){.region = walker->usage->regions.items[i]};
    Span declaration = var->span;
    declaration.end = MAX(declaration.end, var->initializer->span.end);
    Region *region = walker_region(walker, var, declaration);
    region->may_write = true;
    return (Fact){.region = region};
}

// An argument that we chose must not carry an index from one array of a struct into the next.
static Fact within_member(Walker *walker, Fact index, uint64_t count)
{
    Number elsewhere = walker_symbol(walker, (Variable){VARIABLE_OPAQUE, .origin = ORIGIN_LOST}, ANY_INTEGER);
    if (!number_is_unknown(index.number))
        index.number =
            number_choice(number_less(index.number, number_of((int64_t)count)), index.number, elsewhere);
    return index;
}

static Lvalue walk_place(Walker *walker, const IrNode *node)
{
    if (node->kind == IR_VAR) {
        const Fact *variable = walker_variable(walker, node->var);
        if (variable && !walker_is_in_memory(node->var))
            return (Lvalue){node->var};
        return (Lvalue){.address = variable ? *variable : global_address(walker, node->var)};
    }
    if (node->kind == IR_DEREF)
        return (Lvalue){.address = walk_value(walker, node->children[0])};
    if (node->kind != IR_INDEX && node->kind != IR_MEMBER) {
        Fact value = walk_value(walker, node);
        fact_escape(value);
        return (Lvalue){.address = fact_unknown(MAX(value.origin, ORIGIN_SHARED_DATA), fact_source(value))};
    }
    const IrNode *base = node->children[0];
    Lvalue place = base->type->kind == TYPE_POINTER ? (Lvalue){.address = walk_value(walker, base)}
                                                    : walk_place(walker, base);
    place.is_part = true;
    if (node->kind == IR_INDEX) {
        Fact index = walk_value(walker, node->children[1]);
        walker_use(walker, index, node->children[1]);
        if (walker->concrete && base->kind == IR_MEMBER && base->type->kind == TYPE_ARRAY &&
            base->type->count > 1 && place.address.region && !place.address.region->var)
            index = within_member(walker, index, base->type->count);
        place.address = moved(place.address, index, node->type->size);
    } else {
        place.address = moved(place.address, (Fact){number_of(node->field->offset)}, 1);
        place.field = node->field;
    }
    return place;
}

static Fact load_lane(Fact vector, Number offset, const IrType *type)
{
    int64_t bytes;
    bool is_known = vector.lanes && type->kind == TYPE_INT && type->size && number_constant(offset, &bytes) &&
                    bytes / type->size < MAX_LANES;
    Fact lane = fact_derive(is_known ? vector.lanes[bytes / type->size] : number_unknown(), vector, vector);
    lane.unset = vector.unset;
    return lane;
}

// An integer that the host put at a fixed place is as good as an argument.
static bool is_setting(const Walker *walker, Fact address, const IrType *type)
{
    const Region *region = address.region;
    return walker->concrete && region && !region->var && region->space != SPACE_LOCAL &&
           !walker->params[region->id].may_write && !region->is_shared && !address.number.sum &&
           type->kind == TYPE_INT;
}

Fact walker_load(const Walker *walker, Fact address, const IrType *type)
{
    const Region *region = address.region;
    Number source = fact_source(address);
    if (!region)
        return fact_unknown(ORIGIN_LOST, source);
    if (region->var && region->space == SPACE_PRIVATE)
        return fact_unknown(ORIGIN_LOST, region->stored);
    source = number_add(source, number_of((int64_t)region->id << 32));
    if (is_setting(walker, address, type))
        return (Fact){
            number_of(walker->concrete->setting(walker->concrete, source.constant, type_interval(type)))};
    // The entries of a table are no input.
    if (region->var && region->space != SPACE_LOCAL)
        return fact_unknown(ORIGIN_LOST, source);
    Origin origin = variables_in(source) & ITEM_VARIABLES ? ORIGIN_OWN_DATA : ORIGIN_SHARED_DATA;
    return fact_unknown(MAX(origin, address.origin), source);
}

// What is at the place, with no access recorded.
static Fact peek(const Walker *walker, Lvalue place, const IrNode *node)
{
    const Fact *variable = place.var ? walker_variable(walker, place.var) : NULL;
    if (variable)
        return place.is_part ? load_lane(*variable, place.address.number, node->type) : *variable;
    Fact fact = walker_load(walker, place.address, node->type);
    Region *region = place.address.region && !place.address.region->var ? place.address.region : NULL;
    if (node->type->kind == TYPE_POINTER && place.field) {
        fact.holder = region ? region : place.address.holder;
        fact.field = place.field;
    }
    // A copy of a struct holds the same pointers.
    if (node->type->kind == TYPE_RECORD)
        fact.holder = region ? region : place.address.holder;
    return fact;
}

static void touch(Walker *walker, Lvalue place, const IrNode *node, Access access)
{
    if (place.var)
        return;
    bool is_member = node->kind == IR_MEMBER;
    bool is_swizzle =
        is_member && node->type->kind == TYPE_VECTOR && node->children[0]->type->kind == TYPE_VECTOR;
    access.is_partial = is_swizzle || (is_member && node->field->is_bit_field);
    access.size = number_of(access.is_partial ? 1 : node->type->size);
    if ((node->kind == IR_INDEX || node->kind == IR_DEREF) && node->children[0]->type->kind == TYPE_POINTER)
        access.alignment = node->type->alignment;
    access.node = node;
    walker_access(walker, place.address, access);
}

static Fact address_of(Walker *walker, const IrNode *node)
{
    Lvalue place = walk_place(walker, node);
    if (!place.var)
        return place.address;
    fact_escape(peek(walker, place, node));
    walker->frame->is_lost[place.var->slot] = true;
    return fact_lost();
}

// A variable of the program that cannot change.
static Fact constant_of(Walker *walker, const IrVar *var)
{
    bool is_constant =
        var->type->kind == TYPE_INT && (var->type->is_const || var->type->space == SPACE_CONSTANT);
    if (!is_constant || !var->initializer || doubt_of_name(&walker->compilation->doubts, var->name) ||
        walker->depth > MAX_CALL_DEPTH)
        return fact_lost();
    walker->depth++;
    Fact fact = walk_value(walker, var->initializer);
    walker->depth--;
    return fact;
}

static Fact load(Walker *walker, const IrNode *node)
{
    if (node->type->kind == TYPE_ARRAY)
        return address_of(walker, node);
    if (node->kind == IR_VAR && node->var->storage > STORAGE_AUTOMATIC)
        return constant_of(walker, node->var);
    Lvalue place = walk_place(walker, node);
    touch(walker, place, node, (Access){.reads = true});
    return peek(walker, place, node);
}

void walk_store(Walker *walker, const IrVar *var, Fact fact)
{
    Fact *variable = walker_variable(walker, var);
    if (variable)
        *variable = fact_convert(fact, var->type);
    else
        fact_escape(fact);
}

static void store(Walker *walker, Lvalue place, Fact fact, const IrNode *node)
{
    Fact *variable = place.var ? walker_variable(walker, place.var) : NULL;
    if (!variable) {
        fact_escape(fact);
        if (place.address.region)
            place.address.region->stored = sources_merge(place.address.region->stored, fact_source(fact));
        return;
    }
    // The next pass of `p = p->next` follows the pointer that this one loads.
    if (walker->frame->loops && fact.holder && fact.holder == variable->region)
        walker_follow(walker, fact, node);
    walk_store(walker, place.var, place.is_part ? fact_derive(number_unknown(), fact, *variable) : fact);
}

static const Number *combine_lanes(Walker *walker, IrOp op, Fact a, Fact b, const IrType *type)
{
    if (type->kind != TYPE_VECTOR || op >= OP_EQ || (!a.lanes && !b.lanes) || type->target->size < 4)
        return NULL;
    Number *lanes = ARENA_ARRAY(walker->arena, Number, MAX_LANES);
    for (int i = 0; i < MAX_LANES; i++)
        lanes[i] = integer_apply(walker, op, a.lanes ? a.lanes[i] : a.number, b.lanes ? b.lanes[i] : b.number,
                                 type->target);
    return lanes;
}

static Fact compare_pointers(Walker *walker, IrOp op, Fact a, Fact b)
{
    if (op < OP_EQ)
        return fact_derive(number_unknown(), fact_forget(a), b);
    if (a.region == b.region)
        return fact_derive(number_apply(op, a.number, b.number), a, b);
    if (op > OP_NE || !(a.region ? !b.region && number_is(b.number, 0) : number_is(a.number, 0)))
        return fact_derive(number_unknown(), fact_forget(a), b);
    Number is_set = fact_truth(walker, a.region ? a : b);
    return (Fact){op == OP_NE ? is_set : number_not(is_set)};
}

// The type that C computes in, for two operands.
static const IrType *common_type(IrOp op, const IrType *a, const IrType *b)
{
    a = a->kind == TYPE_BOOL || (a->kind == TYPE_INT && a->size < 4) ? &int_type : a;
    b = b->kind == TYPE_BOOL || (b->kind == TYPE_INT && b->size < 4) ? &int_type : b;
    if (a->kind != TYPE_INT || op == OP_SHL || op == OP_SHR)
        return a;
    return b->kind != TYPE_INT || b->size > a->size || (b->size == a->size && !b->is_signed) ? b : a;
}

static Fact combine(Walker *walker, IrOp op, Fact a, const IrType *a_type, Fact b, const IrType *b_type)
{
    if (is_address(a_type) && (is_address(b_type) || op >= OP_EQ))
        return compare_pointers(walker, op, a, b);
    if (is_address(b_type))
        return op >= OP_EQ ? compare_pointers(walker, op, a, b) : moved(b, a, stride_of(b_type));
    if (is_address(a_type)) {
        b.number = op == OP_SUB ? number_sub(number_of(0), b.number) : b.number;
        return moved(a, b, stride_of(a_type));
    }
    const IrType *type = common_type(op, a_type, b_type);
    Fact fact = fact_derive(integer_apply(walker, op, a.number, b.number, type), a, b);
    fact.lanes = combine_lanes(walker, op, a, b, type);
    return fact;
}

// Adds a constant at a place that nothing but the work-item's data decides.
static bool is_count(IrOp op, Fact address, Fact value)
{
    return (op == OP_ADD || op == OP_SUB) && !fact_source(value).sum && address.origin == ORIGIN_OWN_DATA &&
           number_is_unknown(address.number) && !address.has_id;
}

static Fact assign(Walker *walker, const IrNode *node, IrOp op, Fact value, const IrType *value_type)
{
    const IrNode *target = node->children[0];
    Lvalue place = walk_place(walker, target);
    Fact old = peek(walker, place, target);
    Access access = {op != OP_NONE, true, .kind = is_count(op, place.address, value) ? ACCESS_COUNT : 0};
    if (op != OP_NONE) {
        walker_use(walker, old, target);
        walker_use(walker, value, node);
        value = combine(walker, op, old, target->type, value, value_type);
    }
    Region *region = place.address.region;
    if (region && region->accesses.count && !walker->is_dry_run && node->kind == IR_ASSIGN)
        region->accesses.items[region->accesses.count - 1].is_moved |=
            region->accesses.items[region->accesses.count - 1].node == node->children[1];
    if (region && region->space == SPACE_GLOBAL)
        walker_use(walker, value, ir_child(node, 1));
    access.stored = fact_source(value);
    touch(walker, place, target, access);
    store(walker, place, value, target);
    return node->kind == IR_UNARY && node->op >= OP_POST_INCREMENT ? old : value;
}

Fact walk_condition(Walker *walker, const IrNode *node)
{
    Fact fact = walk_value(walker, node);
    walker_use(walker, fact, node);
    return (Fact){fact_truth(walker, fact), .origin = fact.origin};
}

static Fact short_circuit(Walker *walker, const IrNode *node)
{
    Fact left = walk_condition(walker, node->children[0]);
    Number goes_on = node->op == OP_AND ? left.number : number_not(left.number);
    if (number_is(goes_on, 0))
        return left;
    const Guard *outer = walker->guard;
    walker_assume(walker, goes_on, node->children[0]->span);
    Fact right = walk_condition(walker, node->children[1]);
    walker->guard = outer;
    return fact_derive(number_apply(node->op, left.number, right.number), left, right);
}

static Fact binary(Walker *walker, const IrNode *node)
{
    const IrNode *left = node->children[0], *right = node->children[1];
    if ((node->op == OP_AND || node->op == OP_OR) && node->type->kind != TYPE_VECTOR)
        return short_circuit(walker, node);
    Fact a = walk_value(walker, left), b = walk_value(walker, right);
    if (node->op == OP_COMMA)
        return b;
    walker_use(walker, a, left);
    walker_use(walker, b, right);
    Fact fact = combine(walker, node->op, a, left->type, b, right->type);
    // So that `x < n & a[x] > 0` still says something of x.
    if (node->op >= OP_EQ && node->type->kind == TYPE_INT && number_is_unknown(fact.number))
        fact.number = fact_truth(walker, fact);
    return fact;
}

static Fact unary(Walker *walker, const IrNode *node)
{
    const IrNode *operand = node->children[0];
    if (node->op >= OP_PRE_INCREMENT) {
        bool adds = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT;
        return assign(walker, node, adds ? OP_ADD : OP_SUB, (Fact){number_of(1)}, &int_type);
    }
    if (node->op == OP_NOT && node->type->kind != TYPE_VECTOR) {
        Fact truth = walk_condition(walker, operand);
        return fact_derive(number_not(truth.number), truth, truth);
    }
    Fact fact = walk_value(walker, operand);
    Number number = node->op == OP_NEGATE || node->op == OP_COMPLEMENT
                        ? number_sub(number_of(-(node->op == OP_COMPLEMENT)), fact.number)
                        : number_unknown();
    return fact_derive(number, fact, fact);
}

static Fact initializer(Walker *walker, const IrNode *node)
{
    Fact whole = fact_unknown(ORIGIN_FORMULA, number_of(0));
    bool has_lanes = node->type->kind == TYPE_VECTOR && node->count == node->type->count &&
                     node->count <= MAX_LANES && node->type->target->kind == TYPE_INT;
    Number lanes[MAX_LANES] = {whole.number, whole.number, whole.number, whole.number};
    for (uint32_t i = 0; i < node->count; i++) {
        Fact part = node->children[i] ? walk_value(walker, node->children[i]) : whole;
        fact_escape(part);
        whole = fact_derive(number_unknown(), part, whole);
        if (has_lanes)
            lanes[i] = fact_convert(part, node->type->target).number;
    }
    whole.lanes = has_lanes ? arena_copy(walker->arena, lanes, sizeof lanes) : NULL;
    return whole;
}

static Fact cast(Walker *walker, const IrNode *node)
{
    Fact fact = walk_value(walker, node->children[0]);
    if (fact.region && node->type->kind == TYPE_POINTER)
        fact.region->is_recast = true;
    return fact_convert(fact, node->type);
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
        return fact_lost();
    if (is_in_doubt(walker, node))
        return walk_unknown(walker, node);
    Fact fact = fact_lost();
    switch (node->kind) {
    case IR_INT:
        return (Fact){number_of(node->integer)};
    case IR_FLOAT:
        return fact_unknown(ORIGIN_FORMULA,
                            number_of(fabs(node->real) < INT32_MAX ? (int64_t)node->real : 0));
    case IR_STRING:
        return fact;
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
        return assign(walker, node, node->op, walk_value(walker, node->children[1]), node->children[1]->type);
    case IR_CONDITIONAL:
        walk_branches(walker, walk_condition(walker, node->children[0]), node->children[0]->span,
                      node->children + 1, &fact);
        return fact;
    case IR_CAST:
        return cast(walker, node);
    case IR_CALL:
        return walk_call(walker, node);
    case IR_INIT:
        return initializer(walker, node);
    default:
        return walk_unknown(walker, node);
    }
}
