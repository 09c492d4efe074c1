// A binary is built for its device.
#include "kernels.h"

void run(const Gpu *gpu, const unsigned char *image, size_t size)
{
    cl_program program = clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &size, &image, NULL, NULL);
    cl_kernel kernel = kernel_of(program, "convolve");
    size_t whole = 4096;
    launch(gpu, kernel, 1, &whole, &whole);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
