// A call from its parameters to its result.
#include "host/interpret/frame.h"

#include "host/explore/life.h"
#include "host/interpret/assignment.h"
#include "host/interpret/initialize.h"
#include "host/interpret/statement.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/memory/variables.h"

// Where nothing calls an entry point its callers are a library's users. Else they are code that we failed to
// follow.
static Freedom freedom_of_parameters(const Machine *m, const Invocation *call, const IrFunction *function)
{
    if (call->node || function->is_lambda || function->is_internal ||
        is_called(m->world->effect_table, function))
        return FREEDOM_GUESS;
    return is_main(function) ? FREEDOM_INPUT : FREEDOM_LATENT;
}

static void bind_parameters(Machine *m, const Invocation *call, const IrFunction *function)
{
    for (uint32_t i = 0; i < function->param_count; i++) {
        const IrVar *parameter = function->vars[i];
        Value value = i < call->count
                          ? passed(call, i)
                          : any_value(m, parameter->type, freedom_of_parameters(m, call, function));
        if (!call->node && i == 0 && m->world->has_no_arguments)
            value = value_of_int(1);
        if (!call->node) {
            value = subject_for(m, function, i, value);
            name_value(m, value, parameter->name);
        }
        assign_value(m, begin_variable(m, parameter, NULL), parameter->type, value, function->body);
    }
}

static Value take_result(Machine *m, const Frame *frame, const IrNode *at)
{
    const IrType *type = frame->function->result;
    Value result = frame->result;
    if (!is_scalar(type))
        return load(m, result, type, NULL);
    if (!frame->has_result)
        return type->kind == TYPE_VOID ? unknown_value() : fresh_value(m, type);
    // New memory is better known by the caller's name for it than by an allocator's.
    if (value_block(result) && result.block->kind == BLOCK_HEAP &&
        result.block->contents->serial >= frame->first_serial)
        result.block->name = NULL;
    if (result.kind == VALUE_HANDLE) {
        store(m, temporary(m, type), type, result, at);
        drop_reference(m, result, NULL, LOSS_DISCARDED, at);
        result.is_wrapped = false;
    }
    return result;
}

Value run_function(Machine *m, const Invocation *call, const IrFunction *function)
{
    Frame *caller = m->frame;
    const Site *site = call->node ? site_at(m, call->node) : NULL;
    Frame frame = {
        function,
        caller,
        site,
        site ? site->place : caller->place,
        caller->depth + 1,
        .vars = ARENA_ARRAY(&m->arena, HostBlock *, function->var_count),
        .closure = call->closure,
        .passed = call->arguments,
        .passed_count = call->count,
        .result = is_scalar(function->result) ? unknown_value() : temporary(m, function->result),
        .forks = !m->weak.before && function_flags(m, function) & EFFECT_OPENCL,
        .loop = caller->loop,
    };
    if (site && frame.forks && spells_any(m->world->spellings, call->node))
        reach_call(m->world->reach, call->node);
    frame.first_serial = m->memory.serial;
    Weakness weak = m->weak;
    bool may_have_broken = m->loops.may_have_broken, may_have_continued = m->loops.may_have_continued;
    m->loops.may_have_broken = m->loops.may_have_continued = false;
    m->frame = &frame;

    Scope scope = open_scope(m);
    bind_parameters(m, call, function);
    execute(m, function->body);
    // The next step of a life cycle may need what this one made.
    if (!site && !(m->world->cycle && m->life.step + 1 < m->world->cycle->count))
        invalidate(m, frame.result, MAY_KEEP);
    else if (!site && frame.result.kind == VALUE_HANDLE)
        escape_object(m, frame.result.object);
    close_scope(m, scope, is_running(m) ? function->body : m->control.jump);
    if (!has_ended(m) || (m->control.flow == FLOW_EXIT && frame.may_have_returned))
        m->control.flow = FLOW_NEXT;

    m->frame = caller;
    m->control.entering = NULL;
    m->weak = weak;
    m->loops.may_have_broken = may_have_broken;
    m->loops.may_have_continued = may_have_continued;
    return site ? take_result(m, &frame, call->node) : frame.result;
}

Value call_entry(Machine *m, const IrFunction *entry)
{
    return run_function(m, &(Invocation){.callee = entry}, entry);
}
