// Reads a memory object from the call that makes it, and follows the state of its bytes.
#include "model/memory.h"

#include "model/host_state.h"
#include "model/state.h"

#include <CL/cl.h>

static Memory unknown_memory(void)
{
    Number unknown = number_unknown();
    return (Memory){.size = unknown,
                    .image = {0, 0, 0, unknown, unknown, unknown, unknown, unknown, unknown}};
}

static Image describe_image(const Call *call)
{
    const Argument *format = call_argument(call, ROLE_IMAGE_FORMAT);
    const Argument *desc = call_argument(call, ROLE_IMAGE_DESC);
    Image image = {.channel_order = value_bits(argument_item(format, 0)),
                   .channel_type = value_bits(argument_item(format, 1))};
    if (desc) {
        image.type = value_bits(argument_item(desc, DESC_TYPE));
        image.width = value_number(argument_item(desc, DESC_WIDTH));
        image.height = value_number(argument_item(desc, DESC_HEIGHT));
        image.depth = value_number(argument_item(desc, DESC_DEPTH));
        image.array_size = value_number(argument_item(desc, DESC_ARRAY_SIZE));
        image.row_pitch = value_number(argument_item(desc, DESC_ROW_PITCH));
        image.slice_pitch = value_number(argument_item(desc, DESC_SLICE_PITCH));
        return image;
    }
    bool is_3d = call->function->id == API_clCreateImage3D;
    image.type = is_3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    image.width = call_number(call, ROLE_WIDTH);
    image.height = call_number(call, ROLE_HEIGHT);
    image.row_pitch = call_number(call, ROLE_ROW_PITCH);
    if (is_3d) {
        image.depth = call_number(call, ROLE_DEPTH);
        image.slice_pitch = call_number(call, ROLE_SLICE_PITCH);
    }
    return image;
}

// As a plane of a planar image is, which takes its sides from that image.
static bool is_part_of_image(const Call *call, const Object *parent)
{
    const Argument *desc = call_argument(call, ROLE_IMAGE_DESC);
    if (parent && parent->memory->kind != MEMORY_UNKNOWN)
        return parent->memory->kind == MEMORY_IMAGE;
    return desc && !value_is_null(argument_item(desc, DESC_BUFFER)) &&
           value_is_null(argument_item(desc, DESC_WIDTH));
}

static void inherit(Memory *memory, const Memory *parent)
{
    uint64_t kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    uint64_t host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    if (memory->has_flags && !(memory->flags & kernel_access))
        memory->flags |= parent->flags & kernel_access;
    if (memory->has_flags && !(memory->flags & host_access))
        memory->flags |= parent->flags & host_access;
    memory->element = parent->element;
    memory->element_is_data = parent->element_is_data;
}

static void take_element(Memory *memory, Value data)
{
    const IrType *element = value_element(data);
    // Zeros are the same in any type of number.
    if (!element || (data.block->is_cleared && element->kind != TYPE_RECORD))
        return;
    // A buffer that holds one type and then another has none.
    if (!memory->element_is_data)
        memory->element = element;
    else if (memory->element && memory->element->name != element->name)
        memory->element = NULL;
    memory->element_is_data = true;
}

Memory memory_describe(const Call *call)
{
    Memory memory = unknown_memory();
    const Argument *flags = call_argument(call, ROLE_MEM_FLAGS), *size = call_argument(call, ROLE_SIZE);
    const Argument *region = call_argument(call, ROLE_BUFFER_REGION);
    int64_t constant;
    memory.has_flags = flags && value_constant(flags->value, &constant);
    memory.flags = memory.has_flags ? constant : 0;
    memory.flags_node = flags ? flags->node : NULL;

    if (call_argument(call, ROLE_IMAGE_FORMAT)) {
        memory.kind = MEMORY_IMAGE;
        memory.image = describe_image(call);
        memory.parent =
            value_object_of(argument_item(call_argument(call, ROLE_IMAGE_DESC), DESC_BUFFER), HANDLE_MEM);
        if (is_part_of_image(call, memory.parent))
            memory.image.width = memory.image.height = memory.image.depth = memory.image.row_pitch =
                number_unknown();
    } else if (region) {
        memory.kind = MEMORY_BUFFER;
        memory.parent = call_handle(call, ROLE_MEM);
        memory.origin = value_number(argument_item(region, 0));
        memory.size = value_number(argument_item(region, 1));
    } else if (size) {
        memory.kind = MEMORY_BUFFER;
        memory.size = value_number(size->value);
        memory.size_node = size->node;
        if (value_measure(size->value))
            memory.element = ir_element(size->value.measure->measured);
    } else if (call->function->id == API_clCreatePipe) {
        memory.kind = MEMORY_PIPE;
    }
    if (call->function->id == API_clSVMAlloc)
        memory.kind = MEMORY_SVM;
    if (memory.parent)
        inherit(&memory, memory.parent->memory);

    Value host = call_value(call, ROLE_HOST_PTR);
    take_element(&memory, host);
    if (memory.flags & CL_MEM_USE_HOST_PTR)
        memory.host = host;
    return memory;
}

void memory_init(Model *model, Object *object, const Call *call)
{
    Memory *memory = object->memory = g_new(Memory, 1);
    *memory = call ? memory_describe(call) : unknown_memory();
    Storage *storage = &memory->storage;
    Value host = call ? call_value(call, ROLE_HOST_PTR) : (Value){VALUE_UNKNOWN};
    // Properties may import memory that is already there.
    const Argument *properties = call ? call_argument(call, ROLE_PROPERTIES) : NULL;
    storage->is_written = !value_is_null(host) || (properties && !value_is_null(properties->value));
    if (memory->kind == MEMORY_BUFFER && value_block(host))
        storage->mirror = (Mirror){call->site, host, {number_of(0), memory->size}, host.block->writes};
    if (value_block(memory->host))
        LIST_PUSH(&model->arena, &host_watch(model, host.block)->buffers, object_pin(object));
    if (!memory->parent && memory->kind == MEMORY_BUFFER && call && call_argument(call, ROLE_BUFFER_REGION))
        storage->is_exposed = true;
}

void memory_finish(Object *object)
{
    if (object->memory->storage.mappings)
        g_array_unref(object->memory->storage.mappings);
}

void memory_expose(Object *object)
{
    Storage *storage = memory_storage(object);
    storage->is_written = storage->is_exposed = true;
}

static void note_write(Object *object, const Use *use, const Call *call)
{
    Storage *storage = memory_storage(object);
    HostBlock *behind = value_block(memory_root(object)->memory->host);
    bool is_first = !storage->is_written && call->function->id == API_clEnqueueWriteBuffer &&
                    number_is(use->range.offset, 0);
    storage->first_write = is_first ? call->site : NULL;
    storage->first_bytes = use->range.size;
    storage->is_written = true;
    storage->mirror.site = NULL;
    storage->device_change = use->writes && use->arg_index >= 0 ? call->site : NULL;
    if (behind)
        behind->writes++;

    Value source = call_value(call, ROLE_SRC_HOST);
    take_element(object->memory, source);
    if (call->function->id == API_clEnqueueWriteBuffer && value_block(source))
        storage->mirror = (Mirror){call->site, source, use->range, source.block->writes};
}

void memory_apply_use(const Use *use, const Call *call)
{
    Storage *storage = memory_storage(use->object);
    storage->host_change = storage->first_fill = NULL;
    if (use->arg_index >= 0)
        storage->last_launch = call->site;
    else
        storage->device_change = NULL;
    if (use->may_write)
        note_write(use->object, use, call);
}
