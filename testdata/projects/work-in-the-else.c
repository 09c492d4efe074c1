// The path that makes the kernel must also be one that uses it.
#include "kernels.h"

typedef struct {
    cl_kernel *kernels;
} Cache;

void *allocate(size_t size);
static Cache *cache;

static Cache *load(const Gpu *gpu, const char *source, const char *name)
{
    Cache *made = allocate(sizeof *made);
    made->kernels = allocate(sizeof(cl_kernel));
    cl_program program = build(gpu, source, "");
    made->kernels[0] = kernel_of(program, name);
    clReleaseProgram(program);
    return made;
}

int prepare(const Gpu *gpu, double gain)
{
    if (!cache)
        cache = load(gpu, SOURCE(kernel void scale(float gain){}), "scale");
    if (!cache) {
        return 1;
    } else {
        SET(cache->kernels[0], 0, gain); // error: arg-size
        return 0;
    }
}
