// A std::function is one cell that holds its target.
#include "host/library/std_functions.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/call.h"
#include "host/interpret/closure.h"
#include "host/interpret/induction.h"
#include "host/interpret/unfollowed.h"
#include "host/interpret/weak.h"
#include "host/library/std_strings.h"
#include "host/memory/memory.h"

static bool is_reference_wrapper(const IrType *type)
{
    return is_class(type, "std::reference_wrapper");
}

// A thread has a copy of each argument, but for one in std::ref.
static Value forwarded(Machine *m, const Invocation *call, uint32_t index, const IrType *wanted)
{
    const IrType *given = argument_type(call, index);
    Value value = argument(m, call, index);
    bool is_by_reference = wanted->kind == TYPE_REFERENCE;
    const IrType *type = is_by_reference ? wanted->target : wanted;
    if (is_reference_wrapper(given)) {
        Value address = load(m, as_pointer(value), pointer_type(m), NULL);
        return is_by_reference || wanted->kind == TYPE_POINTER ? address : load(m, address, type, NULL);
    }
    if (is_string_class(type)) {
        Value copy = temporary(m, type);
        set_string(m, copy, text_of_argument(m, call, index));
        return copy;
    }
    if (given->kind != type->kind && given->kind != TYPE_ARRAY && (!is_scalar(given) || !is_scalar(type))) {
        invalidate(m, value, MAY_DO_ANYTHING);
        return fresh_value(m, wanted);
    }
    return is_by_reference ? passed(call, index) : value;
}

Value call_function(Machine *m, const Invocation *call, uint32_t first, Value target)
{
    uint32_t count = target.function->param_count;
    Invocation body = {call->node,
                       target.function,
                       count,
                       ARENA_ARRAY(&m->arena, Passed, count),
                       ARENA_ARRAY(&m->arena, const IrNode *, count),
                       closure_of(m, target)};
    for (uint32_t i = 0; i < count; i++) {
        body.written[i] = call->written[first + 1 + i];
        body.arguments[i] = (Passed){forwarded(m, call, first + 1 + i, target.function->vars[i]->type),
                                     call->arguments[first + 1 + i].node};
    }
    return invoke(m, &body);
}

bool can_call(const Invocation *call, uint32_t first, Value target)
{
    return target.kind == VALUE_FUNCTION && target.function->param_count == call->count - first - 1;
}

void keep_function(Machine *m, Value object, Value target, const IrType *given, const IrNode *at)
{
    if (is_class(given, "std::function"))
        target = load(m, as_pointer(target), pointer_type(m), NULL);
    if (target.kind == VALUE_FUNCTION)
        lend_function(m, target, value_block(object));
    else
        invalidate(m, target, MAY_DO_ANYTHING);
    store(m, object, pointer_type(m),
          target.kind == VALUE_FUNCTION || value_is_null(target) ? target : unknown_value(), at);
}

static Value run_assign(Machine *m, const Invocation *call)
{
    keep_function(m, passed(call, 0), call->count > 1 ? argument(m, call, 1) : value_of_int(0),
                  argument_type(call, 1), call->node);
    return passed(call, 0);
}

static Value run_call(Machine *m, const Invocation *call)
{
    Value target = peek(passed(call, 0));
    bool gives_same = can_call(call, 0, target) && target.function->result->kind != TYPE_REFERENCE &&
                      call->callee->result->kind != TYPE_REFERENCE;
    return gives_same ? call_function(m, call, 0, target) : call_back(m, call);
}

static Value run_other(Machine *m, const Invocation *call)
{
    if (!is_named(call, "operator bool"))
        return call_unknown_library(m, call);
    return as_condition(m, load(m, passed(call, 0), pointer_type(m), NULL));
}

// GLib gives the function each element of a list, and the last argument. That is a loop's widened pass.
static Value run_foreach(Machine *m, const Invocation *call)
{
    Value target = passed(call, 1);
    if (call->count != 3 || !can_call(call, 0, target) || function_flags(m, target.function) & EFFECT_OPENCL)
        return call_unknown_library(m, call);
    invalidate(m, passed(call, 0), MAY_DO_ANYTHING);
    Passed arguments[] = {{fresh_value(m, target.function->vars[0]->type)}, call->arguments[2]};
    Invocation each = {call->node, target.function, 2, arguments,
                       (const IrNode *[]){call->written[0], call->written[2]}};
    uint32_t widened_since = m->loops.widened_since;
    m->loops.widened_since = m->memory.serial++;
    m->loops.depth++;
    Mark start = mark_pass(m);
    Weakness outer = weaken(m, number_unknown(), FREEDOM_GUESS);
    invoke(m, &each);
    if (m->control.flow == FLOW_EXIT)
        m->control.flow = FLOW_NEXT;
    m->weak = outer;
    widen(m, start, false, FREEDOM_GUESS);
    m->loops.depth--;
    m->loops.widened_since = widened_since;
    return unknown_value();
}

const BuiltinRow function_builtins[] = {
    {"g_list_foreach g_slist_foreach g_ptr_array_foreach g_queue_foreach", run_foreach},
    {"std::function::function std::function::operator=", run_assign},
    {"std::function::operator()", run_call},
    {"std::function::", run_other},
    {0},
};
