// Each pass but the last makes the buffer of the next.
#include "harness.h"

int coarsest_scale(void);
static cl_mem level;

static void set_up(const Gpu *gpu)
{
    cl_int status;
    level = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, 64, NULL, &status);
    check(status);
}

static void align(const Gpu *gpu)
{
    set_up(gpu);
    for (int scale = coarsest_scale(); scale >= 1; scale /= 2) {
        if (scale != 1) {
            clReleaseMemObject(level);
            set_up(gpu);
        } else {
            clReleaseMemObject(level);
        }
    }
}

void align_twice(const Gpu *gpu)
{
    align(gpu);
    align(gpu);
}
