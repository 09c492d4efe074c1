// Gives a launch its shadow memory: flags for the bytes that were written, and cells for races.
#include "sanitizer/runtime/launch.h"

static bool is_in_global_memory(const PlanObject *param)
{
    return param->kind == OBJECT_POINTER && param->space != MEMORY_LOCAL;
}

void attach_flags(Launch *launch)
{
    bool is_blind = launch->planned->writes_unseen || has_unseen_commands;
    if (has_unseen_commands)
        launch->limit =
            "buffers are not checked for uninitialized reads, since an extension's commands may write them";
    for (cl_uint i = 0; i < launch->kernel->argument_count; i++) {
        Binding *binding = &launch->bindings[i];
        if (is_blind)
            memory_all_written(binding->root);
        if (!binding->root || !binding->root->may_be_unwritten)
            continue;
        if (!memory_prepare_flags(binding->root, launch->device)) {
            launch->limit =
                "the check 'uninitialized' was dropped for a buffer: its flags do not fit on the device";
            continue;
        }
        binding->flags = binding->root->flags;
        binding->region.first_flag = binding->origin;
        below->clRetainEvent(launch->waits[launch->wait_count++] = binding->root->flags_ready);
    }
}

// Arguments in one block share their cells, where those have one size. A block that none writes has no race.
static void assign_global_cells(Launch *launch)
{
    cl_uint count = launch->kernel->argument_count;
    for (cl_uint i = 0; i < count; i++) {
        const Binding *first = &launch->bindings[i];
        unsigned shift = launch->params[i].cell_shift;
        if (!first->block || first->region.first_cell || !launch->params[i].is_written)
            continue;
        uint64_t begin = UINT64_MAX, end = 0;
        for (int is_measured = 0; is_measured < 2; is_measured++) {
            for (cl_uint j = 0; j < count; j++) {
                Binding *other = &launch->bindings[j];
                if (other->block != first->block || launch->params[j].cell_shift != shift ||
                    other->origin % (1u << shift))
                    continue;
                begin = other->origin < begin ? other->origin : begin;
                end = other->origin + other->region.size > end ? other->origin + other->region.size : end;
                if (is_measured)
                    other->region.first_cell = launch->cells + ((other->origin - begin) >> shift) + 1;
            }
        }
        launch->cells += end > begin ? ((end - begin) >> shift) + 1 : 0;
    }
}

// One for each group that can be in flight. A GPU's compute unit holds several times the local memory that it
// offers to one group.
static void assign_slots(Launch *launch, uint64_t groups)
{
    enum { MOST_GROUPS_ON_A_UNIT = 32, LOCAL_MEMORY_FACTOR = 6 };
    const Device *device = launch->device;
    uint64_t each = device->type & CL_DEVICE_TYPE_CPU
                        ? 2
                        : LOCAL_MEMORY_FACTOR * device->local_memory / (launch->local_bytes + 1) + 1;
    uint64_t most = device->units * (each < MOST_GROUPS_ON_A_UNIT ? each : MOST_GROUPS_ON_A_UNIT);
    LaunchArgument *layout = &launch->layout;
    layout->slot_count = !layout->slot_cells ? 0 : groups < most ? groups : most;
    layout->first_slot = (layout->slot_count * sizeof(cl_uint) + CELL_SIZE - 1) / CELL_SIZE;
    launch->cells = layout->first_slot + layout->slot_count * layout->slot_cells;
}

static bool clear_shadow(Launch *launch)
{
    Device *device = launch->device;
    cl_command_queue queue = launch->call->queue;
    uint64_t size = launch->cells * CELL_SIZE;
    if (size > device->largest_buffer || size > device->memory / 4 || size > SIZE_MAX / 2)
        return false;
    cl_command_queue_properties properties = 0;
    below->clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    bool is_in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    Workspace *shadow = workspace_take(device, &device->shadows, size, is_in_order ? queue : NULL, false);
    const cl_ulong zeros[2] = {0};
    if (shadow && below->clEnqueueFillBuffer(queue, shadow->memory, zeros, sizeof zeros, 0, size, 0, NULL,
                                             &launch->waits[launch->wait_count]) == CL_SUCCESS) {
        launch->wait_count++;
        launch->pending->shadow = shadow;
        return true;
    }
    if (shadow && --shadow->users == 0)
        workspace_discard(device, &device->shadows, shadow);
    return false;
}

void attach_cells(Launch *launch)
{
    const Enqueue *call = launch->call;
    double items = 1, groups = 1;
    for (cl_uint i = 0; i < call->dimensions; i++) {
        size_t local = call->local && call->local[i] ? call->local[i] : 1,
               count = (call->global[i] + local - 1) / local;
        groups *= (double)count;
        items *= (double)count * (double)local;
    }
    bool has_names = items <= 1 << ITEM_BITS;
    if (has_names)
        assign_slots(launch, (uint64_t)groups);
    uint64_t local_cells = launch->cells;
    if (has_names && launch->device->checks & CHECK_RACES)
        assign_global_cells(launch);
    if (has_names && (!launch->cells || clear_shadow(launch)))
        return;

    launch->limit =
        has_names ? "the check 'races' was dropped for __global memory: its shadow does not fit on the device"
                  : "the check 'races' was dropped: the launch has more than 268 million work-items";
    for (cl_uint i = 0; i < launch->kernel->argument_count; i++)
        if (is_in_global_memory(&launch->params[i]))
            launch->bindings[i].region.first_cell = 0;
    launch->cells = local_cells;
    if (local_cells && !clear_shadow(launch)) {
        launch->limit = "the checks 'races' and 'uninitialized' were dropped for __local memory: its shadow "
                        "does not fit on the device";
        launch->layout.slot_count = launch->cells = 0;
    }
}
