// svm-protocol: shared virtual memory that is touched unmapped, passed as a buffer, or freed wrongly.
#include "fix/guards.h"
#include "model/host_state.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/kernels.h"
#include "rules/memory/mapped_use.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static bool is_coarse(const Object *svm)
{
    return svm->memory->has_flags && !memory_has(svm, CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

static const char *svm_phrase(RuleContext *ctx, const Object *svm)
{
    const HostBlock *block = value_block(svm->memory->host);
    return block && block->name ? block_phrase(ctx, block) : "the SVM allocation";
}

static void report_freed(RuleContext *ctx, const Object *svm, const char *deed)
{
    Diagnostic *d = report(ctx, ctx->site->span, "%s is %s after it was freed", svm_phrase(ctx, svm), deed);
    note_path(ctx, d, svm->released, "it is freed here");
}

// Whether a kernel's writes begin at or before this offset in the allocation, and end after it.
static bool writes_over(const Command *command, const Use *use, Number offset)
{
    if (!use->in_kernel.write.file || !command->launch || command->has_offset || use->in_kernel.skips_start)
        return false;
    Number within = number_sub(offset, use->range.offset);
    Witness witness;
    return number_is(within, 0) ||
           (!number_exceeds(number_of(0), within) &&
            launch_overruns(command->launch, &command->usage->params[use->arg_index], within, &witness) &&
            witness.access->writes);
}

// `read_at` is the offset of a read, which only a write there disturbs; NULL where any use counts.
static Diagnostic *check_in_use(RuleContext *ctx, const Object *svm, const char *deed, const Number *read_at)
{
    CommandSet pending = model_pending(ctx->model);
    for (const Command *command; (command = commands_take(ctx->model, &pending));)
        for (uint32_t i = 0; i < command->uses.count; i++) {
            const Use *use = &command->uses.items[i];
            if (use->object != svm || (read_at && !writes_over(command, use, *read_at)))
                continue;
            Diagnostic *d = report(ctx, ctx->site->span, "%s is %s while a command may still use it",
                                   svm_phrase(ctx, svm), deed);
            note_path(ctx, d, command->site, "nothing has waited for this command");
            return d;
        }
    return NULL;
}

static void on_host_access(RuleContext *ctx, const HostAccess *access)
{
    Number offset;
    const Object *svm = model_svm(ctx->model, access->pointer, &offset);
    if (!svm)
        return;
    const HostBlock *block = access->pointer.block;
    if (svm->references <= 0) {
        report_freed(ctx, svm, "used");
    } else if (memory_has(svm, CL_MEM_SVM_FINE_GRAIN_BUFFER) && !memory_has(svm, CL_MEM_SVM_ATOMICS) &&
               !access->writes) {
        remark(check_in_use(ctx, svm, "read", &offset),
               "fine-grained memory needs no map, but it does need a wait for the kernel");
    } else if (is_coarse(svm) && !memory_mapping_count(svm) && !block->has_escaped &&
               !memory_storage(svm)->is_exposed && !block->state->buffers.count) {
        Diagnostic *d =
            report(ctx, ctx->site->span, "%s is coarse-grained SVM, and is %s while it is not mapped",
                   svm_phrase(ctx, svm), access->writes ? "written" : "read");
        note_block(ctx, d, block);
        note_path(ctx, d, block->state->unmapped, "it is unmapped here");
        remark(
            d,
            "put the access between clEnqueueSVMMap and clEnqueueSVMUnmap; only a CPU driver forgives this");
    }
}

static void on_host_end(RuleContext *ctx, const HostBlock *block)
{
    if (block->kind != BLOCK_SVM)
        return;
    Diagnostic *d = report(ctx, ctx->site->span, "%s comes from clSVMAlloc, so only clSVMFree may free it",
                           block_phrase(ctx, block));
    note_block(ctx, d, block);
}

static bool is_set_otherwise(const IrNode *node, const void *var)
{
    const IrNode *value = declares(node, var)                                         ? ir_child(node, 0)
                          : node->kind == IR_ASSIGN && is_var(node->children[0], var) ? node->children[1]
                                                                                      : NULL;
    value = ir_without_casts(value);
    return shares_address(node, var) ||
           (value && !is_zero(value) &&
            !(value->kind == IR_CALL && value->api && value->api->id == API_clSVMAlloc));
}

// A `void *` may hold a cl_mem for another caller, or in another configuration.
static bool only_holds_svm(RuleContext *ctx, const IrNode *node)
{
    const IrVar *var = node->kind == IR_VAR ? node->var : NULL;
    return var && var->storage == STORAGE_AUTOMATIC && !find_node(var->owner->body, is_set_otherwise, var) &&
           !has_hidden_uses(ctx->sources, var->owner, var->name);
}

// `is_direct` where the pointer itself is passed, and not its address.
static void offer_svm_call(RuleContext *ctx, Diagnostic *d, const Call *call, bool is_direct)
{
    const IrNode *node = call->site->node, *given = api_argument(node, ROLE_ARG_VALUE);
    const IrNode *pointer = is_direct ? ir_without_casts(given) : addressed(given);
    const char *kernel = spelling(ctx, api_argument(node, ROLE_KERNEL));
    const char *index = spelling(ctx, api_argument(node, ROLE_ARG_INDEX));
    if (!d || !kernel || !index || !spelling(ctx, pointer) || pointer->type->kind != TYPE_POINTER ||
        !is_written_at_call(call, call_argument(call, ROLE_ARG_VALUE)->node) ||
        has_effects(api_argument(node, ROLE_ARG_SIZE)) ||
        !may_call_api(ctx->sources, call->site->function, API_clSetKernelArgSVMPointer))
        return;
    bool is_sure = only_holds_svm(ctx, pointer);
    if (is_sure || pointer->type->target->kind != TYPE_VOID)
        fix_replace(offer_fix(d, is_sure && call_slot(call).param && serves_one_kernel(call, pointer->span),
                              "use clSetKernelArgSVMPointer"),
                    node->span, "clSetKernelArgSVMPointer(%s, %s, %s)", kernel, index,
                    spelling(ctx, pointer));
}

// For any other parameter an address is plain data, as in a `ulong`.
static bool is_taken_for_buffer(const Call *call)
{
    const Param *param = call_slot(call).param;
    if (param && param->kind != PARAM_UNKNOWN)
        return param->kind == PARAM_BUFFER;
    const IrNode *object = addressed(call_argument(call, ROLE_ARG_VALUE)->node);
    return call->is_live ? call->status != CL_SUCCESS : !object || object->type->kind == TYPE_POINTER;
}

static void check_argument(RuleContext *ctx, const Call *call)
{
    const Argument *value = call_argument(call, ROLE_ARG_VALUE);
    // Fine-grained memory may hold a by-value argument, and in a run any 8 bytes may look like an address.
    Number size = call_number(call, ROLE_ARG_SIZE);
    const Object *direct = model_svm(ctx->model, value->value, NULL);
    bool is_direct = direct && !memory_mapping_count(direct) &&
                     (number_is(size, call_pointer_size(call)) || number_equal(size, direct->memory->size));
    const Object *svm = is_direct ? direct : model_svm(ctx->model, argument_item(value, 0), NULL);
    if (!svm || !is_taken_for_buffer(call))
        return;
    Diagnostic *d = report(ctx, value->span, "%s is an SVM pointer, which clSetKernelArg takes for a cl_mem",
                           svm_phrase(ctx, svm));
    note_block(ctx, d, value_block(svm->memory->host));
    remark(d, "use clSetKernelArgSVMPointer; this call fails with CL_INVALID_MEM_OBJECT (-38), or crashes");
    offer_svm_call(ctx, d, call, is_direct);
}

static void check_free(RuleContext *ctx, const Argument *pointer)
{
    const Object *svm = model_svm(ctx->model, pointer->value, NULL);
    const HostBlock *block = value_block(pointer->value);
    if (svm && svm->references <= 0)
        report_freed(ctx, svm, "freed again");
    else if (svm)
        remark(check_in_use(ctx, svm, "freed", NULL),
               "clSVMFree does not wait: call clFinish first, or use clEnqueueSVMFree");
    else if (value_is_host_memory(pointer->value))
        note_block(ctx,
                   report(ctx, pointer->span, "%s is given to clSVMFree, but does not come from clSVMAlloc",
                          block_phrase(ctx, block)),
                   block);
}

// A run does not see the host's accesses, but data that a kernel expects has to have come from somewhere.
static bool is_filled_unmapped(const Use *use)
{
    return use->in_kernel.read_first.file && is_coarse(use->object) &&
           !memory_storage(use->object)->is_written;
}

static void report_never_mapped(RuleContext *ctx, const Use *use)
{
    Diagnostic *d =
        report(ctx, ctx->site->span, "the kernel reads coarse-grained SVM that was never mapped for writing");
    note_at(d, use->object->made, "it is allocated here");
    note(d, use->in_kernel.read_first, "the kernel reads it here");
    remark(d, "what the host writes counts only between clEnqueueSVMMap and clEnqueueSVMUnmap");
}

static bool is_argument(const Command *launch, const Object *svm)
{
    for (uint32_t i = 0; i < launch->uses.count; i++)
        if (launch->uses.items[i].object == svm)
            return true;
    return false;
}

// An allocation that a pointer to `target` in `holder` seems to lead to, since no kernel was ever given it.
// Where the types do not tell, a struct that points to its own kind is taken to stay in its allocation.
static const Object *hidden_allocation(const Model *model, const IrType *holder, const IrType *target)
{
    for (const GList *link = model_objects(model); link; link = link->next) {
        const Object *object = link->data;
        if (!object_is_svm(object) || object->references <= 0 || memory_storage(object)->last_launch ||
            is_argument(model_command(model), object))
            continue;
        const IrType *element = object->memory->element;
        if (element ? element->name == target->name : holder->name != target->name)
            return object;
    }
    return NULL;
}

static void check_indirect(RuleContext *ctx, const Call *call, const Use *use)
{
    const Kernel *kernel = launched_body(call);
    ArgSlot slot = arg_slot(kernel, use->arg_index);
    const Region *region = slot.param ? &kernel->signature->usage->params[slot.index] : NULL;
    if (!region || !region->followed || !slot.param->data || model_has_indirect_svm(ctx->model) ||
        !object_is_private(call_handle(call, ROLE_KERNEL)))
        return;
    const IrType *target = ir_element(region->followed->type)->target;
    const Object *hidden = target ? hidden_allocation(ctx->model, slot.param->data, target) : NULL;
    if (!hidden)
        return;
    Diagnostic *d = report(ctx, call_span(call), "%s follows '%s' to SVM that is not among its arguments",
                           kernel_phrase(ctx, kernel), region->followed->name);
    note(d, region->followed_at, "the kernel follows it here");
    note_at(d, hidden->made, "no kernel is given this allocation");
    remark(d, "a driver need not make it resident: list it in CL_KERNEL_EXEC_INFO_SVM_PTRS, with "
              "clSetKernelExecInfo");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->id == API_clSetKernelArg)
        check_argument(ctx, call);
    if (call->function->id == API_clSVMFree)
        check_free(ctx, call_argument(call, ROLE_SVM_PTR));
    const Command *command = model_command(ctx->model);
    for (uint32_t i = 0; command && i < command->uses.count; i++) {
        const Use *use = &command->uses.items[i];
        if (!object_is_svm(use->object))
            continue;
        if (use->arg_index >= 0)
            check_indirect(ctx, call, use);
        if (use->object->references <= 0)
            report_freed(ctx, use->object, "given to a command");
        else if (call->is_live && is_filled_unmapped(use) && !model_has_indirect_svm(ctx->model))
            report_never_mapped(ctx, use);
        else if (is_coarse(use->object) && use->arg_index >= 0)
            check_use_while_mapped(ctx, call, use);
    }
}

const Rule rule_svm_protocol = {
    {"svm-protocol", "memory", SEVERITY_WARNING,
     "SVM that is touched unmapped, passed as a buffer, or freed wrongly", .runs_live = true},
    .on_call = on_call,
    .on_host_access = on_host_access,
    .on_host_end = on_host_end,
};
