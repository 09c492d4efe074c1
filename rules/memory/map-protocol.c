// map-protocol: the host and the device use a buffer's memory without handing it over by map and unmap.
#include "model/host_state.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/memory/mapped_use.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void check_mapped_access(RuleContext *ctx, const HostAccess *access, const HostBlock *block)
{
    const HostState *state = block->state;
    const char *name = block->name ? block_phrase(ctx, block) : "the mapped pointer";
    Diagnostic *d = NULL;
    if (state->unmapped) {
        d = report(ctx, ctx->site->span, "%s is used after the buffer was unmapped", name);
        note_block(ctx, d, block);
        note_path(ctx, d, state->unmapped, "it is unmapped here");
        remark(d, "the pointer is valid only until the unmap; a driver that maps by copying frees it");
    } else if (access->writes && state->map_flags == CL_MAP_READ) {
        d = report(ctx, ctx->site->span, "%s is written, but was mapped with CL_MAP_READ alone", name);
        note_block(ctx, d, block);
        remark(d, "the change need not reach the buffer; add CL_MAP_WRITE");
    } else if (!access->writes && state->map_flags == CL_MAP_WRITE_INVALIDATE_REGION && !state->is_written &&
               !block->has_escaped) {
        d = report(ctx, ctx->site->span,
                   "%s is read, but CL_MAP_WRITE_INVALIDATE_REGION discards the content", name);
        note_block(ctx, d, block);
    }
}

static void check_stale_read(RuleContext *ctx, const HostAccess *access, const Object *buffer)
{
    const Storage *storage = memory_storage(buffer);
    if (!storage->device_change || storage->is_exposed ||
        !host_accesses_meet(access, &(HostAccess){buffer->memory->host, buffer->memory->size}))
        return;
    Diagnostic *d = report(ctx, ctx->site->span, "results are read from %s with no map or read of %s",
                           block_phrase(ctx, access->pointer.block), object_phrase(ctx, buffer));
    note(d, buffer->made->span, "CL_MEM_USE_HOST_PTR lets the driver keep its own copy");
    note_path(ctx, d, storage->device_change, "a kernel writes the buffer here");
    remark(d, "on a discrete GPU the host memory still has the old values, even after clFinish; map the "
              "buffer first");
}

static void on_host_access(RuleContext *ctx, const HostAccess *access)
{
    const HostBlock *block = value_block(access->pointer);
    if (!block || !block->state)
        return;
    if (block->kind == BLOCK_MAPPED)
        check_mapped_access(ctx, access, block);
    for (uint32_t i = 0; !access->writes && block->kind != BLOCK_SVM && i < block->state->buffers.count; i++)
        check_stale_read(ctx, access, block->state->buffers.items[i]);
}

static void on_host_end(RuleContext *ctx, const HostBlock *block)
{
    // Under CL_MEM_USE_HOST_PTR the mapped pointer is the program's own.
    const Object *object = block->kind == BLOCK_MAPPED && block->state ? block->state->object : NULL;
    if (object && memory_root(object)->memory->has_flags &&
        !memory_has(memory_root(object), CL_MEM_USE_HOST_PTR))
        note_block(
            ctx,
            report(ctx, ctx->site->span, "a mapped pointer is freed, but belongs to the driver; unmap it"),
            block);
}

static bool is_within(const Site *site, const IrNode *loop)
{
    return site && (site->loop == loop || is_within(site->caller, loop) || holds_node(loop, site->node));
}

static bool wraps_around(const IrNode *node)
{
    return node->kind == IR_BINARY && (node->op == OP_MOD || node->op == OP_BIT_AND) &&
           is_constant(node->children[1]);
}

static bool is_ring(const IrNode *node)
{
    const IrNode *index = node->kind == IR_INDEX ? ir_without_casts(node->children[1]) : NULL;
    if (index && index->kind == IR_VAR)
        index = ir_without_casts(initializer_of(index->var));
    return index && wraps_around(index);
}

// A loop that takes its buffers from a ring, as in `slots[frame % 3]`, comes back to each in passes that no
// path runs.
static const Site *refill_in_ring(const Site *launch, const Object *buffer)
{
    const Site *fill = memory_storage(buffer)->first_fill;
    const IrNode *loop = launch->loop;
    return fill && loop && is_within(fill, loop) && !is_within(buffer->made, loop) &&
                   find_where(loop, is_ring)
               ? fill
               : NULL;
}

