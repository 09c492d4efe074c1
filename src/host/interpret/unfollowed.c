// Each kind of call that is not followed forgets as little as is safe.
#include "host/interpret/unfollowed.h"

#include "host/interpret/closure.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/memory/variables.h"
#include "host/opencl/callbacks.h"

typedef struct {
    Machine *m;
    const IrFunction *lambda;
    const Closure *closure; // may be NULL
} Captures;

static bool invalidate_capture(const IrNode *node, void *data)
{
    const Captures *captures = data;
    if (node->kind == IR_VAR && node->var->storage <= STORAGE_AUTOMATIC &&
        node->var->owner != captures->lambda && !captured_block(captures->closure, node->var)) {
        Value slot = locate_variable(captures->m, node->var);
        invalidate(captures->m, slot, node->var->type->is_const ? MAY_KEEP : MAY_DO_ANYTHING);
    }
    return true;
}

static void invalidate_callback(Machine *m, Value callback)
{
    const IrFunction *function = callback.function;
    const Closure *closure = closure_of(m, callback);
    for (uint32_t i = 0; closure && i < closure->count; i++)
        invalidate(m, pointer_to(closure->captures[i].block, NULL), MAY_DO_ANYTHING);
    uint32_t flags = function_flags(m, function);
    ir_walk(function->body, invalidate_capture, &(Captures){m, function, closure});
    if (flags & (EFFECT_OPENCL | EFFECT_SETS_GLOBALS))
        run_skipped_code(m, flags & EFFECT_OPENCL ? MAY_DO_ANYTHING : MAY_CHANGE);
}

static bool invalidate_released(const IrNode *node, void *data)
{
    if (node->kind == IR_CALL && node->api && node->api->action == ACTION_RELEASE)
        ir_walk(node, invalidate_capture, data);
    return true;
}

void invalidate_guarded(Machine *m, const IrFunction *lambda)
{
    if (function_flags(m, lambda) & EFFECT_OPENCL)
        ir_walk(lambda->body, invalidate_released, &(Captures){m, lambda});
}

// The data for a C callback follows it among the arguments.
static void lend(Machine *m, const Invocation *call, Value callback)
{
    Value last = passed(call, call->count - 1);
    LIST_PUSH(&m->arena, &m->unseen.lent, callback);
    if (last.kind == VALUE_POINTER && !callback.function->is_lambda)
        LIST_PUSH(&m->arena, &m->unseen.lent, last);
}

void lend_function(Machine *m, Value function, const HostBlock *holder)
{
    LIST_PUSH(&m->arena, &m->unseen.lent, function);
    if (!holder || is_exposed(holder)) {
        note_callback(m, function);
        invalidate_callback(m, function);
    }
}

// Those that a sweep has come upon.
static void invalidate_kept_functions(Machine *m)
{
    for (uint32_t i = 0; i < m->unseen.reached.count && i < MOST_LENT; i++) {
        note_callback(m, m->unseen.reached.items[i]);
        invalidate_callback(m, m->unseen.reached.items[i]);
    }
    m->unseen.reached.count = 0;
}

Value call_back(Machine *m, const Invocation *call)
{
    for (uint32_t i = m->unseen.lent.count - MIN(m->unseen.lent.count, MOST_LENT); i < m->unseen.lent.count;
         i++) {
        if (m->unseen.lent.items[i].kind == VALUE_FUNCTION)
            invalidate_callback(m, m->unseen.lent.items[i]);
        else
            invalidate(m, m->unseen.lent.items[i], MAY_DO_ANYTHING);
    }
    return call_unseen(m, call);
}

void invalidate_arguments(Machine *m, const Invocation *call, uint32_t first, Invalidation how)
{
    for (uint32_t i = first; i < call->count; i++) {
        const IrType *type = parameter_type(call, i);
        Value value = passed(call, i), referred = type && type->kind == TYPE_REFERENCE ? peek(value) : value;
        if (referred.kind == VALUE_FUNCTION) {
            note_callback(m, referred);
            invalidate_callback(m, referred);
            lend(m, call, referred);
        }
        // Past the parameters, or through a pointer, the argument's own type tells.
        const IrType *seen = type && type->kind != TYPE_UNKNOWN ? type : argument_type(call, i);
        bool is_const = seen->kind != TYPE_HANDLE && seen->target && seen->target->is_const;
        if (value.kind == VALUE_HANDLE)
            escape_object(m, value.object);
        else
            invalidate(m, value, is_const ? as_constant(how) : how);
    }
    invalidate_kept_functions(m);
}

Value call_unknown_library(Machine *m, const Invocation *call)
{
    if (call->callee->is_noreturn)
        m->control.flow = FLOW_EXIT;
    invalidate_arguments(m, call, 0, MAY_DO_ANYTHING);
    // An extension or a library that is given a queue may order or finish what is on it.
    for (uint32_t i = 0; i < call->count; i++)
        if (value_object_of(passed(call, i), HANDLE_QUEUE))
            model_unseen_code(m->model);
    return fresh_result(m, call);
}

Value skip_function(Machine *m, const Invocation *call, const IrFunction *function)
{
    uint32_t flags = function_flags(m, function);
    Invalidation how = flags & EFFECT_OPENCL ? MAY_DO_ANYTHING : MAY_CHANGE;
    invalidate_arguments(m, call, 0, how);
    if (flags & (EFFECT_OPENCL | EFFECT_SETS_GLOBALS))
        run_skipped_code(m, how);
    if (flags & EFFECT_ENDS_PROGRAM)
        m->control.flow = FLOW_EXIT;
    return fresh_result(m, call);
}

// A variadic function that is given a format only prints.
static bool is_logging(const Invocation *call)
{
    uint32_t last = call->callee && call->callee->is_variadic ? call->callee->param_count : 0;
    if (last == 0 || last > call->count || !call->written[last - 1])
        return false;
    const IrType *first = call->callee->vars[0]->type;
    bool fills_buffer =
        first->kind == TYPE_POINTER && !first->target->is_const && ir_element(first->target)->size == 1;
    return !fills_buffer && ir_without_casts(call->written[last - 1])->kind == IR_STRING &&
           call->callee->result->kind == TYPE_VOID;
}

// A check that we cannot see may well end the program.
static bool is_told_of_failure(const Invocation *call)
{
    for (uint32_t i = 0; call->node->type->kind != TYPE_POINTER && i < call->count; i++)
        if (passed(call, i).kind == VALUE_INT && passed(call, i).status && passed(call, i).number.sum)
            return true;
    return false;
}

static void lend_texts(Machine *m, const Invocation *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        const IrType *type = parameter_type(call, i), *data = value_element(passed(call, i));
        if (data && data->size == 1 && type && type->kind == TYPE_POINTER && !type->target->is_const)
            LIST_PUSH(&m->arena, &m->unseen.texts, passed(call, i).block);
    }
}

Value call_unseen(Machine *m, const Invocation *call)
{
    m->unseen.calls++;
    if ((call->callee && call->callee->is_noreturn) || (!is_logging(call) && is_told_of_failure(call)))
        m->control.flow = FLOW_EXIT;
    // With no arguments, this may be what prints the usage and exits.
    if (m->world->has_no_arguments && !is_logging(call))
        m->control.flow = FLOW_STOP;
    if (!is_logging(call)) {
        invalidate_arguments(m, call, 0, MAY_DO_ANYTHING);
        run_unseen_code(m);
        lend_texts(m, call);
    }
    return fresh_result(m, call);
}
