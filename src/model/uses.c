// The memory that a command reads and writes.
#include "model/host_state.h"
#include "model/memory.h"
#include "model/state.h"

#include <CL/cl.h>

static Number origin_in_root(const Object *object)
{
    const Memory *memory = object->memory;
    return memory->parent ? number_add(memory->origin, origin_in_root(memory->parent)) : number_of(0);
}

void command_add_use(Model *model, Use use)
{
    object_pin(use.object);
    LIST_PUSH(&model->arena, &model->commands.present->uses, use);
}

static void add_use(Model *model, Use use)
{
    use.range.offset = number_add(use.range.offset, origin_in_root(use.object));
    command_add_use(model, use);
}

void command_add_host(Model *model, HostAccess access)
{
    LIST_PUSH(&model->arena, &model->commands.present->host_uses, access);
}

static bool is_all_zero(const Argument *triple)
{
    return value_is_null(argument_item(triple, 0)) && value_is_null(argument_item(triple, 1)) &&
           value_is_null(argument_item(triple, 2));
}

// Of a rectangle or a part of an image, no more is kept than whether it begins at the beginning.
static Range call_range(const Call *call, ApiRole offset, ApiRole origin)
{
    const Argument *corner = call_argument(call, origin);
    Number begin = corner && is_all_zero(corner) ? number_of(0) : call_number(call, offset);
    return (Range){begin, call_number(call, ROLE_SIZE)};
}

// The roles of what a transfer reads, or of what it writes.
typedef struct {
    ApiRole memory, host, offset, origin, row_pitch;
    bool writes;
} Side;

static const Side source = {ROLE_SRC_MEM,    ROLE_SRC_HOST,      ROLE_SRC_OFFSET,
                            ROLE_SRC_ORIGIN, ROLE_SRC_ROW_PITCH, false};
static const Side destination = {ROLE_DST_MEM,    ROLE_DST_HOST,      ROLE_DST_OFFSET,
                                 ROLE_DST_ORIGIN, ROLE_DST_ROW_PITCH, true};

static HostAccess host_side(const Call *call, const Side *side, Range range)
{
    HostAccess access = {call_value(call, side->host), range.size, side->writes};
    const Argument *region = call_argument(call, ROLE_REGION);
    bool is_rectangle = call_argument(call, ROLE_SRC_ORIGIN) && call_argument(call, ROLE_DST_ORIGIN);
    bool is_packed_image = !is_rectangle && region && value_is_null(call_value(call, side->row_pitch));
    if (is_rectangle && !number_is(range.offset, 0))
        access.pointer.number = number_unknown();
    else if (is_packed_image) // a pixel has at least one byte
        access.size =
            number_mul(value_number(argument_item(region, 0)), value_number(argument_item(region, 1)));
    return access;
}

static void add_side(Model *model, const Call *call, const Side *side)
{
    Object *object = call_handle(call, side->memory);
    Range range = call_range(call, side->offset, side->origin);
    Value pointer = call_value(call, side->host);
    if (!object)
        object = model_svm(model, pointer, &range.offset);
    if (object)
        add_use(model, (Use){object, range, !side->writes, side->writes, .may_write = side->writes,
                             .arg_index = -1});
    else if (value_block(pointer))
        command_add_host(model, host_side(call, side, range));
}

static void add_map(Model *model, const Call *call)
{
    Range range = call_range(call, ROLE_OFFSET, ROLE_ORIGIN);
    Object *object = call_handle(call, ROLE_MEM);
    if (!object)
        object = model_svm(model, call_value(call, ROLE_SVM_PTR), &range.offset);
    uint64_t flags = call_bits(call, ROLE_MAP_FLAGS);
    if (object)
        add_use(model, (Use){object, range, flags & CL_MAP_READ, flags & ~(uint64_t)CL_MAP_READ,
                             .may_write = flags != CL_MAP_READ, .arg_index = -1});
}

// It changes no byte for the host, but needs the allocation until it has run.
static void add_svm_unmap(Model *model, const Call *call)
{
    Range range = {.size = number_unknown()};
    Object *svm = model_svm(model, call_value(call, ROLE_SVM_PTR), &range.offset);
    if (svm)
        add_use(model, (Use){svm, range, .arg_index = -1});
}

// A foreign kernel is known only by the place that holds it, and a general wrapper holds many.
static bool is_misjudged(const Object *kernel)
{
    const Signature *signature = kernel->kernel->signature;
    return kernel->is_foreign && signature && kernel->kernel->args.count != signature->param_count;
}