static void check_stale_input(RuleContext *ctx, const Use *use)
{
    const Storage *storage = memory_storage(use->object);
    const HostBlock *block = value_block(memory_root(use->object)->memory->host);
    const Site *change = storage->host_change ? storage->host_change : refill_in_ring(ctx->site, use->object);
    if (!use->in_kernel.read.file || !change || storage->is_exposed || block->kind == BLOCK_SVM)
        return;
    Diagnostic *d = report(ctx, change->span, "%s is changed with no map or write of %s",
                           block_phrase(ctx, block), object_phrase(ctx, use->object));
    note_at(d, storage->last_launch ? storage->last_launch : ctx->site,
            "under CL_MEM_USE_HOST_PTR the driver may keep a copy from this launch on");
    if (storage->last_launch)
        note_at(d, ctx->site, "this launch may then read the old values");
    else
        remark(d, "when the loop comes back to this buffer, the kernel may read the old values");
}

static void check_unmap(RuleContext *ctx, const Call *call)
{
    const Argument *pointer = call_argument(call, ROLE_MAPPED_PTR);
    const Object *object = call_handle(call, ROLE_MEM);
    const HostBlock *block = value_block(pointer->value);
    if (!object || !object_is_private(object) || memory_storage(object)->is_exposed ||
        memory_find_mapping(object, pointer->value) >= 0 || !value_is_address(pointer->value) ||
        pointer->value.number.sum)
        return;
    // A map of such a buffer gives its host memory, which may be this.
    const Memory *root = memory_root(object)->memory;
    if (root->flags & CL_MEM_USE_HOST_PTR &&
        (!value_block(root->host) || root->host.block->kind == BLOCK_UNKNOWN) && !call->is_live)
        return;
    bool is_again = block && block->kind == BLOCK_MAPPED && block->state && block->state->unmapped;
    Diagnostic *d =
        report(ctx, pointer->span,
               is_again ? "%s is unmapped twice" : "this pointer is not one that a map of %s gave",
               object_phrase(ctx, object));
    note_block(ctx, d, block);
    if (is_again)
        note_path(ctx, d, block->state->unmapped, "it is first unmapped here");
    remark_fails_with(d, CL_INVALID_VALUE);
}

// A staging buffer, which no kernel uses, may stay mapped.
static void check_left_mapped(RuleContext *ctx, const Object *object)
{
    const Storage *storage = memory_storage(object);
    if (object->memory->parent || object_is_svm(object) || !storage->last_launch || storage->is_exposed ||
        !memory_mapping_count(object))
        return;
    Diagnostic *d = report(ctx, memory_mapping(object, 0)->site->span, "%s is mapped and never unmapped",
                           object_phrase(ctx, object));
    note_at(d, storage->last_launch, "a kernel uses it here");
    if (!site_ends_main(ctx->site))
        note_at(d, ctx->site, "it is still mapped here");
    remark(d, "call clEnqueueUnmapMemObject when the host is done with it");
}

static void check_flags(RuleContext *ctx, const Call *call)
{
    const Argument *flags = call_argument(call, ROLE_MAP_FLAGS);
    // Flags that are wrongly joined to 0 are a matter for `create-flags`.
    const IrNode *origin = ir_without_casts(flags->value.origin);
    if (!value_is_null(flags->value) || (origin && origin->kind == IR_BINARY))
        return;
    remark(report(ctx, flags->span, "the map's flags are 0, so it is neither for reading nor for writing"),
           "a driver that maps by copying may then copy nothing; give CL_MAP_READ, CL_MAP_WRITE or both");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Command *command = model_command(ctx->model);
    for (uint32_t i = 0; command && i < command->uses.count; i++)
        if (!object_is_svm(command->uses.items[i].object)) {
            check_use_while_mapped(ctx, call, &command->uses.items[i]);
            check_stale_input(ctx, &command->uses.items[i]);
        }
    for (uint32_t i = 0; command && i < command->host_uses.count; i++) {
        const HostAccess *use = &command->host_uses.items[i];
        if (use->pointer.block->kind == BLOCK_MAPPED && use->pointer.block->state &&
            use->pointer.block->state->unmapped)
            check_mapped_access(ctx, use, use->pointer.block);
    }
    if (call->function->action == ACTION_MAP)
        check_flags(ctx, call);
    const Object *object = call_handle(call, ROLE_MEM);
    if (call->function->id == API_clEnqueueUnmapMemObject)
        check_unmap(ctx, call);
    else if (call->function->id == API_clReleaseMemObject && object && object_is_private(object) &&
             object->references == 1)
        check_left_mapped(ctx, object);
}

static void on_end(RuleContext *ctx)
{
    for (const GList *link = model_objects(ctx->model); link; link = link->next) {
        const Object *object = link->data;
        if (object->kind == HANDLE_MEM && object_is_private(object) && object->references > 0)
            check_left_mapped(ctx, object);
    }
}

const Rule rule_map_protocol = {
    {"map-protocol", "memory", SEVERITY_WARNING, "Memory that is used on the wrong side of a map or an unmap",
     .runs_live = true},
    .on_call = on_call,
    .on_host_access = on_host_access,
    .on_host_end = on_host_end,
    .on_exit = on_end,
};
