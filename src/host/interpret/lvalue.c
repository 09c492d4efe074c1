// Addresses of variables, fields and elements, and loads from them.
#include "host/interpret/lvalue.h"

#include "host/explore/life.h"
#include "host/interpret/arithmetic.h"
#include "host/interpret/assignment.h"
#include "host/interpret/branch.h"
#include "host/interpret/call.h"
#include "host/interpret/expression.h"
#include "host/memory/memory.h"
#include "host/memory/variables.h"
#include "host/opencl/status.h"
#include "query/types.h"

// The pointer that `node` follows. A handle points to nothing that a program may look at.
static Value followed(Machine *m, Value pointer, const IrNode *node, const IrNode *operand)
{
    if (pointer.kind == VALUE_HANDLE)
        report_misuse(m, node, (HandleMisuse){MISUSE_DEREFERENCE, pointer, operand});
    note_null_access(m, pointer, node);
    if (pointer.kind == VALUE_RECORD)
        pointer.kind = VALUE_POINTER;
    return pointer.kind == VALUE_POINTER ? pointer : unknown_value();
}

static Value with_pointee(Value pointer, const IrType *type)
{
    if (pointer.kind == VALUE_POINTER && type->kind != TYPE_VOID) {
        pointer.pointee = type;
        if (!pointer.block->type && number_is(pointer.number, 0))
            pointer.block->type = type;
    }
    return pointer;
}

// Files that lack different headers lay one class out differently. The layout that the object was made with
// holds for all of them.
static Value field_of(Value record, const IrType *type, const IrField *field)
{
    const IrType *made_as = value_block(record) ? record.block->type : NULL;
    if (!made_as || made_as->name != type->name || made_as->fields == type->fields ||
        made_as->span.file != type->span.file || made_as->argument_count || !number_is(record.number, 0) ||
        (type->size && type->size == made_as->size))
        return pointer_at(record, field->offset);
    const IrField *twin = member_named(made_as, field->name);
    return pointer_at(record, (twin ? twin : field)->offset);
}

Value locate_field(Machine *m, const IrNode *node)
{
    const IrNode *base = node->children[0];
    bool is_arrow =
        base->type->kind == TYPE_POINTER || base->type->kind == TYPE_HANDLE || base->type->kind == TYPE_ARRAY;
    if (!is_arrow)
        return field_of(locate(m, base), base->type, node->field);
    const IrType *type = base->type->target ? base->type->target : base->type;
    Value record = with_pointee(as_subject(m, followed(m, evaluate(m, base), node, base), type), type);
    return field_of(record, type, node->field);
}

// A loop that ends on data that we do not know can take the path past an array's end, where no run goes.
static bool is_past_end(const IrNode *element, Number index)
{
    const IrNode *array = element->children[0];
    if (array->kind != IR_MEMBER || array->type->kind != TYPE_ARRAY || !array->type->count || index.sum ||
        index.constant < (int64_t)array->type->count)
        return false;
    // A last field of one element is the old way to write an array of any length.
    const IrType *record = past_pointer(array->children[0]->type);
    return array->type->count > 1 ||
           (record->field_count && array->field->offset < record->fields[record->field_count - 1].offset);
}

static Value locate_element(Machine *m, const IrNode *node)
{
    Value base = followed(m, evaluate(m, node->children[0]), node, node->children[0]);
    Number index = number_of_value(m, evaluate(m, node->children[1]));
    Number size = size_of(node->type);
    if (is_past_end(node, index))
        return unknown_value();
    if (index.sum && base.kind == VALUE_POINTER)
        index = choose_index(m, node, base, index);
    return pointer_plus(with_pointee(base, node->type), number_mul(index, size));
}

static Value through_reference(Machine *m, Value slot, const IrType *declared)
{
    return declared->kind == TYPE_REFERENCE ? load(m, slot, declared, NULL) : slot;
}

static Value locate_lvalue(Machine *m, const IrNode *node)
{
    switch (node->kind) {
    case IR_VAR:
        return through_reference(m, locate_variable(m, node->var), node->var->type);
    case IR_MEMBER:
        return through_reference(m, locate_field(m, node), node->field->type);
    case IR_INDEX:
        return locate_element(m, node);
    case IR_DEREF:
        return followed(m, evaluate(m, node->children[0]), node, node->children[0]);
    case IR_STRING:
        return locate_literal(m, node);
    default:
        return call_expression(m, node);
    }
}

// A class seen as its base is still the same object.
static bool keeps_object(const IrNode *node)
{
    return node->kind == IR_CAST && node->type->kind == TYPE_RECORD &&
           node->children[0]->type->kind == TYPE_RECORD;
}

Value locate(Machine *m, const IrNode *node)
{
    if (!take_step(m))
        return unknown_value();
    if (keeps_object(node))
        return locate(m, node->children[0]);
    if (is_lvalue(node))
        return with_pointee(locate_lvalue(m, node), node->type);
    Value value = evaluate(m, node);
    if (node->kind == IR_UNKNOWN) // it may be any place, and so is no temporary
        return unknown_value();
    if (!is_scalar(node->type))
        return as_pointer(value);
    Value slot = temporary(m, node->type);
    store(m, slot, node->type, value, node);
    return slot;
}

Value evaluate_address(Machine *m, const IrNode *node)
{
    const IrNode *operand = node->children[0];
    if (operand->kind == IR_FUNCTION)
        return evaluate(m, operand);
    if (operand->kind == IR_DEREF)
        return evaluate(m, operand->children[0]);
    if (operand->kind != IR_INDEX || operand->children[0]->type->kind == TYPE_VECTOR)
        return locate(m, operand);
    // `&p[i]` is `p + i`, and reads nothing.
    Value base = evaluate(m, operand->children[0]), index = evaluate(m, operand->children[1]);
    return with_pointee(
        offset_pointer(m, node, operand->children[0], base, number_of_value(m, index), operand->type),
        operand->type);
}

// A tagged union seems to hold a handle as data only where we have lost track of the tag.
static bool is_other_variant(const IrNode *node)
{
    if (node->kind != IR_MEMBER || node->type->kind != TYPE_POINTER || node->type->target->kind == TYPE_VOID)
        return false;
    return past_pointer(node->children[0]->type)->is_union;
}

static const IrNode measure_of_any_type = {IR_SIZEOF, .type = &word_type,
                                           .measured = &(const IrType){TYPE_UNKNOWN, "", ""}};

Value evaluate_lvalue(Machine *m, const IrNode *node)
{
    if (node->kind == IR_DEREF && node->type->kind == TYPE_FUNCTION)
        return evaluate(m, node->children[0]);
    Value slot = locate_lvalue(m, node), value = load(m, slot, node->type, node);
    if (value.kind == VALUE_HANDLE && is_other_variant(node))
        return fresh_value(m, node->type);
    // A size from a table is that of a type which is chosen as the program runs.
    if (value.kind == VALUE_INT && node->kind == IR_INDEX && value.measure && value.origin == value.measure &&
        value_block(slot) && slot.block->kind == BLOCK_STATIC)
        value.measure = &measure_of_any_type;
    if (!value.origin && lvalue_name(node))
        name_value(m, value, lvalue_name(node));
    return value;
}
