#include "harness.h"

cl_mem view(cl_context context, cl_mem buffer, void *pixels)
{
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc row = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 16, .buffer = buffer};
    return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &row, pixels, NULL); // error: create-flags
}
