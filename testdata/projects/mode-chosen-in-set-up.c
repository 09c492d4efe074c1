// One flag decides what the set-up makes and, in another call, how that is used.
#include "probe.h"

typedef struct {
    int has_doubles;
    cl_kernel kernel;
} Source;

void source_open(Source *source, cl_context context, cl_device_id device)
{
    cl_device_fp_config config = 0;
    check(clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof config, &config, NULL));
    source->has_doubles = config != 0;
    const char *text;
    if (source->has_doubles)
        text = "__kernel void k(double phase) {}";
    else
        text = "__kernel void k(float phase) {}";
    source->kernel = make_kernel(context, text, NULL);
}

void source_set_phase(Source *source, double phase)
{
    float narrow = (float)phase;
    if (source->has_doubles)
        check(clSetKernelArg(source->kernel, 0, sizeof phase, &phase));
    else
        check(clSetKernelArg(source->kernel, 0, sizeof narrow, &narrow));
}

typedef struct {
    int is_wide;
    cl_kernel kernel;
    cl_mem image;
} Canvas;

void canvas_open(Canvas *canvas, cl_context context, cl_command_queue queue, int is_wide)
{
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 16, 8};
    canvas->is_wide = is_wide;
    if (!is_wide) {
        check(clFinish(queue));
        shape.image_width = 8;
    }
    canvas->image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, NULL);
    canvas->kernel = make_kernel(context, "__kernel __attribute__((reqd_work_group_size(WIDTH, 1, 1))) void k() {}",
                                 is_wide ? "-DWIDTH=16" : "-DWIDTH=8");
}

void canvas_draw(Canvas *canvas, cl_command_queue queue)
{
    size_t global = 64, wide = 16, narrow = 8;
    if (canvas->is_wide)
        check(clEnqueueNDRangeKernel(queue, canvas->kernel, 1, NULL, &global, &wide, 0, NULL, NULL));
    else
        check(clEnqueueNDRangeKernel(queue, canvas->kernel, 1, NULL, &global, &narrow, 0, NULL, NULL));
}

void canvas_read(Canvas *canvas, cl_command_queue queue, float *pixels)
{
    size_t origin[3] = {0}, wide[3] = {16, 8, 1};
    if (canvas->is_wide)
        check(clEnqueueReadImage(queue, canvas->image, CL_TRUE, origin, wide, 0, 0, pixels, 0, NULL, NULL));
}
