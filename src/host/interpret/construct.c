// Constructors, written or implied, and those that a library calls for the user.
#include "host/interpret/construct.h"

#include "host/interpret/call.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/interpret/unfollowed.h"
#include "host/library/bindings.h"
#include "host/library/std_functions.h"
#include "host/library/std_strings.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"
#include "query/clocks.h"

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
    if (number_is(object.number, 0) && !object.block->contents->class)
        object.block->contents->class = ir_class_of(constructor);
}

// A handle that the constructor leaves out stays unset.
static void forget_members(Machine *m, Value object, const IrNode *node)
{
    const IrType *type = node->type;
    bool is_fresh =
        !object.number.sum && fill_at(object.block, object.number.constant) == FILL_UNSET && !type->is_union;
    fill_memory(m, object, number_of((int64_t)type->size), FILL_UNKNOWN, node);
    for (uint32_t i = 0; is_fresh && type->size && i < type->field_count; i++)
        if (type->fields[i].type->kind == TYPE_HANDLE)
            fill_memory(m, pointer_at(object, type->fields[i].offset), size_of(type->fields[i].type),
                        FILL_UNSET, node);
}

void construct(Machine *m, Value object, const IrNode *node)
{
    const IrFunction *constructor = node->function;
    if (object.kind != VALUE_POINTER)
        object = temporary(m, node->type);
    if (!constructor && node->count == 1) {
        copy_implicitly(m, object, node->type, evaluate(m, node->children[0]), node);
    } else if (!constructor || node->type->kind == TYPE_ARRAY) {
        if (!constructor && m->frame->forks && makes_stopwatch(node))
            emit(m, (Step){STEP_CLOCK, site_at(m, node)});
        construct_implicitly(m, object, node->type, node);
    } else {
        if (!constructor->is_library)
            forget_members(m, object, node);
        note_class(object, constructor);
        Invocation call = invocation(m, node, constructor, &object);
        invoke(m, &call);
    }
}

// What it takes to pass an argument, in C++'s order of preference.
typedef enum { FIT_EXACT, FIT_STANDARD, FIT_BY_CONSTRUCTOR = 16, FIT_NONE = 1024 } Fit;

static Fit fit_of(const IrType *given, const IrType *wanted)
{
    wanted = wanted->kind == TYPE_REFERENCE ? wanted->target : wanted;
    if (given->name == wanted->name)
        return FIT_EXACT;
    if (given->kind == TYPE_UNKNOWN || wanted->kind == TYPE_UNKNOWN)
        return FIT_BY_CONSTRUCTOR;
    bool is_address = given->kind == TYPE_POINTER || given->kind == TYPE_ARRAY;
    if (wanted->kind == TYPE_RECORD && given->kind == TYPE_RECORD)
        return derives_from(given, wanted) || (given->handle && given->handle == wanted->handle)
                   ? FIT_STANDARD
                   : FIT_NONE;
    if (wanted->kind == TYPE_RECORD)
        return is_address && is_string_class(wanted) ? FIT_BY_CONSTRUCTOR : FIT_NONE;
    if (given->kind == TYPE_RECORD ||
        (wanted->kind == TYPE_HANDLE && given->handle && given->handle != wanted->handle))
        return FIT_NONE;
    bool wants_address = wanted->kind == TYPE_POINTER || wanted->kind == TYPE_HANDLE;
    return wants_address == (is_address || given->kind == TYPE_HANDLE) ? FIT_STANDARD : FIT_BY_CONSTRUCTOR;
}

static unsigned cost_of(const IrFunction *constructor, const Invocation *forwarder, uint32_t first)
{
    uint32_t given = forwarder->count - first;
    unsigned cost = given < constructor->param_count ? 0 : FIT_NONE;
    for (uint32_t i = 1; i < constructor->param_count; i++)
        cost += i <= given ? fit_of(argument_type(forwarder, first + i - 1), constructor->vars[i]->type)
                : constructor->vars[i]->initializer ? 0
                                                    : FIT_NONE;
    return cost;
}

