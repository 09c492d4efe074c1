// A recorded launch takes the arguments that its kernel has at that time, so it can be checked as any other.
// When it runs is not followed.
#include "replay/command_buffers.h"

#include "model/kernel.h"

// The parameters that only an enqueue has come last, so that the others keep their places.
static const TraceCall *as_launch(const TraceCall *recorded, TraceCall *launch)
{
    static const ApiRole added[] = {ROLE_QUEUE, ROLE_WAIT_COUNT, ROLE_WAIT_LIST, ROLE_EVENT_OUT};
    static ApiFunction function;
    function = *recorded->function;
    function.id = API_clEnqueueNDRangeKernel;
    function.action = ACTION_LAUNCH;
    *launch = *recorded;
    launch->function = &function;
    for (size_t i = 0, index = api_param_count(&function); i < G_N_ELEMENTS(added); i++, index++) {
        function.roles[index] = added[i];
        launch->arguments[index] = (TraceArgument){.is_ignored = added[i] == ROLE_QUEUE};
    }
    return launch;
}

const TraceCall *command_buffer_follow(Handles *handles, const TraceCall *recorded, TraceCall *room)
{
    const ApiFunction *function = recorded->function;
    if (function->id == API_clCommandNDRangeKernelKHR) {
        const Object *kernel = handles_find(handles, HANDLE_KERNEL, trace_value(recorded, ROLE_KERNEL));
        for (uint32_t i = 0; kernel && i < kernel->kernel->args.count; i++)
            model_expose(handles->model, kernel->kernel->args.items[i].value);
        return as_launch(recorded, room);
    }
    for (int i = 0; function->id == API_clCommandCopyBufferKHR && function->roles[i]; i++) {
        uint64_t word = recorded->arguments[i].value;
        Object *memory = handles_find(handles, HANDLE_MEM, word);
        model_expose(handles->model, memory ? value_of_object(memory) : value_of_int((int64_t)word));
    }
    return recorded;
}
