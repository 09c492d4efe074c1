// Buffers that are sized by the answer, or ample.
#include "harness.h"

void texts(cl_program program, cl_device_id device, cl_context context)
{
    size_t size;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = malloc(size + 1), name[1024], small[512];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (size <= sizeof small)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof small, small, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    cl_device_id devices[8];
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size);
    clBuildProgram(program, size / sizeof *devices, devices, "", NULL, NULL);
    free(log);
}

void bounded(cl_platform_id platform)
{
    cl_uint count;
    cl_device_id devices[2];
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (count > 2)
        return;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices, NULL);
}

// The room shrinks as the list fills.
void of_all_platforms(const cl_platform_id *platforms, cl_uint platform_count, cl_uint total)
{
    cl_device_id *devices = malloc(total * sizeof *devices);
    cl_uint filled = 0, added = 0;
    for (cl_uint i = 0; i < platform_count; i++)
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, total - filled, &devices[filled], &added) == CL_SUCCESS)
            filled += added;
    free(devices);
}
