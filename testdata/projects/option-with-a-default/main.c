// Unknown options may replace a macro's default, or choose the function that a macro names.
#include "harness.h"

cl_program build(const char *file);

void run(cl_context context, cl_command_queue queue)
{
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT8};
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, 8, 8};
    cl_mem image = clCreateImage(context, 0, &format, &description, NULL, NULL);
    cl_program program = build("scale");
    cl_kernel scale = clCreateKernel(program, "scale", NULL), clear = clCreateKernel(program, "clear", NULL);
    check(clSetKernelArg(scale, 0, sizeof image, &image));
    check(clEnqueueNDRangeKernel(queue, scale, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    check(clSetKernelArg(clear, 0, sizeof image, &image));
    check(clEnqueueNDRangeKernel(queue, clear, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    check(clSetKernelArg(scale, 2, sizeof image, &image)); // error: arg-index
    clReleaseKernel(scale);
    clReleaseKernel(clear);
    clReleaseMemObject(image);
}
