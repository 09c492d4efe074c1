// std::array, std::vector, and the containers that we keep as a vector. Its size is that of its block.
#include "host/library/std_containers.h"

#include "host/interpret/construct.h"
#include "host/interpret/initialize.h"
#include "host/interpret/symbols.h"
#include "host/interpret/unfollowed.h"
#include "host/library/std_strings.h"
#include "host/library/threads.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

enum { MAX_REPEATED = 8, MOST_INSERTED = 32 };

static bool is_sequence(const IrType *type)
{
    return is_class(type, "std::vector") || is_class(type, "std::deque") || is_class(type, "std::list") ||
           is_class(type, "std::set") || is_class(type, "std::unordered_set");
}

// Storage with room enough is used again, so pointers into it stay good, though we no longer know its size.
static void retire_storage(Machine *m, Value old, Number needed, const IrNode *at)
{
    const struct Contents *contents = old.block->contents;
    if (number_exceeds(needed, old.block->size) && !contents->has_spare_room && !contents->may_have_moved) {
        deallocate(m, old, at);
        return;
    }
    fill_memory(m, old, old.block->size, FILL_UNKNOWN, at);
    old.block->size = number_unknown();
}

HostBlock *give_storage(Machine *m, Value object, Number size, Fill fill, const char *allocator,
                        const IrNode *at)
{
    Value old = peek(object);
    HostBlock *block = allocate(m, size, fill, allocator, at);
    block->contents->owner = value_block(object);
    if (old.kind == VALUE_POINTER && old.block->contents->owner == object.block) {
        block->name = old.block->name;
        retire_storage(m, old, size, at);
    }
    store(m, object, pointer_type(m), pointer_to(block, NULL), NULL);
    return block;
}

// A vector with an allocator of its own may be aligned to anything.
static HostBlock *new_vector(Machine *m, Value vector, const IrType *type, Number count, Fill fill,
                             const IrNode *at)
{
    HostBlock *block =
        give_storage(m, vector, number_mul(count, size_of(element_of(type))), fill, "std::vector", at);
    block->type = element_of(type);
    if (!is_std_vector(type) || (type->argument_count > 1 && !is_class(type->arguments[1], "std::allocator")))
        block->alignment = 0;
    else if (block->type)
        block->alignment = MAX(block->alignment, block->type->alignment);
    return block;
}

// Code that may run any number of times leaves the size unknown.
static bool is_uncertain(const Machine *m, const HostBlock *block)
{
    return is_weak(m, block) || block->contents->serial < m->loops.widened_since;
}

Value elements_of(Machine *m, Value container, const IrType *type, Number *count)
{
    const IrType *element = type->kind == TYPE_ARRAY ? type->target : element_of(type);
    bool is_vector = is_sequence(type) || is_class(type, "std::initializer_list");
    if (!element || !element->size || container.kind != VALUE_POINTER ||
        !(is_vector || type->kind == TYPE_ARRAY || is_class(type, "std::array"))) {
        invalidate(m, container, MAY_DO_ANYTHING);
        *count = fresh_number(m);
        return unknown_value();
    }
    if (!is_vector) {
        *count = type->size ? number_of((int64_t)(type->size / element->size)) : fresh_number(m);
        container.pointee = element;
        return container;
    }
    Value data = load(m, container, pointer_type(m), NULL);
    if (value_is_null(data) && is_sequence(type) && !is_uncertain(m, container.block)) {
        data = pointer_to(
            new_vector(m, container, type, number_of(0), FILL_UNKNOWN, m->frame->function->body), NULL);
        data.block->made = container.block->made;
        data.block->name = container.block->type == type ? container.block->name : NULL;
    } else if (data.kind != VALUE_POINTER) {
        data = pointer_to(block_new(m, BLOCK_UNKNOWN, value_is_null(data) ? number_of(0) : number_unknown(),
                                    element, FILL_UNKNOWN),
                          NULL);
        store(m, container, pointer_type(m), data, NULL);
    }
    if (number_is_unknown(data.block->size))
        data.block->size = number_mul(fresh_at_least(m, 0), size_of(element));
    data.block->type = element;
    *count = number_div(data.block->size, size_of(element));
    return pointer_to(data.block, element);
}

static Value element_at(Value data, Number index)
{
    return data.kind == VALUE_POINTER ? pointer_plus(data, number_mul(index, size_of(data.pointee))) : data;
}

