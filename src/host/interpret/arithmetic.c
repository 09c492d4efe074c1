// Operators and casts on numbers, pointers and handles. What no handle can bear is told to the model.
#include "host/interpret/arithmetic.h"

#include "host/interpret/symbols.h"
#include "host/library/registry.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/opencl/status.h"
#include "query/types.h"

Number number_of_value(Machine *m, Value value)
{
    return value.kind == VALUE_INT && !number_is_unknown(value.number) ? value.number : fresh_number(m);
}

// Formulas do not wrap, so a witness must keep them within their types. No witness rests on a guess.
static void suppose_within(Machine *m, Number number, Interval interval)
{
    if (number.sum && number_freedom(number) != FREEDOM_GUESS && !m->weak.before &&
        !interval_within(number_interval(number, NULL), interval))
        path_suppose(m->symbols.path, number, interval);
}

void report_misuse(Machine *m, const IrNode *node, HandleMisuse misuse)
{
    if (!references_of(m, misuse.value.object)->is_supposed)
        emit(m, (Step){STEP_MISUSE, site_at(m, node), .misuse = misuse});
}

static Number presence(Machine *m, Number *known)
{
    if (number_is(*known, 0))
        *known = new_symbol(m, FREEDOM_GUESS, (Interval){0, 1});
    return *known;
}

Value as_condition(Machine *m, Value value)
{
    if (value.kind == VALUE_INT) {
        if (value.status)
            value.status->is_tested_for_success |= value.origin == value.status->call;
        // Helpers give a size of 0 a meaning of its own, which a caller who computes one does not intend.
        if (value.measure && value.number.sum)
            return value_of_int(1);
        return (Value){VALUE_INT, .number = number_of_value(m, value), .status = value.status};
    }
    if (value.kind == VALUE_HANDLE) {
        struct HandleReferences *references = references_of(m, value.object);
        if (value.object->is_foreign)
            return value_of_number(presence(m, &references->presence));
        return (Value){VALUE_INT, .number = number_of(1), .status = references->status};
    }
    // `if (buffer)` does not keep clean-up from a handle that was never set.
    if (value.kind == VALUE_UNSET && has_failed(m))
        return value_of_int(1);
    // An empty vector's data may be null, and a program that tests it knows so.
    if (value.kind == VALUE_POINTER && value.block->contents->owner && number_is(value.block->size, 0)) {
        value.block->kind = BLOCK_UNKNOWN;
        value.block->size = number_unknown();
    }
    if (value.kind == VALUE_POINTER && value.block->kind == BLOCK_UNKNOWN && number_is(value.number, 0))
        return value_of_number(presence(m, &value.block->contents->presence));
    if (value.kind == VALUE_POINTER)
        return (Value){VALUE_INT, .number = number_of(1), .status = value.block->contents->status};
    return value.kind == VALUE_FUNCTION ? value_of_int(1) : fresh_integer(m);
}

Value negate_condition(Machine *m, Value condition)
{
    condition.number = number_of_value(m, value_of_number(number_not(condition.number)));
    return condition;
}

Value as_boolean(Machine *m, Value value)
{
    return negate_condition(m, negate_condition(m, as_condition(m, value)));
}

Value as_handle(Machine *m, Value value, HandleKind kind)
{
    Value handle = {VALUE_HANDLE, .origin = value.origin};
    if (value.kind == VALUE_POINTER && value.block->kind == BLOCK_UNKNOWN) {
        struct Contents *contents = value.block->contents;
        bool is_same = number_is(value.number, 0) && contents->object && contents->object->kind == kind;
        handle.object = is_same ? contents->object
                                : model_foreign(m->model, kind, kernel_under_key(m, value.block, kind));
        if (number_is(value.number, 0))
            contents->object = handle.object;
        references_of(m, handle.object)->is_supposed |= !is_same;
        return handle;
    }
    if (value.kind != VALUE_UNKNOWN && !(value.kind == VALUE_INT && value.number.sum))
        return value;
    handle.object = model_foreign(m->model, kind, NULL);
    references_of(m, handle.object)->is_supposed = true;
    return handle;
}

