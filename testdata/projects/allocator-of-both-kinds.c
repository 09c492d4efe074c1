// The caller knows which kind of memory its flags ask for.
#include "harness.h"

enum { ON_DEVICE = 1 };

static void *allocate(Gpu *gpu, int flags)
{
    if (flags & ON_DEVICE)
        return clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, N, NULL, NULL);
    return malloc(N);
}

float *like_another(Gpu *gpu, int flags)
{
    float *values = (float *)allocate(gpu, flags);
    values[1] = 0;
    return values;
}

float *on_device(Gpu *gpu)
{
    float *values = (float *)allocate(gpu, ON_DEVICE);
    values[1] = 0; // error: handle-arithmetic
    return values;
}
