// With no main: a size that the set-up fixes holds in later calls, unless another function can change it.
#include "harness.h"

typedef struct {
    cl_mem fixed, resizable;
} Tables;

void tables_init(Tables *tables, Gpu *gpu)
{
    tables->fixed = new_buffer(gpu, CL_MEM_READ_ONLY, NULL);
    tables->resizable = new_buffer(gpu, CL_MEM_READ_ONLY, NULL);
}

void tables_resize(Tables *tables, Gpu *gpu, size_t size)
{
    clReleaseMemObject(tables->resizable);
    tables->resizable = clCreateBuffer(gpu->context, CL_MEM_READ_ONLY, size, NULL, NULL);
}

void tables_upload(Tables *tables, Gpu *gpu, const double *values)
{
    size_t size = N * sizeof *values;
    check(clEnqueueWriteBuffer(gpu->queue, tables->resizable, CL_TRUE, 0, size, values, 0, NULL, NULL));
    check(clEnqueueWriteBuffer(gpu->queue, tables->fixed, CL_TRUE, 0, size, values, 0, NULL, NULL)); // error: transfer-size
}
