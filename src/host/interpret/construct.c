// Constructors, written or implied, and those that a library calls for the user.
#include "host/interpret/construct.h"

#include "host/interpret/call.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/interpret/unfollowed.h"
#include "host/library/std_strings.h"
#include "host/memory/memory.h"

// Wrappers and containers begin empty. Of other members we know nothing: they may have initializers.
static void construct_implicitly(Machine *m, Value object, const IrType *type, const IrNode *at)
{
    const IrType *element = ir_element(type);
    bool is_empty = element->kind == TYPE_RECORD && element->is_library;
    fill_memory(m, object, size_of(type), is_empty ? FILL_ZERO : FILL_UNKNOWN, at);
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].type->kind == TYPE_RECORD && type->fields[i].type->handle)
            store(m, pointer_at(object, type->fields[i].offset), type->fields[i].type, value_of_int(0), at);
}

// The first constructor to run is that of the whole object, and not of a base or a member.
static void note_class(Value object, const IrFunction *constructor)
{
    if (number_is(object.number, 0) && !object.block->contents->constructor)
        object.block->contents->constructor = constructor;
}

void construct(Machine *m, Value object, const IrNode *node)
{
    const IrFunction *constructor = node->function;
    if (object.kind != VALUE_POINTER)
        object = temporary(m, node->type);
    if (!constructor && node->count == 1) {
        assign_value(m, object, node->type, evaluate(m, node->children[0]), node);
    } else if (!constructor || node->type->kind == TYPE_ARRAY) {
        construct_implicitly(m, object, node->type, node);
    } else {
        if (!constructor->is_library)
            fill_memory(m, object, number_of((int64_t)node->type->size), FILL_UNKNOWN, node);
        note_class(object, constructor);
        Invocation call = invocation(m, node, constructor, &object);
        invoke(m, &call);
    }
}

void construct_from(Machine *m, Value object, const IrType *type, const Invocation *forwarder, uint32_t first)
{
    uint32_t count = forwarder->count - first + 1;
    const IrFunction *constructor = linker_constructor(
        m->world->linker, type, count, argument_type(forwarder, first), m->frame->function->unit);
    fill_memory(m, object, size_of(type), FILL_UNKNOWN, NULL);
    if (!constructor || object.kind != VALUE_POINTER) {
        lose_arguments(m, forwarder, first, SIGHT_MAY_KEEP);
        return;
    }
    Invocation call = {forwarder->node, constructor, count, ARENA_ARRAY(&m->arena, Passed, count),
                       ARENA_ARRAY(&m->arena, const IrNode *, count)};
    call.arguments[0].value = object;
    for (uint32_t i = 1; i < count; i++) {
        const IrType *wanted = constructor->vars[i]->type, *given = argument_type(forwarder, first + i - 1);
        call.arguments[i] = forwarder->arguments[first + i - 1];
        call.written[i] = forwarder->written[first + i - 1];
        const IrType *class = wanted->kind == TYPE_REFERENCE ? wanted->target : wanted;
        if (is_string_class(class)) {
            call.arguments[i].value = temporary(m, class);
            set_string(m, call.arguments[i].value, text_of_argument(m, forwarder, first + i - 1));
        } else if (wanted->kind != TYPE_REFERENCE) {
            call.arguments[i].value = load(m, call.arguments[i].value, given, NULL);
        }
    }
    note_class(object, constructor);
    invoke(m, &call);
}
