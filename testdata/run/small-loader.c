// A loader with no layers, as some vendors ship, for the driver that DRIVER names. It calls its own functions
// through the dynamic linker, as a library that is the driver itself may.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdlib.h>

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    void *(*find)(const char *) = dlsym(dlopen(DRIVER, RTLD_NOW), "clGetExtensionFunctionAddress");
    cl_int (*list)(cl_uint, cl_platform_id *, cl_uint *) = find("clIcdGetPlatformIDsKHR");
    return list(room, platforms, count);
}

#define TABLE(object) (*(cl_icd_dispatch **)(object))

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *data, cl_int *status)
{
    cl_context context = TABLE(devices[0])->clCreateContext(properties, count, devices, notify, data, status);
    clRetainContext(context);
    clReleaseContext(context);
    return context;
}

#define WORDS long a, long b, long c, long d, long e, long f
#define FORWARD(name)                    \
    long to_##name(WORDS) __asm__(#name); \
    long to_##name(WORDS) { return ((long (*)(WORDS))TABLE(a)->name)(a, b, c, d, e, f); }
FORWARD(clGetPlatformInfo) FORWARD(clGetDeviceIDs) FORWARD(clGetDeviceInfo) FORWARD(clGetContextInfo)
FORWARD(clRetainContext) FORWARD(clReleaseContext) FORWARD(clCreateProgramWithSource) FORWARD(clBuildProgram)
FORWARD(clCreateKernel) FORWARD(clSetKernelArg)
