// One flag decides the kernel's source and, in another call, its argument.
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
