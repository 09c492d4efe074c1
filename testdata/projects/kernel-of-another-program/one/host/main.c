// Its binary is made from the kernel nearby.
#include "harness.h"

cl_program load(cl_context context, cl_device_id device, const unsigned char *binary, size_t size)
{
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "copy", NULL);
    check(clSetKernelArg(kernel, 0, sizeof(double), &(double){1})); // error: arg-size
    clReleaseKernel(kernel);
    return program;
}

int main(void)
{
}
