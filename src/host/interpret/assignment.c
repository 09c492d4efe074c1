// Assignments, which also name what they store.
#include "host/interpret/assignment.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/call.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/interpret/lvalue.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/memory/texts.h"

void name_value(Machine *m, Value value, const char *name)
{
    if (value.kind == VALUE_HANDLE && (!value.object->name || references_of(m, value.object)->needs_name)) {
        value.object->name = name;
        references_of(m, value.object)->needs_name = false;
    } else if (value.kind == VALUE_POINTER && !value.block->name && value.block->kind != BLOCK_LITERAL) {
        value.block->name = name;
    } else if (value.kind == VALUE_INT && number_atom(value.number) && !number_atom(value.number)->name) {
        ((Atom *)number_atom(value.number))->name = name;
    }
}

static void assign(Machine *m, const IrNode *node, Value slot, Value value)
{
    const IrNode *target = node->children[0];
    // The one member of a wrapper goes by the name of the variable that the wrapper is, or is in.
    const IrType *owner = target->kind == IR_MEMBER ? target->children[0]->type->target : NULL;
    bool is_wrapper = owner && owner->field_count == 1 && slot.kind == VALUE_POINTER && slot.block->var;
    if (lvalue_name(target))
        name_value(m, value, is_wrapper ? slot.block->name : lvalue_name(target));
    // `wrapper() = handle` releases nothing, so the old reference is now the program's own affair.
    if (slot.kind == VALUE_POINTER && slot.is_wrapped)
        invalidate(m, peek(slot), MAY_KEEP);
    if (target->type->size != 1 || !store_character(m, slot, value, node))
        store(m, slot, target->type, value, node);
}

// In a constructor, the first assignment to a reference member binds it.
static bool bind_member(Machine *m, const IrNode *node)
{
    const IrNode *target = node->children[0];
    if (m->frame->function->kind != FUNCTION_CONSTRUCTOR || target->kind != IR_MEMBER ||
        target->field->type->kind != TYPE_REFERENCE)
        return false;
    Value slot = locate_field(m, target);
    if (cell_at(slot))
        return false;
    initialize(m, slot, target->field->type, node->children[1]);
    return true;
}

// A class with a destructor and plain members is assigned by a copy, after which the temporary is destroyed.
static bool copies_temporary(const Machine *m, const IrNode *source)
{
    const IrType *type = source->type;
    bool is_plain = type->destructor && m->frame->function->kind != FUNCTION_CONSTRUCTOR;
    for (uint32_t i = 0; is_plain && i < type->field_count; i++)
        is_plain = ir_element(type->fields[i].type)->kind != TYPE_RECORD;
    return is_plain && source->kind == IR_CONSTRUCT && source->function;
}

// An implicit operator=, or a member's initializer.
static void assign_record(Machine *m, Value slot, const IrNode *assignment)
{
    const IrNode *target = assignment->children[0], *source = assignment->children[1];
    if (!copies_temporary(m, source)) {
        // The members' operators may release what they held.
        if (has_managing_member(target->type))
            invalidate(m, slot, MAY_KEEP);
        initialize(m, slot, target->type, source);
        return;
    }
    Value made = locate(m, source);
    assign_value(m, slot, target->type, made, assignment);
    call_method(m, source->type->destructor, made, source);
}

Value evaluate_assignment(Machine *m, const IrNode *node)
{
    const IrNode *target = node->children[0], *source = node->children[1];
    if (bind_member(m, node))
        return unknown_value();
    if (!is_scalar(target->type)) {
        Value slot = locate(m, target);
        assign_record(m, slot, node);
        return load(m, slot, target->type, NULL);
    }
    Value value = evaluate(m, source), slot = locate(m, target);
    if (node->op != OP_NONE)
        value = convert(m, apply_binary(m, node, node->op, load(m, slot, target->type, target), value),
                        target->type);
    // A flag that is set under a lock may itself be one.
    m->threads.current->is_ordered |=
        m->threads.current->locks && node->op == OP_NONE && ir_without_casts(source)->kind == IR_INT;
    if (!value.origin)
        value.origin = node;
    if (is_running(m))
        assign(m, node, slot, value);
    return value;
}

Value evaluate_increment(Machine *m, const IrNode *node)
{
    const IrNode *target = node->children[0];
    Value slot = locate(m, target), before = load(m, slot, target->type, target);
    IrOp op = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT ? OP_ADD : OP_SUB;
    Value after = apply_binary(m, node, op, before, value_of_int(1));
    // A thread runs to its end, and so would leave no job for the next.
    if (m->threads.depth && m->threads.current->locks && after.kind == VALUE_INT && after.number.sum)
        after = fresh_value(m, target->type);
    after.origin = node;
    assign(m, node, slot, after);
    return node->op >= OP_POST_INCREMENT ? before : after;
}
