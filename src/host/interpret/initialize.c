// Initializers, and copies of records with the storage that they own.
#include "host/interpret/initialize.h"

#include "host/interpret/construct.h"
#include "host/interpret/expression.h"
#include "host/interpret/lvalue.h"
#include "host/library/std_strings.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"
#include "host/memory/variables.h"

enum { LONGEST_TABLE = 256 };

static void take_owned(Machine *m, Value to, HostBlock *from, Extent extent, const IrNode *at);

static HostBlock *clone_owned(Machine *m, HostBlock *original, const IrNode *at)
{
    HostBlock *copy = allocate(m, original->size, FILL_UNKNOWN, original->allocator, at);
    copy->type = original->type;
    copy_memory(m, pointer_to(copy, NULL), pointer_to(original, NULL), original->size, at);
    for (uint32_t i = 0; number_is_unknown(original->size) && i < original->contents->cells.count; i++)
        put_cell(m, copy, original->contents->cells.items[i], at);
    take_owned(m, pointer_to(copy, NULL), original, WHOLE_BLOCK, at);
    return copy;
}

// The storage of a std::vector or the like moves with a temporary, and is otherwise copied.
static void take_owned(Machine *m, Value to, HostBlock *from, Extent extent, const IrNode *at)
{
    bool moves = from->contents->is_temporary || from->contents->is_moved;
    for (uint32_t i = 0; to.block != from && i < to.block->contents->cells.count; i++) {
        Value *value = &to.block->contents->cells.items[i].value;
        if (!cell_within(&to.block->contents->cells.items[i], extent) || value->kind != VALUE_POINTER ||
            value->block->contents->owner != from)
            continue;
        if (!moves && g_str_has_prefix(value->block->allocator ? value->block->allocator : "", "std::"))
            value->block = clone_owned(m, value->block, at);
        value->block->contents->owner = to.block;
    }
}

void copy_objects(Machine *m, Value to, Value from, Number size, const IrNode *at)
{
    copy_memory(m, to, from, size, at);
    if (to.kind != VALUE_POINTER || from.kind != VALUE_POINTER)
        return;
    take_owned(m, to, from.block, extent_of(to, size), at);
    from.block->contents->is_moved |= from.block->contents->is_temporary;
}

void assign_value(Machine *m, Value slot, const IrType *type, Value value, const IrNode *at)
{
    if (is_scalar(type)) {
        store(m, slot, type, value, at);
        return;
    }
    Number size = size_of(type);
    Value source = as_pointer(value);
    if (slot.kind == VALUE_POINTER && is_string_class(type) && source.kind == VALUE_POINTER) {
        set_string(m, slot, string_text(m, source));
        return;
    }
    copy_objects(m, slot, source, size, at);
}

// The constructor may well retain handles or take them away, and duplicate memory or take it over.
void assign_unseen_copy(Machine *m, Value slot, const IrType *type, Value value, const IrNode *at)
{
    bool has_own_way =
        needs_destructor(type) && value.kind == VALUE_RECORD && !value.block->contents->is_temporary;
    if (has_own_way)
        invalidate(m, value, MAY_KEEP);
    assign_value(m, slot, type, value, at);
    if (!has_own_way || slot.kind != VALUE_POINTER)
        return;
    Extent extent = extent_of(slot, size_of(type));
    for (uint32_t i = 0; i < slot.block->contents->cells.count; i++) {
        Cell *cell = &slot.block->contents->cells.items[i];
        const HostBlock *target = value_block(cell->value);
        if (target && target->kind == BLOCK_HEAP && !target->contents->owner && cell_within(cell, extent))
            cell->value = fresh_value(m, &address_type);
    }
}

bool has_managing_member(const IrType *type)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (needs_destructor(type->fields[i].type))
            return true;
    return false;
}

void copy_implicitly(Machine *m, Value slot, const IrType *type, Value value, const IrNode *at)
{
    (has_managing_member(type) ? assign_unseen_copy : assign_value)(m, slot, type, value, at);
}

void offer_storage(Value object)
{
    const HostBlock *block = value_block(object);
    Extent extent = block ? extent_of(object, size_of(object.pointee)) : WHOLE_BLOCK;
    for (uint32_t i = 0; block && i < block->contents->cells.count; i++) {
        const Cell *cell = &block->contents->cells.items[i];
        HostBlock *owned = value_block(cell->value);
        if (owned && owned->contents->owner == block && cell_within(cell, extent))
            owned->contents->may_have_moved = true;
    }
}

