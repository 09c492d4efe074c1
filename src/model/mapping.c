// Maps and SVM allocations: the calls that give the host a pointer, and those that take it back.
#include "model/host_state.h"
#include "model/memory.h"
#include "model/state.h"

#include <CL/cl.h>

// A run that maps without end must not grow.
enum { MAX_MAPPINGS = 64 };

static Value new_block(Model *model, BlockKind kind, const Call *call, Object *object)
{
    HostBlock *block = ARENA_NEW(&model->arena, HostBlock);
    *block = (HostBlock){kind, .size = call_number(call, ROLE_SIZE), .allocator = call->function->name,
                         .made = call->site};
    host_watch(model, block)->object = object_pin(object);
    return value_of_block(block);
}

void svm_allocate(Model *model, Call *call)
{
    if (call->is_live && value_is_null(call->result))
        return;
    Object *object = object_new(model, HANDLE_MEM, call, NULL);
    if (!call->is_live)
        call->result = new_block(model, BLOCK_SVM, call, object);
    else
        g_tree_replace(model->svm, GSIZE_TO_POINTER(call->result.number.constant), object_pin(object));
    object->memory->host = call->result;
    object->memory->storage.is_written = false;
    object_unpin(object);
}

Object *model_svm(const Model *model, Value pointer, Number *offset)
{
    Object *object = NULL;
    int64_t address;
    if (value_block(pointer) && pointer.block->kind == BLOCK_SVM && pointer.block->state) {
        object = pointer.block->state->object;
    } else if (value_constant(pointer, &address) && g_tree_nnodes(model->svm)) {
        GTreeNode *above = g_tree_upper_bound(model->svm, GSIZE_TO_POINTER(address));
        GTreeNode *node = above ? g_tree_node_previous(above) : g_tree_node_last(model->svm);
        object = node ? g_tree_node_value(node) : NULL;
        if (object && address - object->memory->host.number.constant >= object->memory->size.constant)
            return NULL;
    }
    if (object && offset)
        *offset = number_sub(pointer.number, object->memory->host.number);
    return object;
}

void svm_free(Model *model, Value pointer, const Call *call)
{
    Object *object = model_svm(model, pointer, NULL);
    if (!object)
        return;
    object_release(object, call);
    if (value_block(pointer))
        pointer.block->ended = call->site;
    else
        g_tree_remove(model->svm, GSIZE_TO_POINTER(object->memory->host.number.constant));
}

static void add_mapping(const Use *use, Value pointer, const Call *call)
{
    Storage *storage = memory_storage(use->object);
    if (!storage->mappings)
        storage->mappings = g_array_new(false, false, sizeof(Mapping));
    if (storage->mappings->len == MAX_MAPPINGS) {
        g_array_remove_index_fast(storage->mappings, 0);
        storage->is_exposed = true;
    }
    Mapping mapping = {call->site, pointer, use->range, call_bits(call, ROLE_MAP_FLAGS)};
    g_array_append_val(storage->mappings, mapping);
}

void mapping_begin(Model *model, Call *call)
{
    const Command *command = model_command(model);
    const Use *use = command->uses.count ? &command->uses.items[0] : NULL;
    const Argument *svm = call_argument(call, ROLE_SVM_PTR);
    if (!svm && !call->is_live) {
        call->result = new_block(model, BLOCK_MAPPED, call, use ? use->object : NULL);
        call->result.block->state->map_flags = call_bits(call, ROLE_MAP_FLAGS);
    }
    Value pointer = svm ? svm->value : call->result;
    if (use)
        add_mapping(use, pointer, call);
    if (value_block(pointer))
        command_add_host(model, (HostAccess){pointer, call_number(call, ROLE_SIZE), .writes = true});
}

static bool same_pointer(Value a, Value b)
{
    return a.kind == b.kind && value_block(a) == value_block(b) && number_equal(a.number, b.number);
}

int memory_find_mapping(const Object *object, Value pointer)
{
    // Under CL_MEM_USE_HOST_PTR a map gives the program's own pointer back.
    Value own = memory_root(object)->memory->host;
    for (int i = (int)memory_mapping_count(object) - 1; i >= 0; i--) {
        const Mapping *mapping = memory_mapping(object, i);
        Value alias = own;
        alias.number = number_add(own.number, mapping->range.offset);
        if (same_pointer(mapping->pointer, pointer) || (value_block(own) && same_pointer(alias, pointer)))
            return i;
    }
    return -1;
}

void mappings_forget(Object *object)
{
    Storage *storage = memory_storage(object);
    if (storage->mappings)
        g_array_set_size(storage->mappings, 0);
    memory_expose(object);
}

// A pointer from out of sight may lead into any of them.
static void forget_svm_mappings(Model *model)
{
    for (GList *link = model->objects.head; link; link = link->next) {
        Object *object = link->data;
        const HostBlock *block = object->kind == HANDLE_MEM ? value_block(object->memory->host) : NULL;
        if (block && block->kind == BLOCK_SVM)
            mappings_forget(object);
    }
}

void mapping_end(Model *model, const Call *call)
{
    const Argument *svm = call_argument(call, ROLE_SVM_PTR);
    Value pointer = svm ? svm->value : call_value(call, ROLE_MAPPED_PTR);
    HostBlock *block = value_block(pointer);
    Object *object = svm ? model_svm(model, pointer, NULL) : call_handle(call, ROLE_MEM);
    if (block && block->state && block->state->object) {
        block->state->unmapped = call->site;
        // A buffer that lies in SVM is mapped at the SVM's own address.
        object = !svm && block->kind == BLOCK_SVM ? object : block->state->object;
    } else if (block && block->kind == BLOCK_MAPPED) {
        host_watch(model, block)->unmapped = call->site;
    }
    if (!object && svm && !call->is_live)
        forget_svm_mappings(model);
    if (!object)
        return;
    int index = memory_find_mapping(object, pointer);
    if (index < 0) {
        mappings_forget(object);
        return;
    }
    // What the host wrote reaches the buffer only when the unmap has run.
    const Mapping *mapping = memory_mapping(object, index);
    if (mapping->flags & ~(uint64_t)CL_MAP_READ && !svm)
        command_add_use(model,
                        (Use){object, mapping->range, .writes = true, .may_write = true, .arg_index = -1});
    g_array_remove_index(memory_storage(object)->mappings, index);
}
