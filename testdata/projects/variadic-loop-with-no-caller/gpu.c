// The one caller passes exactly the kernel's three arguments. gpu_run() has no caller here, so its list and kernel are unknown.
#include "gpu.h"
#include <stdarg.h>

enum { SLOTS = 512 };
static struct {
    cl_program program;
    cl_command_queue queue;
    cl_kernel kernels[SLOTS];
    int taken[SLOTS];
} gpu;

void gpu_open(cl_program program, cl_command_queue queue)
{
    gpu.program = program;
    gpu.queue = queue;
}

int gpu_kernel(const char *name)
{
    for (int id = 0; id < SLOTS; id++)
        if (!gpu.taken[id]) {
            cl_int status;
            gpu.kernels[id] = clCreateKernel(gpu.program, name, &status);
            gpu.taken[id] = status == CL_SUCCESS;
            return gpu.taken[id] ? id : -1;
        }
    return -1;
}

static cl_int bind_list(int id, va_list list)
{
    cl_int status = id < 0 || id >= SLOTS ? CL_INVALID_KERNEL : CL_SUCCESS;
    cl_uint index = 0;
    while (!status) {
        size_t size = va_arg(list, size_t);
        if (size == SIZE_MAX)
            break;
        status = clSetKernelArg(gpu.kernels[id], index++, size, va_arg(list, const void *));
    }
    return status;
}

cl_int gpu_bind(int id, ...)
{
    va_list list;
    va_start(list, id);
    cl_int status = bind_list(id, list);
    va_end(list);
    return status;
}

cl_int gpu_launch(int id, size_t items)
{
    return clEnqueueNDRangeKernel(gpu.queue, gpu.kernels[id], 1, NULL, &items, NULL, 0, NULL, NULL);
}

cl_int gpu_run(int id, size_t items, ...)
{
    va_list list;
    va_start(list, items);
    cl_int status = bind_list(id, list);
    va_end(list);
    return status ? status : gpu_launch(id, items);
}