static bool is_address(const IrType *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_HANDLE || type->kind == TYPE_ARRAY;
}

static Value shift_handle(Value handle, Number bytes)
{
    handle.number = number_add(handle.number, bytes);
    handle.is_shifted = !number_is(handle.number, 0);
    handle.origin = NULL;
    return handle;
}

Value offset_pointer(Machine *m, const IrNode *node, const IrNode *operand, Value pointer, Number count,
                     const IrType *element)
{
    bool is_sized = element && element->size;
    Number bytes = number_mul(count, is_sized ? number_of((int64_t)element->size)
                                     : !element || element->kind == TYPE_VOID ? number_of(1)
                                                                              : number_unknown());
    if (pointer.kind == VALUE_HANDLE) {
        // Only the first step is the mistake.
        bool is_first = !pointer.is_shifted;
        pointer = shift_handle(pointer, bytes);
        pointer.origin = node;
        if (is_first)
            report_misuse(m, node, (HandleMisuse){MISUSE_ARITHMETIC, pointer, operand});
        return pointer;
    }
    pointer = pointer_plus(pointer, number_is_unknown(bytes) ? fresh_number(m) : bytes);
    pointer.origin = NULL;
    return pointer;
}

static Value add_to_address(Machine *m, const IrNode *node, uint32_t side, Value address, Number count)
{
    const IrNode *operand = node->children[side];
    if (is_address(operand->type))
        return offset_pointer(m, node, operand, address, count,
                              operand->type->kind == TYPE_HANDLE ? NULL : operand->type->target);
    // As an integer a handle may only be on its way into a hash: it is misused once it is cast back.
    if (address.kind == VALUE_HANDLE)
        return shift_handle(address, count);
    return offset_pointer(m, node, operand, address, count, NULL);
}

static Value subtract_addresses(Machine *m, const IrNode *node, Value left, Value right)
{
    const IrType *type = node->children[0]->type;
    if (left.kind != VALUE_POINTER || right.kind != VALUE_POINTER || left.block != right.block)
        return fresh_integer(m);
    uint64_t size = is_address(type) && type->target ? MAX(type->target->size, 1) : 1;
    return value_of_number(number_div(number_sub(left.number, right.number), number_of((int64_t)size)));
}

static bool is_reference(Value value)
{
    return value.kind == VALUE_POINTER || value.kind == VALUE_HANDLE || value.kind == VALUE_FUNCTION;
}

static bool is_surely_apart(Value value)
{
    return value.kind == VALUE_POINTER ? value.block->kind != BLOCK_UNKNOWN
                                       : value.kind == VALUE_FUNCTION || value.object->made;
}

static Value compare_references(Machine *m, IrOp op, Value left, Value right)
{
    bool tests_equality = op == OP_EQ || op == OP_NE;
    if (tests_equality && (value_is_null(left) || value_is_null(right))) {
        Value is_null = negate_condition(m, as_condition(m, value_is_null(left) ? right : left));
        return op == OP_EQ ? is_null : negate_condition(m, is_null);
    }
    if (left.kind != right.kind)
        return fresh_integer(m);
    if (left.block == right.block)
        return value_of_number(
            number_of_value(m, value_of_number(number_apply(op, left.number, right.number))));
    bool may_be_same_device = left.kind == VALUE_HANDLE && left.object->kind <= HANDLE_DEVICE;
    if (tests_equality && is_surely_apart(left) && is_surely_apart(right) && !may_be_same_device)
        return value_of_int(op == OP_NE);
    return fresh_integer(m);
}

// The upper half of the 64-bit unsigned numbers is held as negative constants, which no formula reaches.
static bool is_huge(Number number)
{
    return !number.sum && number.constant < 0;
}

