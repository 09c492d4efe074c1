// An unknown index means only the elements that it can reach, and those whose kernels we cannot name count too.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char *source = "kernel void by_int(int a) {}\n";

typedef struct {
    cl_program program;
    cl_kernel kernels[2][4];
    cl_mem data;
} Miner;

cl_int tune(Miner *miners, int i, int mode)
{
    double value = 1;
    miners[i].kernels[0][2] = clCreateKernel(miners[i].program, "by_int", NULL);
    if (!miners[i].kernels[0][2])
        return -1;
    return clSetKernelArg(miners->kernels[mode & 1][0], 0, sizeof value, &value) |
           clSetKernelArg(miners->kernels[mode & 1][2], 0, sizeof value, &value); // error: arg-size
}

typedef struct {
    cl_kernel kernels[2];
} Hasher;

const char *name_of_variant(int variant);

cl_int hasher_init(Hasher *hasher, cl_program program, int variant)
{
    cl_int status;
    if (variant > 2)
        hasher->kernels[0] = clCreateKernel(program, name_of_variant(variant), &status);
    else
        hasher->kernels[0] = clCreateKernel(program, name_of_variant(0), &status);
    if (status == CL_SUCCESS)
        hasher->kernels[1] = clCreateKernel(program, "by_int", &status);
    return status;
}

int stage_at(double time);

cl_int hasher_set(Hasher *hasher, double time)
{
    return clSetKernelArg(hasher->kernels[stage_at(time)], 0, sizeof time, &time);
}
