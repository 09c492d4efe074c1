// A set-up that gives up between the two is no reason to think that the first is kept.
#include "harness.h"

typedef struct {
    cl_command_queue queue;
} State;

int is_ready(int stage);

State *open_state(cl_context context, cl_device_id device)
{
    State *state = calloc(1, sizeof *state);
    state->queue = clCreateCommandQueue(context, device, 0, NULL); // warning: leak
    if (!is_ready(1) || !is_ready(2))
        return NULL;
    state->queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    return state;
}