static Number compare_numbers(Machine *m, IrOp op, Number a, Number b, const IrType *type)
{
    bool is_unsigned = type->kind == TYPE_INT && !type->is_signed;
    if (is_unsigned && !a.sum && !b.sum)
        return number_apply(op, number_of(a.constant ^ INT64_MIN), number_of(b.constant ^ INT64_MIN));
    if (is_unsigned &&
        (op == OP_LT || op == OP_GE ? number_is(b, 0) : op != OP_EQ && op != OP_NE && number_is(a, 0)))
        return number_of(op == OP_GE || op == OP_LE);
    // `x - low < count` tests both ends of a range, since a negative difference is huge.
    if (is_unsigned && op != OP_EQ && op != OP_NE && a.sum && a.constant < 0 && !b.sum && !is_huge(b))
        return number_of_value(
            m, value_of_number(number_choice(number_less(a, number_of(0)), number_of(op >= OP_GT),
                                             number_apply(op, a, b))));
    bool is_real = type->kind == TYPE_FLOAT && (a.sum || b.sum);
    Number truth =
        is_real || (is_unsigned && (is_huge(a) || is_huge(b))) ? number_unknown() : number_apply(op, a, b);
    if (!number_is_unknown(truth))
        return truth;
    truth = opaque_result(m, (Opaque){op == OP_NE ? OP_EQ : op, a, b}, FREEDOM_GUESS, (Interval){0, 1});
    return op == OP_NE ? number_not(truth) : truth;
}

static const char *missing_constant(Value value)
{
    return value.origin && value.origin->kind == IR_UNKNOWN ? value.origin->label : NULL;
}

Truth are_same_constant(Value a, Value b)
{
    return missing_constant(a) && missing_constant(b) ? missing_constant(a) == missing_constant(b)
                                                      : TRUTH_UNKNOWN;
}

static Value compare(Machine *m, const IrNode *node, IrOp op, Value left, Value right)
{
    Truth are_same = op == OP_EQ || op == OP_NE ? are_same_constant(left, right) : TRUTH_UNKNOWN;
    if (are_same != TRUTH_UNKNOWN)
        return value_of_int((are_same == TRUTH_YES) == (op == OP_EQ));
    if (is_reference(left) || is_reference(right))
        return compare_references(m, op, left, right);
    if (left.kind != VALUE_INT || right.kind != VALUE_INT)
        return fresh_integer(m);
    if ((op == OP_EQ || op == OP_NE) && left.measure && left.number.sum && value_is_null(right))
        return value_of_int(op == OP_NE); // as in as_condition
    note_status_test(left, right);
    note_status_test(right, left);
    return (Value){VALUE_INT,
                   .number = compare_numbers(m, op, left.number, right.number, node->children[0]->type),
                   .status = left.status ? left.status : right.status};
}

static Number apply_to_numbers(Machine *m, IrOp op, Number a, Number b, const IrType *type)
{
    bool divides = op == OP_DIV || op == OP_MOD;
    if (divides && type->kind == TYPE_FLOAT)
        return number_ratio(m->symbols.numbers, a, b);
    if ((divides || op == OP_SHR) && !type->is_signed && (is_huge(a) || is_huge(b)))
        return number_unknown();
    if (op == OP_SHR || (op == OP_BIT_AND && is_huge(b)))
        suppose_within(m, a, interval_from(0));
    return number_apply(op, a, b);
}

// A sum or a product of sizes is still a size in the same unit.
static const IrNode *measure_of(IrOp op, Value left, Value right)
{
    if (op == OP_DIV || op == OP_SHR)
        return right.measure ? NULL : left.measure;
    return left.measure ? left.measure : right.measure;
}

Value apply_binary(Machine *m, const IrNode *node, IrOp op, Value left, Value right)
{
    if (op >= OP_EQ && op <= OP_GE)
        return compare(m, node, op, left, right);
    bool adds = op == OP_ADD || op == OP_SUB;
    if (op == OP_SUB && is_reference(left) && is_reference(right))
        return subtract_addresses(m, node, left, right);
    if (op == OP_SUB && node->kind == IR_BINARY && node->children[1]->type->kind == TYPE_POINTER)
        return fresh_value(m, node->type);
    if (adds && is_reference(left)) {
        Number count = number_of_value(m, right);
        return add_to_address(m, node, 0, left, op == OP_SUB ? number_mul(count, number_of(-1)) : count);
    }
    if (op == OP_ADD && is_reference(right))
        return add_to_address(m, node, 1, right, number_of_value(m, left));
    // Bit tricks on an address usually align it, to a place that we then know nothing of.
    invalidate(m, left.kind == VALUE_POINTER ? left : unknown_value(), MAY_DO_ANYTHING);
    if (left.kind != VALUE_INT || right.kind != VALUE_INT)
        return fresh_value(m, node->type);

    Number number = apply_to_numbers(m, op, left.number, right.number, node->type);
    Value result = value_of_number(number_is_unknown(number) ? fresh_number(m) : number);
    result.measure = measure_of(op, left, right);
    if (op == OP_BIT_OR || op == OP_ADD) {
        result.status = right.status ? right.status : left.status;
        result.origin = result.status ? result.status->call : NULL;
    }
    return convert(m, result, node->type);
}

