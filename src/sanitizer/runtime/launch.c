// Launches a kernel's twin in its place. Where that cannot be done, the kernel itself runs.
#include "sanitizer/runtime/launch.h"

#include <stdio.h>

cl_int enqueue_kernel(const Enqueue *call)
{
    if (call->is_task)
        return below->clEnqueueTask(call->queue, call->kernel, call->wait_count, call->wait_list,
                                    call->event);
    return below->clEnqueueNDRangeKernel(call->queue, call->kernel, call->dimensions, call->offset,
                                         call->global, call->local, call->wait_count, call->wait_list,
                                         call->event);
}

static void bind_svm(Launch *launch, cl_uint index, const char *address)
{
    Binding *binding = &launch->bindings[index];
    Memory *block = svm_block_at(address);
    if (!block) {                      // the system's own memory, or a pointer that lies outside its block
        enum { FIRST_ADDRESS = 4096 }; // alignment is judged from a region's start
        binding->region = (RegionArgument){(uintptr_t)address - FIRST_ADDRESS, SIZE_MAX - FIRST_ADDRESS};
        launch->limit = "an SVM argument lies in no block from clSVMAlloc, so its bounds are not checked";
        return;
    }
    const char *start = block->tracked.handle;
    *binding = (Binding){block, start, 0, {address - start, block->size}};
    launch->pending->made[index] = block->made;
}

// The driver is asked, since a buffer may come from an extension.
static void bind_buffer(Launch *launch, cl_uint index, cl_mem handle)
{
    Memory *memory = find_tracked(TRACKED_MEMORY, handle);
    launch->pending->made[index] = memory ? memory->made : 0;
    if (launch->params[index].kind != OBJECT_POINTER)
        return;
    size_t size = memory ? memory->size : 0;
    if (!memory)
        below->clGetMemObjectInfo(handle, CL_MEM_SIZE, sizeof size, &size, NULL);
    Memory *root = memory_root(memory);
    launch->bindings[index] =
        (Binding){root, root ? root->tracked.handle : handle, memory ? memory->origin : 0, {0, size}};
}

static void bind_arguments(Launch *launch)
{
    launch->layout.slot_cells = launch->planned->local_cells;
    for (cl_uint i = 0; i < launch->kernel->argument_count; i++) {
        const Argument *argument = &launch->kernel->arguments[i];
        const PlanObject *param = &launch->params[i];
        void *pointer = argument_pointer(argument);
        if (param->kind == OBJECT_POINTER && param->space == MEMORY_LOCAL) {
            launch->bindings[i].region = (RegionArgument){0, argument->size, launch->layout.slot_cells + 1};
            launch->layout.slot_cells += (argument->size >> param->cell_shift) + 1;
        } else if (pointer && argument->is_svm) {
            bind_svm(launch, i, pointer);
        } else if (pointer && param->kind != OBJECT_VARIABLE) {
            bind_buffer(launch, i, pointer);
        }
    }
}

// Blocks that are reached through pointers in memory have no flags at hand, so a write to one would be
// missed.
static bool list_svm(Launch *launch)
{
    uint64_t count = launch->layout.svm_count, *list = allocate(2 * count * sizeof *list), *next = list;
    for (Memory *block = svm_blocks; count && block; block = block->next_svm) {
        if (block->context != launch->device->context)
            continue;
        launch->pending->made[launch->kernel->argument_count + (next - list) / 2] = block->made;
        *next++ = (uintptr_t)block->tracked.handle;
        *next++ = block->size;
        memory_all_written(block);
    }
    if (count)
        launch->svm_list =
            below->clCreateBuffer(launch->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                  2 * count * sizeof *list, list, NULL);
    free(list);
    return !count || launch->svm_list;
}

static cl_int set_own_arguments(const Launch *launch)
{
    const Kernel *kernel = launch->kernel;
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < kernel->argument_count && status == CL_SUCCESS; i++) {
        const Argument *argument = &kernel->arguments[i];
        status = argument->is_svm
                     ? below->clSetKernelArgSVMPointer(launch->twin, i, argument_pointer(argument))
                     : below->clSetKernelArg(launch->twin, i, argument->size, argument->value);
    }
    if (kernel->svm_pointers.is_set)
        below->clSetKernelExecInfo(launch->twin, CL_KERNEL_EXEC_INFO_SVM_PTRS, kernel->svm_pointers.size,
                                   kernel->svm_pointers.value);
    if (kernel->system_svm.is_set)
        below->clSetKernelExecInfo(launch->twin, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                   kernel->system_svm.size, kernel->system_svm.value);
    return status;
}