// The compiler made this choice in a library's code, which we do not have. NULL where we cannot repeat it.
static const IrFunction *choose_constructor(Machine *m, const IrType *type, const Invocation *forwarder,
                                            uint32_t first)
{
    g_autoptr(GPtrArray) constructors = linker_constructors(m->world->linker, type, m->frame->function->unit);
    const IrFunction *best = NULL;
    unsigned least = FIT_NONE;
    bool is_tied = false;
    for (guint i = 0; i < constructors->len; i++) {
        const IrFunction *constructor = constructors->pdata[i];
        unsigned cost = cost_of(constructor, forwarder, first);
        is_tied = cost >= least && (is_tied || (cost == least && best && best->link != constructor->link));
        best = cost < least ? constructor : best;
        least = MIN(least, cost);
    }
    return is_tied ? NULL : best;
}

static bool is_copy(const IrType *type, const IrType *given)
{
    return type->kind == TYPE_RECORD
               ? given->name == type->name ||
                     (type->handle && given->kind == TYPE_RECORD && given->handle == type->handle)
               : is_scalar(given) || given->kind == TYPE_ARRAY;
}

void convert_into(Machine *m, Value slot, const IrType *type, Value value, const IrType *given,
                  const IrNode *at)
{
    if (is_string_class(type)) {
        set_string(m, slot, is_string_class(given) ? string_text(m, as_pointer(value)) : text_at(m, value));
    } else if (is_class(type, "std::function")) {
        keep_function(m, slot, value, given, at);
    } else if (is_copy(type, given) && (type->kind == given->kind || type->kind != TYPE_INT)) {
        assign_unseen_copy(m, slot, type, value, at);
    } else {
        fill_memory(m, slot, size_of(type), FILL_UNKNOWN, NULL);
        invalidate(m, value, MAY_KEEP);
    }
}

// What takes no constructor of the user's. False for any other.
static bool construct_simply(Machine *m, Value object, const IrType *type, const Invocation *forwarder,
                             uint32_t first)
{
    const IrType *given = argument_type(forwarder, first);
    uint32_t count = forwarder->count - first;
    if (count == 0 && (type->is_library || type->kind != TYPE_RECORD))
        fill_memory(m, object, size_of(type), FILL_ZERO, NULL);
    else if (count == 1 && (is_string_class(type) || is_class(type, "std::function") || is_copy(type, given)))
        convert_into(m, object, type, argument(m, forwarder, first), given, forwarder->node);
    else
        return type->handle && construct_binding(m, object, type, forwarder, first);
    return true;
}

void construct_from(Machine *m, Value object, const IrType *type, const Invocation *forwarder, uint32_t first)
{
    if (construct_simply(m, object, type, forwarder, first))
        return;
    const IrFunction *constructor = choose_constructor(m, type, forwarder, first);
    fill_memory(m, object, size_of(type), FILL_UNKNOWN, NULL);
    if (!constructor || object.kind != VALUE_POINTER) {
        invalidate_arguments(m, forwarder, first, MAY_KEEP);
        return;
    }
    uint32_t count = constructor->param_count, given_count = forwarder->count - first;
    Invocation call = {forwarder->node, constructor, count, ARENA_ARRAY(&m->arena, Passed, count),
                       ARENA_ARRAY(&m->arena, const IrNode *, count)};
    call.arguments[0].value = object;
    for (uint32_t i = given_count + 1; i < count; i++) {
        const IrVar *parameter = constructor->vars[i];
        call.written[i] = parameter->initializer;
        call.arguments[i].value = parameter->type->kind == TYPE_REFERENCE
                                      ? fresh_value(m, parameter->type)
                                      : evaluate(m, parameter->initializer);
    }
    for (uint32_t i = 1; i <= given_count; i++) {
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
