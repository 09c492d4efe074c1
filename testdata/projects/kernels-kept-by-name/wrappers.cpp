// The objects come from a framework. Each wrapper is made under its kernel's name, and a layer under a label.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

cl_kernel framework_kernel(const char *name);

struct Wrapper {
    cl_kernel handle;
    explicit Wrapper(const char *name) : handle(framework_kernel(name)) {}
    cl_int set(cl_uint index, int n) const { return clSetKernelArg(handle, index, sizeof n, &n); }
};

struct Layer {
    cl_kernel handle;
    const char *label;
    explicit Layer(const char *given) : handle(framework_kernel("shift")), label(given) {}
};

struct Job {
    Wrapper *scale, *shift;
    Layer *layer;
};

Job *current_job();

void prepare_job()
{
    Job *job = current_job();
    job->scale = new Wrapper("scale");
    job->shift = new Wrapper("shift");
    job->layer = new Layer("scale");
}

cl_int run_scale(int n) { return current_job()->scale->set(1, n); } // error: arg-type
cl_int run_shift(int n) { return current_job()->shift->set(1, n); }
cl_int run_layer(int n) { return clSetKernelArg(current_job()->layer->handle, 1, sizeof n, &n); }