static bool set_added_arguments(const Launch *launch)
{
    cl_uint index = launch->kernel->argument_count;
    const Workspace *shadow = launch->pending->shadow;
    cl_mem buffers[] = {launch->pending->report->memory, shadow ? shadow->memory : NULL, launch->svm_list};
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        status |= below->clSetKernelArg(launch->twin, index++, sizeof(cl_mem), &buffers[i]);
    status |= below->clSetKernelArg(launch->twin, index++, sizeof launch->layout, &launch->layout);
    for (cl_uint i = 0; i < launch->kernel->argument_count; i++) {
        if (launch->params[i].kind != OBJECT_POINTER)
            continue;
        status |=
            below->clSetKernelArg(launch->twin, index++, sizeof(RegionArgument), &launch->bindings[i].region);
        status |= below->clSetKernelArg(launch->twin, index++, sizeof(cl_mem), &launch->bindings[i].flags);
    }
    return status == CL_SUCCESS;
}

static bool take_report(Launch *launch, const Plan *plan)
{
    Device *device = launch->device;
    Workspace *report = launch->pending->report =
        workspace_take(device, &device->reports, REPORT_SCRATCH_OFFSET + 2 * plan->scratch_size, NULL, true);
    if (report && !report->copy && workspace_mirror(device, report, &launch->waits[launch->wait_count]))
        launch->wait_count++;
    return report && report->copy;
}

// These give the reason why the twin was not launched, or NULL.
static const char *prepare(Launch *launch, const Plan *plan)
{
    Device *device = launch->device;
    cl_ulong local_bytes = 0;
    if (set_own_arguments(launch) != CL_SUCCESS)
        return "its rewritten form did not take its arguments";
    below->clGetKernelWorkGroupInfo(launch->twin, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                    &local_bytes, NULL);
    if ((launch->local_bytes = local_bytes) > device->local_memory)
        return "with the checks it needs more local memory than the device has";

    bind_arguments(launch);
    if (!take_report(launch, plan) || !list_svm(launch))
        return "the device has no memory left for its report";
    if (device->checks & CHECK_UNINITIALIZED)
        attach_flags(launch);
    if (device->checks & (CHECK_RACES | CHECK_UNINITIALIZED))
        attach_cells(launch);
    return set_added_arguments(launch) ? NULL
                                       : "with the checks it has more arguments than the device allows";
}

static const char *start(Launch *launch)
{
    const Enqueue *given = launch->call;
    Pending *pending = launch->pending;
    for (cl_uint i = 0; i < given->wait_count; i++)
        launch->waits[launch->wait_count + i] = given->wait_list[i];
    Enqueue call = *given;
    call.kernel = launch->twin;
    call.wait_count += launch->wait_count;
    call.wait_list = call.wait_count ? launch->waits : NULL;
    call.event = &pending->ended;
    if (enqueue_kernel(&call) != CL_SUCCESS)
        return "with the checks it exceeds a limit of the device, such as its registers";
    if (given->event)
        below->clRetainEvent(*given->event = pending->ended);
    if (below->clEnqueueReadBuffer(call.queue, pending->report->memory, CL_FALSE, 0, sizeof(DeviceReport),
                                   pending->report->copy, 1, &pending->ended, &pending->read) != CL_SUCCESS)
        launch->limit = "its report could not be read from the device";
    return NULL;
}

static const char *unmade_checks(const Device *device)
{
    unsigned missing = host.checks & ~device->checks;
    if (missing & CHECK_UNINITIALIZED)
        return "the checks 'races' and 'uninitialized' were dropped: they need OpenCL 1.2";
    return missing ? "the check 'races' was dropped: it needs OpenCL 1.2 and cl_khr_int64_base_atomics"
                   : NULL;
}

static Pending *new_pending(const Launch *launch, Twin *twin)
{
    const Enqueue *call = launch->call;
    Pending *pending = allocate(
        sizeof *pending + (launch->kernel->argument_count + launch->layout.svm_count) * sizeof(CallMark));
    pending->build = launch->kernel->build;
    pending->build->references++;
    pending->twin = twin;
    pending->kernel = launch->planned;
    pending->mark = host.mark_call();
    pending->dimensions = call->dimensions;
    pending->svm_count = launch->layout.svm_count;
    for (cl_uint i = 0; i < 3; i++) {
        pending->offset[i] = i < call->dimensions && call->offset ? call->offset[i] : 0;
        pending->global[i] = i < call->dimensions && call->global[i] ? call->global[i] : 1;
    }
    return pending;
}

