// OpenCL C 2.0 takes a smaller group at the edge, unless it is told not to. In 3.0 a device may refuse it.
#include "harness.h"

static cl_kernel build(cl_context context, const char *options)
{
    const char *source = "kernel void k(void) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, options, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clReleaseProgram(program);
    return kernel;
}

void launch(cl_context context, cl_command_queue queue, cl_kernel *kernels)
{
    size_t global = 60, local = 16;
    kernels[0] = build(context, "-cl-std=CL2.0");
    kernels[1] = build(context, "-cl-std=CL2.0 -cl-uniform-work-group-size");
    kernels[2] = build(context, "-cl-std=CL3.0");
    clEnqueueNDRangeKernel(queue, kernels[0], 1, NULL, &global, &local, 0, NULL, NULL);
    clEnqueueNDRangeKernel(queue, kernels[1], 1, NULL, &global, &local, 0, NULL, NULL); // warning: work-size
    clEnqueueNDRangeKernel(queue, kernels[2], 1, NULL, &global, &local, 0, NULL, NULL); // warning: work-size
}
