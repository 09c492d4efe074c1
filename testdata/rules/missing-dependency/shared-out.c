// Two kernels that each write a part of one buffer, and two that write all of it.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void interior(global float *out) { out[get_global_id(0) + 1] = 1; }
    kernel void border(global float *out) { out[0] = out[1023] = 0; }
    kernel void ones(global float *out) { out[get_global_id(0)] = 1; }
    kernel void twos(global float *out) { out[get_global_id(0)] = 2; });

static cl_kernel writing(cl_program program, const char *name, cl_mem out)
{
    cl_kernel kernel = kernel_of(program, name);
    SET(kernel, 0, out);
    return kernel;
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    cl_command_queue queue = new_queue(&gpu, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem out = new_buffer(&gpu, 0, NULL);
    cl_kernel interior = writing(program, "interior", out), border = writing(program, "border", out);
    cl_kernel ones = writing(program, "ones", out), twos = writing(program, "twos", out);

    size_t inner = N - 2, one = 1;
    check(clEnqueueNDRangeKernel(queue, interior, 1, NULL, &inner, NULL, 0, NULL, NULL));
    check(clEnqueueNDRangeKernel(queue, border, 1, NULL, &one, NULL, 0, NULL, NULL));
    check(clFinish(queue));

    check(LAUNCH(queue, ones));
    check(LAUNCH(queue, twos)); // warning: missing-dependency
    check(clFinish(queue));
}
