// Evaluates arguments, finds the definition that a call reaches, and judges whether it is worth following.
#include "host/interpret/call.h"

#include "host/interpret/closure.h"
#include "host/interpret/expression.h"
#include "host/interpret/frame.h"
#include "host/interpret/lvalue.h"
#include "host/interpret/unfollowed.h"
#include "host/library/reading.h"
#include "host/library/registry.h"
#include "host/library/threads.h"
#include "host/memory/memory.h"
#include "host/opencl/api_call.h"
#include "query/clocks.h"
#include "query/syntax.h"

#include <string.h>

// A function that has nothing to do with OpenCL is followed up to these sizes, in nodes.
enum { SMALL_FUNCTION = 250, LARGE_FUNCTION = 3000, DEEPEST_CALL = 256 };

static bool is_same_value(Value a, Value b)
{
    return a.origin == b.origin ||
           (a.kind == VALUE_POINTER && a.block == b.block && number_equal(a.number, b.number));
}

// Where a helper only passes an argument on, the author wrote it at the helper's call.
static const IrNode *as_first_written(const Machine *m, const IrNode *node, Value value)
{
    const IrNode *bare = ir_without_casts(node);
    if (bare->kind == IR_CALL && bare->count == 2 && ir_callee(bare) &&
        !strcmp(ir_callee(bare)->name, "std::forward"))
        bare = bare->children[1];
    const Frame *frame = m->frame;
    bool is_parameter = bare->kind == IR_VAR && bare->var->owner == frame->function &&
                        bare->var->storage == STORAGE_PARAMETER;
    // A generic lambda's parameter has no type but that of its argument.
    if (is_parameter && frame->function->is_lambda && bare->type->kind == TYPE_UNKNOWN &&
        bare->var->slot < frame->passed_count && frame->passed[bare->var->slot].node &&
        frame->passed_count == frame->function->param_count && bare == node)
        return frame->passed[bare->var->slot].node;
    bool may_be_variadic = frame->function->is_variadic && (bare->kind == IR_VAR || bare->kind == IR_VA_ARG);
    uint32_t first = is_parameter ? bare->var->slot : frame->function->param_count;
    uint32_t end = is_parameter ? first + 1 : may_be_variadic ? frame->passed_count : 0;
    for (uint32_t i = first; i < MIN(end, frame->passed_count); i++)
        if (frame->passed[i].node && is_same_value(value, frame->passed[i].value))
            return frame->passed[i].node;
    return node;
}

static Value evaluate_argument(Machine *m, const IrFunction *callee, uint32_t index, const IrNode *node)
{
    const IrType *type = callee && index < callee->param_count ? callee->vars[index]->type : NULL;
    bool is_object =
        callee && index == 0 && callee->kind != FUNCTION_PLAIN && node->type->kind != TYPE_POINTER;
    return is_object || (type && type->kind == TYPE_REFERENCE) ? locate(m, node) : evaluate(m, node);
}

Invocation invocation(Machine *m, const IrNode *node, const IrFunction *callee, const Value *object)
{
    uint32_t count = object ? node->count + 1 : node->count - 1;
    Invocation call = {node, callee, count, ARENA_ARRAY(&m->arena, Passed, count),
                       ARENA_ARRAY(&m->arena, const IrNode *, count)};
    if (object)
        call.arguments[0].value = *object;
    for (uint32_t i = object != NULL; i < count; i++) {
        const IrNode *written = call.written[i] = node->children[object ? i - 1 : i + 1];
        Value value = evaluate_argument(m, callee, i, written);
        call.arguments[i] = (Passed){value, as_first_written(m, written, value)};
    }
    return call;
}

static bool is_under_way(const Machine *m, const IrFunction *function)
{
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        if (frame->function == function)
            return true;
    return false;
}

static bool reaches_watched_memory(const Invocation *call)
{
    for (uint32_t i = 0; i < call->count; i++) {
        const HostBlock *block = value_block(passed(call, i));
        const HostBlock *inner = block ? value_block(peek(passed(call, i))) : NULL;
        if ((block && block->is_watched) || (inner && inner->is_watched))
            return true;
    }
    return false;
}

static bool passes_handle(const Invocation *call)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (passed(call, i).kind == VALUE_HANDLE)
            return true;
    return false;
}

static bool is_worth_following(Machine *m, const Invocation *call, const IrFunction *function)
{
    Effects effects = function_effects(m->world->effect_table, function);
    bool has_opencl = effects.flags & EFFECT_OPENCL;
    if (is_under_way(m, function) || (has_opencl && m->weak.before))
        return false;
    if (m->frame->depth >= DEEPEST_CALL ||
        (is_late(m) && effects.size > SMALL_FUNCTION &&
         !has_unreached_calls(m->world->reach, m->world->spellings, function))) {
        m->budget.was_cut_short |= has_opencl;
        return false;
    }
    if (has_opencl || effects.size <= SMALL_FUNCTION)
        return true;
    return effects.size <= LARGE_FUNCTION &&
           (effects.flags & EFFECT_HAS_POINTERS || reaches_watched_memory(call) || passes_handle(call));
}

