// A plane of an NV12 image takes its sides from that image, and may be used against its flags.
#include "harness.h"

#include <CL/cl_ext.h>

void write_luma(cl_context context, cl_command_queue queue, const char *luma)
{
    cl_image_format planar = {CL_NV12_INTEL, CL_UNORM_INT8}, one = {CL_R, CL_UNORM_INT8};
    cl_image_desc whole = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 64, .image_height = 64};
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL;
    cl_mem image = clCreateImage(context, flags, &planar, &whole, NULL, NULL);
    cl_image_desc part = {.image_type = CL_MEM_OBJECT_IMAGE2D, .mem_object = image};
    cl_mem plane = clCreateImage(context, CL_MEM_READ_WRITE, &one, &part, NULL, NULL);
    size_t origin[3] = {0}, region[3] = {64, 64, 1};
    clEnqueueWriteImage(queue, plane, CL_TRUE, origin, region, 0, 0, luma, 0, NULL, NULL);
    clReleaseMemObject(plane);
    clReleaseMemObject(image);
}

cl_mem chroma_of(cl_context context, cl_command_queue queue, cl_mem image, char *chroma)
{
    cl_image_format two = {CL_RG, CL_UNORM_INT8};
    cl_image_desc part = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_depth = 1, .mem_object = image};
    cl_mem plane = clCreateImage(context, 0, &two, &part, NULL, NULL);
    size_t origin[3] = {0}, region[3] = {32, 32, 1};
    clEnqueueReadImage(queue, plane, CL_TRUE, origin, region, 0, 0, chroma, 0, NULL, NULL);
    return plane;
}
