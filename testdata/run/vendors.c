// Right calls that only a driver with extensions, such as Intel's, takes.
#include "scenario.h"

#include <CL/cl_ext.h>

void vendors(Gpu *gpu)
{
    cl_int status;
    cl_image_format format = {CL_R, CL_UNORM_INT8}, planar = {CL_NV12_INTEL, CL_UNORM_INT8};
    cl_image_desc levels = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16, .num_mip_levels = 3};
    cl_mem mipmap = clCreateImage(gpu->context, 0, &format, &levels, NULL, &status);
    check(status);
    check(clEnqueueWriteImage(gpu->queue, mipmap, CL_TRUE, (size_t[]){0, 0, 1}, (size_t[]){8, 8, 1}, 0, 0, data, 0, NULL, NULL));

    cl_image_desc whole = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 64, .image_height = 64};
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL;
    cl_image_desc part = {.image_type = CL_MEM_OBJECT_IMAGE2D, .mem_object = clCreateImage(gpu->context, flags, &planar, &whole, NULL, NULL)};
    cl_mem plane = clCreateImage(gpu->context, CL_MEM_READ_WRITE, &format, &part, NULL, &status);
    check(status);
    check(clEnqueueWriteImage(gpu->queue, plane, CL_TRUE, (size_t[3]){0}, (size_t[]){64, 64, 1}, 0, 0, data, 0, NULL, NULL));

    cl_kernel kernel = clCreateKernel(new_program(gpu, "kernel void k(void) {}", "-cl-std=CL2.0"), "k", NULL);
    check(LAUNCH_IN_GROUPS(gpu->queue, kernel, 60, 16));
}