// The override nearest to the object's class, which is that of the constructor that made it. Where we saw no
// constructor the object may be of any class below its type, and only a lone candidate will do.
static const IrFunction *dispatch(Machine *m, const Invocation *call)
{
    g_autoptr(GPtrArray) candidates = linker_candidates(m->world->linker, call->callee);
    const HostBlock *object = value_block(passed(call, 0));
    const IrFunction *found = NULL;
    const IrType *exact = object ? object->contents->class : NULL;
    const IrType *known = exact ? exact : ir_class_of(call->callee);
    if (object && object->type && derives_from(object->type, known))
        known = object->type;
    for (guint i = 0; i < candidates->len; i++) {
        const IrFunction *method = candidates->pdata[i];
        bool is_inherited = derives_from(known, ir_class_of(method));
        if (!is_inherited && (exact || !derives_from(ir_class_of(method), known)))
            continue;
        if (!exact && found && found->link != method->link)
            return NULL;
        if (!found || derives_from(ir_class_of(method), ir_class_of(found)))
            found = method;
    }
    return found;
}

static const IrFunction *definition_of(Machine *m, const Invocation *call)
{
    const IrFunction *callee = call->callee;
    if (!callee || callee->is_library)
        return NULL;
    if (callee->is_virtual && !call->node->is_qualified && callee->kind != FUNCTION_DESTRUCTOR)
        return dispatch(m, call);
    return linker_function(m->world->linker, callee, m->frame->function->unit, m->entry->unit);
}

// A helper that ends the program after a guess of ours, such as whether a file opened, is taken to return.
static Value follow(Machine *m, const Invocation *call, const IrFunction *function)
{
    const Text *opened_before = m->library.opened_path;
    uint32_t doubts = m->symbols.doubts;
    Value result = run_function(m, call, function);
    if (function_flags(m, function) & EFFECT_OPENCL)
        return result;
    if (m->control.flow == FLOW_EXIT && m->symbols.doubts != doubts && !has_failed(m)) {
        m->control.flow = FLOW_NEXT;
        result = skip_function(m, call, function);
    }
    if (m->library.opened_path != opened_before)
        return suppose_read(m, call, result, m->library.opened_path);
    // It may have looked for the file along a list of folders.
    const Text *path = is_running(m) && gives_string(call) ? kernel_path_among(m, call) : NULL;
    return path ? suppose_read(m, call, result, path) : result;
}

static Value pass_over(Machine *m, const Invocation *call, const IrFunction *function)
{
    if (function)
        return skip_function(m, call, function);
    return call->callee && call->callee->is_library ? call_unknown_library(m, call) : call_unseen(m, call);
}

// Only code that has to do with OpenCL can time it, so the clock within a helper does not count again.
static bool is_clock(const Machine *m, const IrNode *node, const IrFunction *callee)
{
    if (!m->frame->forks || ir_invoked(node) != callee)
        return false;
    void *known;
    if (!g_hash_table_lookup_extended(m->world->clocks, callee, NULL, &known)) {
        known = GINT_TO_POINTER(reads_clock(node) || makes_stopwatch(node));
        g_hash_table_insert(m->world->clocks, (void *)callee, known);
    }
    return known;
}

Value invoke(Machine *m, Invocation *call)
{
    if (!is_running(m))
        return unknown_value();
    if (call->callee && is_clock(m, call->node, call->callee))
        emit(m, (Step){STEP_CLOCK, site_at(m, call->node)});
    const IrFunction *function = definition_of(m, call);
    Builtin builtin = call->callee && !function ? find_builtin(m, call->callee) : NULL;
    if (builtin) {
        call->name = short_name(call->callee);
        return builtin(m, call);
    }
    if (function && is_worth_following(m, call, function))
        return suppose_lookup(m, call, follow(m, call, function));
    const Text *path = kernel_path_among(m, call);
    Value result = pass_over(m, call, function);
    note_synchronization(m, call);
    return path ? suppose_read(m, call, result, path) : suppose_lookup(m, call, result);
}

Value call_expression(Machine *m, const IrNode *node)
{
    const IrFunction *callee = ir_callee(node);
    if (node->api) {
        Invocation call = invocation(m, node, NULL, NULL);
        return call_api(m, node->api, &call);
    }
    if (callee && !callee->is_lambda) {
        Invocation call = invocation(m, node, callee, NULL);
        return invoke(m, &call);
    }
    Value target = evaluate(m, node->children[0]);
    callee = target.kind == VALUE_FUNCTION ? target.function : NULL;
    Invocation call = invocation(m, node, callee, NULL);
    call.closure = closure_of(m, target);
    const ApiFunction *api = callee ? api_find(callee->name) : NULL;
    Value result = api ? call_api(m, api, &call) : invoke(m, &call);
    return callee && callee->result->kind == TYPE_REFERENCE && !is_lvalue(node)
               ? load(m, result, node->type, node)
               : result;
}

void call_method(Machine *m, const IrFunction *method, Value object, const IrNode *at)
{
    invoke(m, &(Invocation){at, method, 1, &(Passed){object}, &(const IrNode *){NULL}});
}
