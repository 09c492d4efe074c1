// Under cl_intel_planar_yuv, the image of one plane takes its sides from the planar image.
#include "harness.h"

cl_mem chroma_of(cl_context context, cl_mem planar)
{
    cl_image_format format = {CL_RG, CL_UNORM_INT8};
    cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_depth = 1, .buffer = planar};
    return clCreateImage(context, CL_MEM_READ_ONLY, &format, &desc, NULL, NULL);
}
