// Makes seven calls, the last with a mistake. With LIBRARY, it finds each function there by dlsym.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#ifdef LIBRARY
#define CALL(name) ((__typeof__(name) *)dlsym(dlopen(LIBRARY, RTLD_LAZY), #name))
#else
#define CALL(name) name
#endif

int main(void)
{
    const char *source = "kernel void scale(global float *v, float factor) { v[get_global_id(0)] *= factor; }";
    cl_platform_id platform;
    cl_device_id device;
    cl_uint count = 0;
    CALL(clGetPlatformIDs)(1, &platform, &count);
    CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
    CALL(clBuildProgram)(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = CALL(clCreateKernel)(program, "scale", NULL);
    double factor = 2;
    cl_int status = CALL(clSetKernelArg)(kernel, 1, sizeof factor, &factor); // a double for a float
    printf("%u platforms, status %d\n", count, status);
    return 0;
}
