// The kinds are not declared, but two names are still two values, and one name is one.
#include "probe.h"
#include "vision/kinds.h"

static void keep(void *memory, int kind)
{
    if (kind == MEMORY_ON_DEVICE)
        check(clRetainMemObject((cl_mem)memory));
}

static void share(void *memory, int kind)
{
    if (kind != MEMORY_ON_HOST)
        check(clRetainMemObject((cl_mem)memory));
}

void keep_weights(void)
{
    float weights[9] = {0};
    keep(weights, MEMORY_ON_HOST);
    share(weights, MEMORY_ON_DEVICE); // error: handle-cast
}
