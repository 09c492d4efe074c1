// Images with no parent take a host pointer.
#include "harness.h"

static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};

cl_mem from_list(cl_context context, size_t side, void *pixels)
{
    cl_image_desc square = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = side, .image_height = side, .buffer = NULL};
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &square, pixels, NULL);
}

cl_mem from_caller(cl_context context, const cl_image_desc *shape, void *pixels)
{
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, shape, pixels, NULL);
}