static void add_launch(Model *model, const Call *call)
{
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    if (!kernel)
        return;
    Command *command = model->commands.present;
    const Argument *offset = call_argument(call, ROLE_GLOBAL_OFFSET);
    command->is_first_launch = !kernel->kernel->was_launched && !kernel->is_foreign;
    command->kernel_name = g_intern_string(kernel->kernel->name);
    for (uint32_t i = 0; offset && !value_is_null(offset->value) && i < MAX(offset->item_count, 1); i++)
        command->has_offset |= !value_is_null(argument_item(offset, i));

    for (uint32_t i = 0; i < kernel->kernel->args.count; i++) {
        Value value = kernel->kernel->args.items[i].value;
        Number begin = number_of(0);
        Object *object = value_object_of(value, HANDLE_MEM);
        if (!object && !(object = model_svm(model, value, &begin))) {
            command->scalars = hash_mix(command->scalars, value_hash(value));
            continue;
        }
        ArgUse use =
            is_misjudged(kernel) ? (ArgUse){.may_read = true, .may_write = true} : kernel_arg_use(kernel, i);
        Range range = {begin, number_sub(object->memory->size, begin)};
        add_use(model, (Use){object, range, use.read.file, use.write.file, use.may_write, (int)i, use});
        if (object_is_svm(object) && use.write.file && !call->is_live) {
            Launch launch = launch_of(call, kernel->kernel);
            command->launch = arena_copy(&model->arena, &launch, sizeof launch);
            command->usage = kernel->kernel->signature->usage;
        }
    }
}

void command_find_uses(Model *model, const Call *call)
{
    switch (call->function->action) {
    case ACTION_TRANSFER:
        add_side(model, call, &source);
        add_side(model, call, &destination);
        break;
    case ACTION_MAP:
        add_map(model, call);
        break;
    case ACTION_UNMAP:
        add_svm_unmap(model, call);
        break;
    case ACTION_LAUNCH:
        add_launch(model, call);
        break;
    default:
        break;
    }
}

// The kernel may itself fill the buffer, through another parameter.
static bool is_written_otherwise(const Command *launch, const Use *use)
{
    for (uint32_t i = 0; i < launch->uses.count; i++) {
        const Use *other = &launch->uses.items[i];
        if (other != use && other->may_write && memory_root(other->object) == memory_root(use->object))
            return true;
    }
    return false;
}

const Use *command_unwritten_use(const Model *model, const Command *command)
{
    for (uint32_t i = 0; i < command->uses.count; i++) {
        const Use *use = &command->uses.items[i];
        MemoryKind kind = use->object->memory->kind;
        if (!use->in_kernel.read_first.file || memory_storage(use->object)->is_written ||
            is_written_otherwise(command, use) || (kind != MEMORY_BUFFER && kind != MEMORY_IMAGE))
            continue;
        // While a user event holds the launch back, the data may yet come.
        return command_is_held(model, command) ? NULL : use;
    }
    return NULL;
}

static void spread_garbage(const Model *model, const Command *command)
{
    const Use *unwritten = command_unwritten_use(model, command);
    Garbage garbage = {0};
    if (unwritten)
        garbage = (Garbage){command->site, unwritten->object->made, unwritten->in_kernel.read_first};
    for (uint32_t i = 0; !garbage.launch && i < command->uses.count; i++)
        if (command->uses.items[i].reads)
            garbage = memory_storage(command->uses.items[i].object)->garbage;
    for (uint32_t i = 0; i < command->uses.count; i++)
        if (command->uses.items[i].may_write)
            memory_storage(command->uses.items[i].object)->garbage = garbage;
}

static void apply_to_listed(const Call *call)
{
    const Argument *list = call_argument(call, ROLE_MEMS);
    for (uint32_t i = 0; list && i < list->item_count; i++) {
        Object *object = value_object_of(list->items[i], HANDLE_MEM);
        // FPGA programs hand memory over by migration. Native kernels and OpenGL may do anything.
        if (object && call->function->id == API_clEnqueueMigrateMemObjects)
            memory_storage(object)->device_change = memory_storage(object)->host_change =
                memory_storage(object)->first_fill = NULL;
        else if (object)
            memory_expose(object);
    }
}

void command_apply_uses(Model *model, const Call *call)
{
    const Command *command = model->commands.present;
    const Use *unwritten = call->is_live ? NULL : command_unwritten_use(model, command);
    if (unwritten) // once is enough to say
        memory_storage(unwritten->object)->is_written = true;
    if (call->is_live)
        spread_garbage(model, command);
    for (uint32_t i = 0; i < command->uses.count; i++)
        memory_apply_use(&command->uses.items[i], call);
    for (uint32_t i = 0; i < command->host_uses.count; i++) {
        const HostAccess *access = &command->host_uses.items[i];
        host_watch(model, access->pointer.block)->is_written |= access->writes;
        access->pointer.block->writes += access->writes;
    }
    apply_to_listed(call);
}
