#include "kernels.h"

static const char *const source = SOURCE(
    kernel void fill(int width, int height) {}
    kernel void shade(float lightScale, float lightRadius, int cols, int rows) {}
    kernel void copy(global const float *input, global float *output) { output[get_global_id(0)] = *input; });

typedef struct {
    float light_scale, light_radius;
    int num_rows, num_cols;
} Scene;

void swapped(Gpu *gpu, Scene *scene, int w, int h)
{
    cl_program program = build(gpu, source, "");
    cl_kernel fill = kernel_of(program, "fill"), shade = kernel_of(program, "shade"), copy = kernel_of(program, "copy");
    cl_mem d_input = zeroed(gpu, 0, 64), d_output = new_buffer(gpu, 0, NULL);

    check(clSetKernelArg(fill, 0, sizeof(int), &h)); // warning: arg-swapped
    check(clSetKernelArg(fill, 1, sizeof(int), &w));
    SET(shade, 0, scene->light_radius); // warning: arg-swapped
    SET(shade, 1, scene->light_scale);
    SET(shade, 2, scene->num_rows); // warning: arg-swapped
    SET(shade, 3, scene->num_cols);
    SET(copy, 0, d_output); // warning: arg-swapped
    SET(copy, 1, d_input);

    clReleaseMemObject(d_input);
    clReleaseMemObject(d_output);
    clReleaseKernel(fill);
    clReleaseKernel(shade);
    clReleaseKernel(copy);
    clReleaseProgram(program);
}