static bool is_given(const Invocation *call, uint32_t index)
{
    return index < call->count && !call->written[index]->is_default;
}

static void fill_vector(Machine *m, const Invocation *call, HostBlock *block, Number count)
{
    const IrType *element = block->type;
    bool has_value = is_given(call, 2) && element && !is_class(argument_type(call, 2), "std::allocator");
    Value value = has_value ? argument(m, call, 2) : value_of_int(0);
    bool is_zero = value_is_null(value) && element && is_scalar(element);
    block->contents->fill = is_zero ? FILL_ZERO : FILL_UNKNOWN;
    if (has_value && !is_zero && !count.sum && count.constant <= MAX_REPEATED)
        for (int64_t i = 0; i < count.constant; i++)
            assign_unseen_copy(m, element_at(pointer_to(block, element), number_of(i)), element, value,
                               call->node);
    else
        invalidate(m, value, MAY_KEEP);
}

static HostBlock *copy_elements(Machine *m, const Invocation *call, Value from, Number count)
{
    const IrType *type = object_type(call);
    const Text *text = text_at(m, from);
    HostBlock *block = new_vector(m, passed(call, 0), type, count, FILL_UNKNOWN, call->node);
    if (holds_file(text))
        put_text(m, pointer_to(block, NULL), text, NULL);
    else if (from.kind == VALUE_POINTER && from.pointee && block->type &&
             from.pointee->name == block->type->name)
        copy_objects(m, pointer_to(block, block->type), from, block->size, call->node);
    else
        touch(m, from, number_unknown(), false, call->node);
    return block;
}

// The constructors, `assign` and `operator=`.
static Value make_vector(Machine *m, const Invocation *call)
{
    const IrType *type = object_type(call), *first = argument_type(call, 1);
    Number count;
    if (!is_given(call, 1) || is_class(first, "std::allocator")) {
        new_vector(m, passed(call, 0), type, number_of(0), FILL_ZERO, call->node);
    } else if (first->kind == TYPE_INT) {
        count = number_argument(m, call, 1);
        fill_vector(m, call, new_vector(m, passed(call, 0), type, count, FILL_UNKNOWN, call->node), count);
    } else if (is_sequence(first)) {
        assign_value(m, passed(call, 0), type, passed(call, 1), call->node);
    } else if (is_class(first, "std::initializer_list") ||
               (first->kind == TYPE_ARRAY && !is_given(call, 2))) {
        Value from = elements_of(m, as_pointer(passed(call, 1)), first, &count);
        copy_elements(m, call, from, count);
    } else {
        Value begin = argument(m, call, 1), end = argument(m, call, 2);
        bool is_range = begin.kind == VALUE_POINTER && end.kind == VALUE_POINTER &&
                        begin.block == end.block && begin.pointee;
        count = is_range ? number_div(number_sub(end.number, begin.number), size_of(begin.pointee))
                         : fresh_number(m);
        const Text *content = is_range ? NULL : text_of_argument(m, call, 1);
        HostBlock *block =
            copy_elements(m, call, content ? text_value(m, content, BLOCK_UNKNOWN) : begin, count);
        block->is_unterminated = holds_file(content) && is_class(first, "std::istreambuf_iterator");
    }
    return passed(call, 0);
}

// Returns the place of one more element.
static Value grow(Machine *m, const Invocation *call, Value data, Number count)
{
    const IrType *element = data.pointee;
    if (data.block->is_watched && is_std_vector(object_type(call)) && !data.block->contents->has_spare_room &&
        is_scalar(element) && !element->handle && !is_weak(m, data.block))
        data.block = new_vector(m, passed(call, 0), object_type(call), number_add(count, number_of(1)),
                                FILL_UNKNOWN, call->node);
    if (is_uncertain(m, data.block))
        count = fresh_at_least(m, 0);
    Number grown = is_weak(m, data.block) ? fresh_at_least(m, 0) : number_add(count, number_of(1));
    data.block->size = number_mul(grown, size_of(element));
    data.block->contents->has_spare_room = true;
    return element_at(data, count);
}

static Value append(Machine *m, const Invocation *call, Value data, Number count)
{
    Value slot = grow(m, call, data, count);
    if (is_thread_class(data.pointee) && call->count > 1 && !is_thread_class(argument_type(call, 1)))
        start_thread(m, call, 1);
    else
        construct_from(m, slot, data.pointee, call, 1);
    return slot;
}

