// A kernel in C++ for OpenCL is read as that.
#include "harness.h"

cl_kernel scaled(cl_context context, double wide, float narrow)
{
    const char *source = "#ifdef __cplusplus\nnamespace maths { using real = double; }\n#endif\n"
                         "template <class T> T twice(T x) { return x + x; }\n"
                         "kernel void k(maths::real a, maths::real b) { twice(a * b); }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-std=CLC++", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clReleaseProgram(program);
    clSetKernelArg(kernel, 0, sizeof wide, &wide);
    clSetKernelArg(kernel, 1, sizeof narrow, &narrow); // error: arg-size
    return kernel;
}
