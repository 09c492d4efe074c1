// Images that are smaller than their launch, and a pointer into the middle of an SVM allocation.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void paint(write_only image2d_t to) { write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), 0); }
    kernel void shift(read_only image2d_t from, global float4 *out)
    {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        out[at.y * 32 + at.x] = read_imagef(from, at + (int2)(0, 1));
    }
    kernel void sample(read_only image2d_t from, global float4 *out)
    {
        const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE;
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        out[at.y * 32 + at.x] = read_imagef(from, edge, at + 1);
    }
    kernel void clear(global int *a) { a[get_global_id(0)] = 0; }
);

void check_images(Gpu *gpu, cl_kernel *kept, cl_mem *memory)
{
    cl_program program = build(gpu, source, "");
    cl_kernel paint = kept[0] = kernel_of(program, "paint"), shift = kept[1] = kernel_of(program, "shift");
    cl_kernel sample = kept[2] = kernel_of(program, "sample"), clear = kept[3] = kernel_of(program, "clear");
    cl_mem image = memory[0] = image_of(gpu, CL_MEM_READ_WRITE, CL_FLOAT), out = memory[1] = zeroed(gpu, 0, 32 * 16 * 16);
    size_t fitting[2] = {32, 16}, turned[2] = {16, 32}, count = 64;
    SET(paint, 0, image);
    SET(shift, 0, image);
    SET(shift, 1, out);
    SET(sample, 0, image);
    SET(sample, 1, out);
    check(clEnqueueNDRangeKernel(gpu->queue, paint, 2, NULL, fitting, NULL, 0, NULL, NULL));
    check(clEnqueueNDRangeKernel(gpu->queue, sample, 2, NULL, fitting, NULL, 0, NULL, NULL));
    check(clEnqueueNDRangeKernel(gpu->queue, paint, 2, NULL, turned, NULL, 0, NULL, NULL));  // warning: launch-overrun
    check(clEnqueueNDRangeKernel(gpu->queue, shift, 2, NULL, fitting, NULL, 0, NULL, NULL)); // warning: launch-overrun

    int *shared = clSVMAlloc(gpu->context, CL_MEM_READ_WRITE, count * sizeof(int), 0);
    check(clSetKernelArgSVMPointer(clear, 0, shared));
    check(clEnqueueNDRangeKernel(gpu->queue, clear, 1, NULL, &count, NULL, 0, NULL, NULL));
    check(clSetKernelArgSVMPointer(clear, 0, shared + 1));
    check(clEnqueueNDRangeKernel(gpu->queue, clear, 1, NULL, &count, NULL, 0, NULL, NULL)); // warning: launch-overrun
    check(clFinish(gpu->queue));
    clSVMFree(gpu->context, shared);
    clReleaseProgram(program);
}
