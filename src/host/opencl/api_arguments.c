// Loads the arrays, strings and structs that a call points to, so that the model reads no memory.
#include "host/opencl/api_arguments.h"

#include "host/interpret/arithmetic.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/memory/texts.h"
#include "host/opencl/api_call.h"

#include <CL/cl.h>

enum { MAX_ITEMS = 128, MAX_MADE_ITEMS = 16 };

// The count, as far as it is known and the block has room for it.
static uint32_t readable_count(Value pointer, Number wanted, uint64_t item_size)
{
    int64_t count, room;
    if (pointer.kind != VALUE_POINTER || !number_constant(wanted, &count) || count < 0)
        return 0;
    if (number_constant(number_sub(pointer.block->size, pointer.number), &room))
        count = MIN(count, MAX(room, 0) / (int64_t)item_size);
    return MIN(count, MAX_ITEMS);
}

static Value item_at(Machine *m, Value pointer, size_t offset, const IrType *type)
{
    Value item = load(m, pointer_at(pointer, offset), type, NULL);
    return type->handle ? as_handle(m, item, type->handle) : item;
}

static void read_array(Machine *m, Argument *argument, Number count, const IrType *type)
{
    argument->item_count = readable_count(argument->value, count, type->size);
    argument->items = ARENA_ARRAY(&m->arena, Value, argument->item_count);
    for (uint32_t i = 0; i < argument->item_count; i++)
        argument->items[i] = item_at(m, argument->value, i * type->size, type);
}

// Queues, samplers and memory objects have keys of 64 bits on any host.
static void read_properties(Machine *m, const ApiFunction *function, Argument *argument)
{
    const IrType *type = api_has_wide_properties(function) ? &word_type : size_type(m);
    uint32_t room = readable_count(argument->value, number_of(MAX_ITEMS), type->size);
    argument->items = ARENA_ARRAY(&m->arena, Value, room);
    for (uint32_t i = 0; i < room; i++) {
        Value item = argument->items[argument->item_count++] =
            item_at(m, argument->value, i * type->size, type);
        if (i % 2 == 0 && (item.kind != VALUE_INT || item.number.sum || value_is_null(item)))
            break;
    }
}

// Each item of cl_image_desc takes a word, and two 32-bit counts lie before its buffer.
static void read_image_description(Machine *m, Argument *argument)
{
    size_t word = pointer_size(m), counts = DESC_BUFFER * word;
    // The levels of a mipmap give origins and sizes another meaning, which the model does not know.
    Value levels = peek(pointer_at(argument->value, counts));
    bool has_levels = levels.kind == VALUE_INT && !value_is_null(levels);
    argument->item_count = argument->value.kind == VALUE_POINTER && !has_levels ? DESC_ITEM_COUNT : 0;
    argument->items = ARENA_ARRAY(&m->arena, Value, argument->item_count);
    for (uint32_t i = 0; i < MIN(argument->item_count, DESC_BUFFER); i++)
        argument->items[i] =
            item_at(m, argument->value, i * word, i == DESC_TYPE ? &status_type : size_type(m));
    // A buffer that we have not seen stored is most likely NULL, and must not become a foreign object.
    size_t buffer = counts + 2 * sizeof(cl_uint);
    Value place = pointer_at(argument->value, buffer);
    if (argument->item_count && (cell_at(place) || fill_at(place.block, place.number.constant) == FILL_ZERO))
        argument->items[DESC_BUFFER] = item_at(m, argument->value, buffer, handle_type(m, HANDLE_MEM));
}

static void read_kernel_argument(Machine *m, Argument *argument)
{
    Value pointer = argument->value;
    if (pointer.kind != VALUE_POINTER)
        return;
    const IrType *type = pointer.pointee;
    const Cell *cell = cell_at(pointer);
    Value item = unknown_value();
    if (type && is_scalar(type) && type->kind != TYPE_FLOAT && type->kind != TYPE_UNKNOWN &&
        (type->size > 1 || !cell))
        item = load(m, pointer, type, NULL);
    else if (cell && (!type || type->kind != TYPE_FLOAT) &&
             (cell->value.kind == VALUE_HANDLE || (!type && cell->value.kind == VALUE_POINTER)))
        item = cell->value;
    // A handle that travels in a `void *` is one all the same.
    if (item.kind == VALUE_POINTER && item.block->contents->object)
        item = value_of_object(item.block->contents->object);
    argument->item_count = 1;
    argument->items = arena_copy(&m->arena, &item, sizeof item);
}