static void resize(Machine *m, const Invocation *call, Value data, Number count)
{
    Number wanted = call->count > 1 ? number_argument(m, call, 1) : number_of(0);
    if (is_uncertain(m, data.block) && !number_equal(wanted, count)) {
        invalidate(m, passed(call, 0), MAY_DO_ANYTHING);
    } else if (number_is(count, 0)) {
        fill_vector(m, call,
                    new_vector(m, passed(call, 0), object_type(call), wanted, FILL_UNKNOWN, call->node),
                    wanted);
    } else if (number_is(wanted, 0)) {
        fill_memory(m, data, data.block->size, FILL_UNKNOWN, call->node);
        data.block->size = number_of(0);
        data.block->contents->has_spare_room = true;
    } else if (number_exceeds(wanted, count) && data.block->is_watched &&
               !data.block->contents->has_spare_room) {
        new_vector(m, passed(call, 0), object_type(call), wanted, FILL_UNKNOWN, call->node);
    } else {
        data.block->size = number_mul(wanted, size_of(data.pointee));
        data.block->contents->has_spare_room = true;
        data.block->is_unterminated = false;
        put_patch(m, data.block, (Extent){0, INT64_MAX}, FILL_UNKNOWN);
    }
}

static bool is_any(const Invocation *call, const char *first, const char *second, const char *third)
{
    return is_named(call, first) || is_named(call, second) || is_named(call, third);
}

// What a vector shares with a std::array, and with the free functions std::begin, std::end and std::size.
static Value run_sequence(Machine *m, const Invocation *call)
{
    Number count;
    Value data = elements_of(m, passed(call, 0), object_type(call), &count);
    if (data.kind != VALUE_POINTER)
        return call_unknown_library(m, call);
    if (is_any(call, "data", "begin", "cbegin") || is_named(call, "front"))
        return data;
    if (is_named(call, "end") || is_named(call, "cend") || is_named(call, "back"))
        return element_at(data, number_sub(count, number_of(is_named(call, "back"))));
    if (is_named(call, "operator[]") || is_named(call, "at"))
        return element_at(data, number_argument(m, call, 1));
    if (is_named(call, "size"))
        return value_of_number(count);
    if (is_named(call, "empty"))
        return value_of_number(number_not(count));
    if (is_named(call, "push_back") || is_named(call, "emplace_back"))
        return append(m, call, data, count);
    if (is_named(call, "resize") || is_named(call, "clear"))
        resize(m, call, data, count);
    else if (is_named(call, "reserve"))
        data.block->is_reserved = data.block->contents->has_spare_room = true;
    else
        return call_unknown_library(m, call);
    return fresh_result(m, call);
}

static Value run_vector(Machine *m, const Invocation *call)
{
    if (call->callee->kind == FUNCTION_CONSTRUCTOR || is_named(call, "assign") || is_named(call, "operator="))
        return make_vector(m, call);
    return run_sequence(m, call);
}

// We keep a set as the sequence of what went into it, which serves the one use that matters: build options.
static Value run_set(Machine *m, const Invocation *call)
{
    const IrType *type = object_type(call);
    if (is_any(call, "find", "count", "contains") || is_named(call, "size"))
        return fresh_result(m, call);
    if (!is_named(call, "insert") && !is_named(call, "emplace"))
        return run_vector(m, call);
    Number count, added = number_of(1);
    Value data = elements_of(m, passed(call, 0), type, &count), from = argument(m, call, 1);
    bool is_range = call->count == 3 && is_iterator(argument_type(call, 1));
    if (is_range)
        added = number_div(bytes_between(from, argument(m, call, 2)), size_of(element_of(type)));
    if (data.kind != VALUE_POINTER || added.sum || added.constant > MOST_INSERTED ||
        (!is_range && (call->count != 2 || is_class(argument_type(call, 1), "std::initializer_list"))))
        return call_unknown_library(m, call);
    if (!is_range)
        append(m, call, data, count);
    for (int64_t i = 0; is_range && i < added.constant; i++)
        convert_into(m, grow(m, call, data, number_add(count, number_of(i))), data.pointee,
                     load(m, element_at(from, number_of(i)), data.pointee, NULL), data.pointee, call->node);
    return fresh_result(m, call);
}

const BuiltinRow container_builtins[] = {
    {"std::vector:: std::deque:: std::list::", run_vector},
    {"std::array:: std::initializer_list:: std::begin std::end std::size std::data", run_sequence},
    {"std::set:: std::unordered_set::", run_set},
    {0},
};
