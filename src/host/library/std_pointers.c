// Smart pointers. One whose deleter releases a handle is a wrapper, as those of the bindings are.
#include "host/interpret/arithmetic.h"
#include "host/interpret/construct.h"
#include "host/interpret/unfollowed.h"
#include "host/library/bindings.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/references.h"
#include "query/syntax.h"

static bool releases_handle(const Machine *m, const IrFunction *deleter)
{
    const ApiFunction *api = api_find(deleter->name);
    const IrFunction *definition =
        linker_function(m->world->linker, deleter, m->frame->function->unit, m->entry->unit);
    return api ? api->action == ACTION_RELEASE : definition && find_action(definition->body, ACTION_RELEASE);
}

// The deleter is an argument, or else the class that the type names.
static bool has_releasing_deleter(Machine *m, const Invocation *call)
{
    Value given = argument(m, call, 2);
    if (given.kind == VALUE_FUNCTION)
        return releases_handle(m, given.function);
    const IrType *type = object_type(call), *class = call->count > 2            ? argument_type(call, 2)
                                                     : type->argument_count > 1 ? type->arguments[1]
                                                                                : NULL;
    const IrUnit *unit = m->frame->function->unit;
    for (uint32_t i = 0; class && i < unit->functions.count; i++) {
        const IrFunction *method = unit->functions.items[i];
        if (method->kind == FUNCTION_METHOD && derives_from(class, ir_class_of(method)) &&
            g_str_equal(short_name(method), "operator()"))
            return releases_handle(m, method);
    }
    return false;
}

static void hold_handle(Machine *m, const Invocation *call, Value handle)
{
    HandleKind kind = handle.object->kind;
    if (argument_type(call, 1)->kind == TYPE_RECORD) {
        store(m, passed(call, 0), &(IrType){TYPE_RECORD, .handle = kind}, handle, call->node);
        return;
    }
    if (!has_releasing_deleter(m, call))
        escape_object(m, handle.object);
    adopt(m, passed(call, 0), kind, handle, call->node);
}

// Only a unique_ptr with the usual deleter is known to free its block when it dies.
static void hold(Machine *m, Value holder, const IrType *type, Value pointer)
{
    bool frees = is_class(type, "std::unique_ptr") && type->argument_count == 2 &&
                 is_class(type->arguments[1], "std::default_delete");
    if (pointer.kind == VALUE_POINTER && frees)
        pointer.block->contents->owner = value_block(holder);
    store(m, holder, pointer_type(m), pointer, NULL);
}

static Value run_make_pointer(Machine *m, const Invocation *call)
{
    const IrType *type = call->node->type, *made = element_of(type);
    if (!made)
        return call_unknown_library(m, call);
    Number count = made->kind == TYPE_ARRAY ? number_argument(m, call, 0) : number_of(1);
    HostBlock *block =
        allocate(m, number_mul(count, size_of(ir_element(made))), FILL_UNKNOWN, "new", call->node);
    block->type = ir_element(made);
    Value holder = temporary(m, type), pointer = pointer_to(block, block->type);
    if (made->kind != TYPE_ARRAY)
        construct_from(m, pointer, made, call, 0);
    hold(m, holder, type, pointer);
    return load(m, holder, type, NULL);
}

static Value run_smart_pointer(Machine *m, const Invocation *call)
{
    const IrType *type = argument_type(call, 0), *given = argument_type(call, 1);
    if (is_named(call, "get") || is_named(call, "operator->") || is_named(call, "operator*"))
        return load(m, passed(call, 0), pointer_type(m), NULL);
    if (is_named(call, "operator[]"))
        return offset_pointer(m, call->node, call->written[0],
                              load(m, passed(call, 0), pointer_type(m), NULL), number_argument(m, call, 1),
                              call->node->type);
    if (is_named(call, "operator bool"))
        return as_condition(m, load(m, passed(call, 0), pointer_type(m), NULL));

    Value old = peek(passed(call, 0));
    if (old.kind == VALUE_POINTER)
        old.block->contents->owner = NULL;
    if (call->callee->kind == FUNCTION_CONSTRUCTOR || is_named(call, "reset") ||
        is_named(call, "operator=")) {
        Value pointer = call->count < 2 ? value_of_int(0)
                        : given->kind == TYPE_RECORD
                            ? load(m, as_pointer(passed(call, 1)), pointer_type(m), NULL)
                            : argument(m, call, 1);
        if (pointer.kind == VALUE_HANDLE)
            hold_handle(m, call, pointer);
        else if (old.kind == VALUE_HANDLE)
            store(m, passed(call, 0), pointer_type(m), pointer, call->node);
        else
            hold(m, passed(call, 0), type, pointer);
        invalidate_arguments(m, call, 2, MAY_KEEP);
        return passed(call, 0);
    }
    if (!is_named(call, "release"))
        return call_unknown_library(m, call);
    if (old.kind == VALUE_HANDLE && references_of(m, old.object)->owed)
        references_of(m, old.object)->owed--;
    return load(m, passed(call, 0), pointer_type(m), NULL);
}

const BuiltinRow pointer_builtins[] = {
    {"std::make_unique std::make_shared", run_make_pointer},
    {"std::unique_ptr:: std::shared_ptr:: std::__shared_ptr:: std::__shared_ptr_access::", run_smart_pointer},
    {0},
};