static void read_strings(Machine *m, Argument *argument, Number count)
{
    read_array(m, argument, count, pointer_type(m));
    argument->texts = ARENA_ARRAY(&m->arena, const Text *, argument->item_count);
    for (uint32_t i = 0; i < argument->item_count; i++)
        argument->texts[i] = text_at(m, argument->items[i]);
}

static void expect_handles(Machine *m, Argument *argument, Number count)
{
    int64_t constant;
    if (value_is_null(argument->value))
        return;
    argument->item_count =
        number_constant(count, &constant) && constant >= 0 && constant <= MAX_MADE_ITEMS ? constant : 0;
    argument->items = ARENA_ARRAY(&m->arena, Value, argument->item_count);
}

static void read_items(Machine *m, const Call *call, Argument *argument, const ApiRoleInfo *role)
{
    Number count = role->count ? call_number(call, role->count) : number_of(1);
    switch (role->shape) {
    case SHAPE_HANDLES:
        read_array(m, argument, count, handle_type(m, role->handle));
        if (count.sum && argument->value.kind == VALUE_POINTER)
            invalidate(m, argument->value, MAY_KEEP);
        break;
    case SHAPE_SIZES:
        read_array(m, argument, count, size_type(m));
        break;
    case SHAPE_TRIPLE:
        read_array(m, argument, number_of(3), size_type(m));
        break;
    case SHAPE_BUFFER_REGION:
        read_array(m, argument, number_of(2), size_type(m));
        break;
    case SHAPE_IMAGE_FORMAT:
        read_array(m, argument, number_of(2), &status_type);
        break;
    case SHAPE_PROPERTIES:
        read_properties(m, call->function, argument);
        break;
    case SHAPE_IMAGE_DESC:
        read_image_description(m, argument);
        break;
    case SHAPE_ARG_VALUE:
        read_kernel_argument(m, argument);
        break;
    case SHAPE_STRING:
        argument->texts = arena_copy(&m->arena, &(const Text *){text_at(m, argument->value)}, sizeof(Text *));
        break;
    case SHAPE_STRINGS:
        read_strings(m, argument, count);
        break;
    case SHAPE_HANDLES_OUT:
        expect_handles(m, argument, count);
        break;
    default:
        break;
    }
}

// Neither zeros, nor memory that the program sees as one type here and another there, tell what a buffer
// holds.
static Value as_data(Value pointer)
{
    HostBlock *block = value_block(pointer);
    if (!block)
        return pointer;
    block->is_cleared |= holds_only_zeros(block);
    if (block->contents->is_punned)
        pointer.pointee = NULL;
    return pointer;
}

// A program that gives OpenCL a handle holds it to be one, and not null.
static void take_as_valid(struct HandleReferences *references)
{
    references->is_supposed = false;
    if (number_is(references->presence, 0))
        references->presence = number_of(1);
}

void read_arguments(Machine *m, Call *call, const Passed *passed)
{
    const uint8_t *roles = call->function->roles;
    for (int i = 0; roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[roles[i]];
        Value value =
            role->shape == SHAPE_HANDLE ? as_handle(m, passed[i].value, role->handle) : passed[i].value;
        if (value.kind == VALUE_HANDLE && role->shape == SHAPE_HANDLE)
            take_as_valid(references_of(m, value.object));
        else if (value.kind == VALUE_HANDLE && references_of(m, value.object)->is_supposed)
            value = unknown_value();
        if (roles[i] == ROLE_SRC_HOST || roles[i] == ROLE_DST_HOST || roles[i] == ROLE_HOST_PTR)
            value = as_data(value);
        const IrNode *node = passed[i].node && !passed[i].node->is_default ? passed[i].node : NULL;
        call->arguments[i] = (Argument){value, node, node && node->span.file ? node->span : call->site->span};
    }
    for (int i = 0; roles[i]; i++) {
        // Binaries are read as strings are, which tells what file they come from.
        ApiRoleInfo role = api_roles[roles[i]];
        if (roles[i] == ROLE_BINARIES || (roles[i] == ROLE_DATA && call->function->result == RESULT_PROGRAM))
            role.shape = role.count ? SHAPE_STRINGS : SHAPE_STRING;
        read_items(m, call, &call->arguments[i], &role);
    }
}