void mark_as_moved(Machine *m, const IrNode *returned)
{
    if (returned->kind == IR_CONSTRUCT && returned->count == 1 &&
        returned->children[0]->type->name == returned->type->name)
        returned = returned->children[0];
    if (returned->kind == IR_VAR && returned->var->storage <= STORAGE_AUTOMATIC &&
        returned->var->type->kind == TYPE_RECORD)
        locate_variable(m, returned->var).block->contents->is_moved = true;
}

// Kernel source as a list of bytes, as xxd writes it.
static const Text *text_of_list(Machine *m, const IrNode *list)
{
    char *bytes = arena_alloc(&m->arena, list->count + 1);
    for (uint32_t i = 0; i < list->count; i++) {
        const IrNode *item = ir_without_casts(list->children[i]);
        if (item && item->kind != IR_INT)
            return NULL;
        bytes[i] = (char)(item ? item->integer : 0);
    }
    return text_of_bytes(&m->arena, bytes, strlen(bytes));
}

static void initialize_list(Machine *m, Value slot, const IrType *type, const IrNode *list)
{
    const IrType *element = type->kind == TYPE_RECORD ? NULL : type->target;
    if (is_class(type, "std::array") && list->count && list->children[0] &&
        list->children[0]->type->kind != TYPE_ARRAY)
        element = element_of(type);
    bool is_long = list->count > LONGEST_TABLE;
    fill_memory(m, slot, size_of(type), is_long ? FILL_UNKNOWN : FILL_ZERO, list);
    if (element && element->kind == TYPE_INT && element->size == 1) {
        put_text(m, slot, text_of_list(m, list), NULL);
        return;
    }
    for (uint32_t i = 0; i < MIN(list->count, LONGEST_TABLE); i++) {
        const IrNode *item = list->children[i];
        if (item && element && element->size)
            initialize(m, pointer_at(slot, i * element->size), element, item);
        else if (item && i < type->field_count && !type->fields[i].is_bit_field)
            initialize(m, pointer_at(slot, type->fields[i].offset), type->fields[i].type, item);
        else if (item && list->count == 1 && type->is_library)
            initialize(m, slot, item->type, item); // std::array's one member
        else if (item) {
            invalidate(m, evaluate(m, item), MAY_KEEP);
            invalidate(m, slot, MAY_CHANGE);
        }
    }
}

// An item of a list is shown as written, without the constructor that converts it.
static void convert_to_class(Machine *m, Value slot, const IrType *type, const IrNode *item)
{
    Value value = evaluate(m, item);
    fill_memory(m, slot, size_of(type), FILL_UNKNOWN, item);
    if (is_string_class(type))
        set_string(m, slot, text_at(m, value));
    else
        invalidate(m, value, MAY_DO_ANYTHING);
}

// Where the compiler has dropped the constructor, it may also have given the class's type to the C call.
static bool needs_conversion(const IrType *class, const IrNode *initializer)
{
    return (!is_scalar(class) && initializer->type->kind != TYPE_RECORD) ||
           (initializer->kind == IR_CALL && initializer->api);
}

void initialize(Machine *m, Value slot, const IrType *type, const IrNode *initializer)
{
    const IrNode *bare = ir_without_casts(initializer);
    if (slot.kind == VALUE_POINTER)
        slot.pointee = type;
    if (type->kind == TYPE_REFERENCE)
        store(m, slot, type, locate(m, initializer), initializer);
    else if (initializer->kind == IR_CONSTRUCT)
        construct(m, slot, initializer);
    else if (initializer->kind == IR_INIT && !is_scalar(type))
        initialize_list(m, slot, type, initializer);
    else if (initializer->kind == IR_INIT)
        store(m, slot, type,
              ir_child(initializer, 0) ? evaluate(m, initializer->children[0]) : value_of_int(0),
              initializer);
    else if (bare->kind == IR_STRING && type->kind == TYPE_ARRAY)
        put_text(m, slot, text_of_literal(m, bare), NULL);
    else if (type->kind == TYPE_RECORD && needs_conversion(type, initializer))
        convert_to_class(m, slot, type, initializer);
    else
        copy_implicitly(m, slot, type, evaluate(m, initializer), initializer);
}