static const char *launch_twin(const Enqueue *call, Kernel *kernel, Twin *twin, uint32_t index)
{
    const Plan *plan = twin->plan;
    const PlanKernel *planned = &plan_kernels(plan)[index];
    if (planned->param_count != kernel->argument_count)
        return "its rewritten form has other parameters";
    Launch launch = {call,
                     kernel,
                     twin->device,
                     planned,
                     plan_objects(plan) + planned->first_param,
                     twin->kernels[index].handle,
                     .limit = planned->limit ? plan_text(plan, planned->limit) : unmade_checks(twin->device)};
    for (const Memory *block = svm_blocks; planned->searches && block; block = block->next_svm)
        launch.layout.svm_count += block->context == twin->device->context;
    launch.pending = new_pending(&launch, twin);
    launch.bindings = allocate(kernel->argument_count * sizeof *launch.bindings);
    launch.waits = allocate((kernel->argument_count + 2 + call->wait_count) * sizeof *launch.waits);
    const char *failure = prepare(&launch, plan);
    failure = failure ? failure : start(&launch);
    if (!failure)
        tell_coverage(&kernel->build->told, (KernelCoverage){kernel->name, launch.pending->mark, true,
                                                             launch.limit ? launch.limit : "",
                                                             launch.cells * CELL_SIZE, flag_bytes});
    if (launch.pending->read)
        pending_add(launch.pending);
    else
        pending_abandon(launch.pending);
    for (cl_uint i = 0; i < launch.wait_count; i++)
        below->clReleaseEvent(launch.waits[i]);
    if (launch.svm_list)
        below->clReleaseMemObject(launch.svm_list);
    free(launch.bindings);
    free(launch.waits);
    return failure;
}

// A call that the driver must refuse goes to it as it is.
static bool is_well_formed(const Enqueue *call, const Kernel *kernel)
{
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (!kernel->arguments[i].is_set)
            return false;
    return call->dimensions >= 1 && call->dimensions <= 3 && call->global &&
           !call->wait_count == !call->wait_list;
}

static const char *try_twin(const Enqueue *call, Kernel *kernel)
{
    cl_device_id device = NULL;
    if (!kernel->build)
        return "its program was made from a binary, from SPIR-V or by clLinkProgram, and not built from "
               "source";
    if (kernel->build->has_other_options)
        return "its program was built with other options for each device";
    if (has_unseen_arguments)
        return "the program may set its arguments through an extension";
    if (!is_well_formed(call, kernel) ||
        below->clGetCommandQueueInfo(call->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) !=
            CL_SUCCESS)
        return "its launch is not valid";
    Twin *twin;
    uint32_t index = 0;
    const char *failure = twin_for(kernel->build, device, kernel->name, &twin, &index);
    if (failure)
        return failure;
    pending_throttle();
    sanitizer_lock();
    failure = launch_twin(call, kernel, twin, index);
    sanitizer_unlock();
    return failure;
}

// Whatever it is given, it may write.
static void note_unchecked(Kernel *kernel, const char *reason, bool has_guard_zones)
{
    char text[1200];
    snprintf(text, sizeof text, "%s%s", reason,
             has_guard_zones ? "; only writes just outside its buffers are found" : "");
    sanitizer_lock();
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        memory_all_written(find_tracked(TRACKED_MEMORY, argument_pointer(&kernel->arguments[i])));
    for (Memory *block = svm_blocks; block; block = block->next_svm)
        memory_all_written(block);
    tell_coverage(kernel->build ? &kernel->build->told : &kernel->told,
                  (KernelCoverage){kernel->name, host.mark_call(), false, text});
    sanitizer_unlock();
}

static cl_int launch_checked(const Enqueue *call)
{
    Kernel *kernel = find_tracked(TRACKED_KERNEL, call->kernel);
    if (!kernel) {
        has_unseen_commands = true;
        return enqueue_kernel(call);
    }
    const char *failure = try_twin(call, kernel);
    if (!failure)
        return CL_SUCCESS;
    cl_int status;
    bool has_guard_zones = is_well_formed(call, kernel) && launch_with_guard_zones(call, kernel, &status);
    if (!has_guard_zones)
        status = enqueue_kernel(call);
    if (status == CL_SUCCESS)
        note_unchecked(kernel, failure, has_guard_zones);
    return status;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    return launch_checked(
        &(Enqueue){queue, kernel, dimensions, offset, global, local, wait_count, wait_list, event});
}

static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    size_t one = 1;
    return launch_checked(&(Enqueue){queue, kernel, 1, NULL, &one, &one, wait_count, wait_list, event, true});
}

void wrap_launches(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
}
