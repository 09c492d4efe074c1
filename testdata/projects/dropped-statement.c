// A statement that does not parse may change the struct that it names, but not where the parameter points.
#include "probe.h"
#include "no-such-registry.h"

typedef struct {
    Gpu gpu;
    cl_kernel kernel;
} State;

static void set_up(State *state)
{
    gpu_open(&state->gpu);
    REGISTER_AS(struct entry, state);
    state->kernel = make_kernel(state->gpu.context, TAKES_INT, NULL);
}

int main(void)
{
    State state;
    set_up(&state);
    PROBE(state.kernel); // error: arg-type
    return 0;
}
