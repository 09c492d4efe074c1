// exit-order: the program ends while commands use its memory, or calls OpenCL once the driver may be gone.
#include "model/command.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void report_late_call(RuleContext *ctx, Span set_up, Span call, const char *name, bool is_early)
{
    Diagnostic *d =
        report_as(ctx, is_early ? SEVERITY_WARNING : SEVERITY_ADVICE, set_up.file ? set_up : call,
                  "OpenCL is called after the program has begun to exit, when the driver may be gone");
    if (set_up.file)
        note(d, call, "%s is called here", name);
    remark(d, "%s;\nclean up before 'main' returns, or leave it to the system",
           is_early
               ? "this destructor or handler was set up before the driver was loaded, so it runs after the "
                 "driver's own"
               : "the parts of a driver that are loaded later, such as its compiler, are torn down first");
}

// The bindings keep static objects of their own, so drivers have learnt to bear a wrapper's release.
static void on_call(RuleContext *ctx, const Call *call)
{
    const Thread *thread = call->thread;
    if (!thread || !(thread->is_exiting || thread->at_exit.file) ||
        (call->through_bindings && call->function->action == ACTION_RELEASE))
        return;
    report_late_call(ctx, thread->at_exit, call->site->span, call->function->name, thread->is_exiting);
}

static bool names_the_same(const IrNode *node, const void *data)
{
    const IrNode *handle = data;
    return node->kind == handle->kind &&
           (node->kind == IR_MEMBER ? node->field == handle->field : is_var(node, handle->var));
}

// Whether other code of the file can release the handle first, and so leave the destructor nothing to do.
static bool has_other_way(const IrFunction *destructor, const IrNode *release)
{
    const IrNode *handle = ir_without_casts(release->children[release->count - 1]);
    while (handle->kind == IR_INDEX)
        handle = handle->children[0];
    if (handle->kind != IR_MEMBER && (handle->kind != IR_VAR || handle->var->owner))
        return true;
    for (uint32_t i = 0; i < destructor->unit->functions.count; i++) {
        const IrFunction *function = destructor->unit->functions.items[i];
        if (function != destructor && find_node(function->body, names_the_same, handle) &&
            find_action(function->body, ACTION_RELEASE))
            return true;
    }
    return false;
}

static bool has_destructor_attribute(RuleContext *ctx, const IrFunction *function)
{
    Slice file = source_file(ctx->sources, function->span.file);
    size_t end = MIN(function->span.begin, file.length), begin = end;
    while (begin > 0 && !strchr(";}#/", file.text[begin - 1]))
        begin--;
    return function->kind == FUNCTION_PLAIN && !function->param_count && begin < end &&
           g_strstr_len(file.text + begin, (gssize)(end - begin), "((destructor");
}

// A library has no `main` for a path to leave, so only its code shows what runs at exit.
static void on_function(RuleContext *ctx, const IrFunction *function)
{
    const IrNode *release = function->kind == FUNCTION_DESTRUCTOR || function->kind == FUNCTION_PLAIN
                                ? find_action(function->body, ACTION_RELEASE)
                                : NULL;
    if (!release)
        return;
    const IrType *class = function->kind == FUNCTION_DESTRUCTOR ? ir_class_of(function) : NULL;
    Span set_up = has_destructor_attribute(ctx, function) ? function->span : (Span){0};
    for (uint32_t i = 0; class && i < function->unit->globals.count; i++) {
        const IrVar *var = function->unit->globals.items[i];
        if (ir_element(var->type)->name == class->name && !var->is_thread_local)
            set_up = var->span;
    }
    if (set_up.file && !has_other_way(function, release))
        report_late_call(ctx, set_up, release->span, release->api->name, true);
}

// Memory that is freed or goes out of scope before is for async-host-memory.
static bool uses_host_memory(const Model *model, const Command *command)
{
    if (command->function->action == ACTION_TRANSFER && model_is_live(model))
        return api_param_index(command->function, ROLE_BLOCKING) >= 0;
    if (command->function->action == ACTION_TRANSFER)
        return command->host_uses.count && !command->host_uses.items[0].pointer.block->ended;
    for (uint32_t i = 0; command->function->action == ACTION_LAUNCH && i < command->uses.count; i++)
        if (memory_root(command->uses.items[i].object)->memory->flags & CL_MEM_USE_HOST_PTR)
            return true;
    return false;
}

static void on_exit_of_program(RuleContext *ctx)
{
    CommandSet pending = model_pending(ctx->model);
    for (const Command *command; (command = commands_take(ctx->model, &pending));) {
        if (!command->queue || !uses_host_memory(ctx->model, command) || command_is_held(ctx->model, command))
            continue;
        Diagnostic *d =
            report(ctx, command->site->span, "the program exits while %s may still use its memory",
                   command_phrase(ctx, command->function, command->kernel_name));
        remark(d,
               "the driver's threads run on while the process is torn down, and a release does not wait;\n"
               "call clFinish on %s first",
               object_phrase(ctx, command->queue));
        return;
    }
}

const Rule rule_exit_order = {
    {"exit-order", "ordering", SEVERITY_WARNING,
     "Commands in flight at exit, or OpenCL calls from a static destructor", .runs_live = true},
    .on_function = on_function,
    .on_call = on_call,
    .on_exit = on_exit_of_program,
};
