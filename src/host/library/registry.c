#include "host/library/registry.h"

#include "host/library/std_strings.h"
#include "host/memory/memory.h"
#include "kernel/locate/recipe.h"
#include "model/kernel.h"
#include "model/program.h"
#include "query/syntax.h"
#include "query/types.h"

struct LookupKey {
    const char *name;
    const Site *site;
};

static struct LookupKey *key_new(Machine *m, const Text *text, const IrNode *at)
{
    const char *name = text_known(&m->arena, text);
    return name && at
               ? arena_copy(&m->arena, &(struct LookupKey){name, site_at(m, at)}, sizeof(struct LookupKey))
               : NULL;
}

static const Binding *kernel_named(Machine *m, const struct LookupKey *key)
{
    if (!key || !m->world->kernels)
        return NULL;
    Anchors anchors = site_anchors(key->site);
    const Binding *binding = recipe_bind(m->world->kernels, NULL, key->name, &anchors);
    return binding->signature || binding->shortfall == SHORTFALL_PARAMETERS ? binding : NULL;
}

static bool is_unknown_memory(Value value)
{
    return value_block(value) && value.block->kind == BLOCK_UNKNOWN;
}

void note_key(Machine *m, Value entry, const Text *key, const IrNode *at)
{
    if (is_unknown_memory(entry))
        entry.block->contents->key = key_new(m, key, at);
}

const void *kernel_under_key(Machine *m, const HostBlock *block, HandleKind kind)
{
    return kind == HANDLE_KERNEL ? kernel_named(m, block->contents->key) : NULL;
}

static const Text *name_among(Machine *m, const Invocation *call)
{
    int position = name_parameter(call->callee);
    return position >= 0 && (uint32_t)position < call->count && call->written[position]
               ? text_of_argument(m, call, position)
               : NULL;
}

Value suppose_lookup(Machine *m, const Invocation *call, Value result)
{
    if (!call->callee || !call->node || !m->frame->forks)
        return result;
    const IrType *type = call->callee->result;
    const Object *kernel = value_object_of(result, HANDLE_KERNEL);
    if (kernel && kernel->is_foreign && !model_identity(kernel)) {
        const void *identity = kernel_named(m, key_new(m, name_among(m, call), call->node));
        if (identity)
            result.object = model_foreign(m->model, HANDLE_KERNEL, identity);
    } else if (is_unknown_memory(result) && !result.block->contents->cells.count && type->target &&
               (type->target->kind == TYPE_RECORD || type->target->handle == HANDLE_KERNEL)) {
        note_key(m, result, name_among(m, call), call->node);
    }
    return result;
}

static const Binding *binding_of_names(Machine *m, NameLiterals names, const Site *site)
{
    const Binding *all = NULL;
    for (uint32_t i = 0; i < names.count; i++) {
        const Binding *one = kernel_named(m, &(struct LookupKey){names.items[i]->string->bytes, site});
        if (!(all = i ? binding_join(all, one) : one))
            return NULL;
    }
    return all;
}

// In a call of OpenCL or of the bindings.
static const IrNode *written_kernel(const IrNode *call)
{
    for (uint32_t i = 1; i < call->count; i++)
        if (past_pointer(call->children[i]->type)->handle == HANDLE_KERNEL)
            return call->children[i];
    return api_argument(call, ROLE_KERNEL);
}

void identify_kernel(Machine *m, const Call *call)
{
    Object *kernel = call_handle(call, ROLE_KERNEL);
    if (!kernel || !kernel->is_foreign || model_identity(kernel))
        return;
    const IrNode *node = call->site->node->kind == IR_CALL ? written_kernel(call->site->node) : NULL;
    for (const Frame *frame = m->frame; node; frame = frame->caller) {
        NameLiterals names = names_stored_in(m->world->kernel_stores, frame->function, node);
        const Binding *binding = binding_of_names(m, names, call->site);
        if (binding) {
            kernel_identify(kernel, binding);
            return;
        }
        const IrVar *parameter = parameter_with_kernel(node);
        node = parameter && parameter->owner == frame->function && frame->site &&
                       frame->site->node->kind == IR_CALL && ir_callee(frame->site->node) &&
                       !frame->function->is_lambda
                   ? ir_child(frame->site->node, parameter->slot + 1)
                   : NULL;
    }
}