Value apply_unary(Machine *m, const IrNode *node, Value operand)
{
    if (node->op == OP_NOT)
        return negate_condition(m, as_condition(m, operand));
    Number negative = number_mul(number_of_value(m, operand), number_of(-1));
    if (node->op != OP_NEGATE && node->op != OP_COMPLEMENT)
        return operand;
    return convert(m, value_of_number(number_sub(negative, number_of(node->op == OP_COMPLEMENT))),
                   node->type);
}

// A formula that may well fit is taken to, so that sizes stay sums and products.
static Number fit_to_type(Machine *m, Number number, const IrType *type)
{
    Interval room = type_interval(type), values = number_interval(number, NULL);
    if (interval_within(values, room))
        return number;
    bool surely_wraps = values.high < room.low || values.low > room.high;
    if (type->size >= sizeof(int64_t) && surely_wraps)
        return number.sum ? fresh_at_least(m, 0) : number;
    if (surely_wraps || (type->size < sizeof(int32_t) && number_freedom(number) != FREEDOM_GUESS))
        return number_of_value(m, value_of_number(number_wrap(number, type->size, type->is_signed)));
    suppose_within(m, number, room);
    return number;
}

Value convert(Machine *m, Value value, const IrType *type)
{
    if (type->kind == TYPE_BOOL && value.kind != VALUE_UNSET)
        return as_boolean(m, value);
    if (value.kind == VALUE_INT && type->kind == TYPE_INT && type->size)
        value.number = fit_to_type(m, value.number, type);
    return value;
}

static Value cast_handle(Machine *m, const IrNode *node, Value handle)
{
    const IrNode *operand = node->children[0];
    const IrType *type = node->type;
    const IrNode *sum = handle.origin;
    if (handle.is_shifted && is_address(type) && operand->type->kind == TYPE_INT && sum && sum->count)
        report_misuse(m, sum, (HandleMisuse){MISUSE_ARITHMETIC, handle, sum->children[0]});
    if (type->kind == TYPE_HANDLE && type->handle != handle.object->kind)
        report_misuse(m, node, (HandleMisuse){MISUSE_CAST, handle, operand});
    bool is_data = type->kind == TYPE_POINTER && type->target->kind != TYPE_VOID;
    // An alias that several back ends share may carry a host pointer, if we did not see what went into it.
    if (is_data && handle.object->is_foreign && !handle.is_shifted && is_handle_alias(operand->type))
        return fresh_value(m, type);
    if (is_data)
        handle.pointee = type->target;
    return type->kind == TYPE_INT && (int64_t)type->size < pointer_size(m) ? fresh_value(m, type) : handle;
}

Value apply_cast(Machine *m, const IrNode *node, Value operand)
{
    const IrType *type = node->type, *from = node->children[0]->type;
    if (type->handle || from->handle)
        reach_call(m->world->reach, node);
    if (operand.kind == VALUE_HANDLE && type->kind != TYPE_BOOL)
        return cast_handle(m, node, operand);
    if (type->kind == TYPE_HANDLE)
        return as_handle(m, operand, type->handle);
    if (operand.kind == VALUE_POINTER && type->kind == TYPE_POINTER)
        return seen_as(m, operand, type->target);
    if (operand.kind == VALUE_INT && from->kind == TYPE_FLOAT && type->kind == TYPE_INT)
        operand.number = number_round_ratio(operand.number, false);
    return convert(m, operand, type);
}
