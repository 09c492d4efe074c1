// With no main: a framework calls each layer's Init, Reshape and Forward.
#include "harness.h"

struct Layer {
    virtual ~Layer() = default;
    virtual void Init(Gpu *gpu) = 0;
    virtual void Reshape() = 0;
    void Forward(Gpu *gpu);

protected:
    cl_kernel kernel = nullptr;
    cl_mem in = nullptr, out = nullptr;
};

void Layer::Forward(Gpu *gpu)
{
    check(LAUNCH(gpu->queue, kernel)); // error: arg-unset
}

static cl_kernel copier(Gpu *gpu)
{
    const char *source = "kernel void copy(global const float *in, global float *out)"
                         "{ out[get_global_id(0)] = in[get_global_id(0)]; }";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "copy", NULL);
    clReleaseProgram(program);
    return kernel;
}

struct Whole : Layer {
    void Init(Gpu *gpu) override;
    void Reshape() override;
};

void Whole::Init(Gpu *gpu) { kernel = copier(gpu); }

void Whole::Reshape()
{
    check(clSetKernelArg(kernel, 0, sizeof in, &in));
    check(clSetKernelArg(kernel, 1, sizeof out, &out));
}

struct Forgetful : Layer {
    void Init(Gpu *gpu) override;
    void Reshape() override;
};

void Forgetful::Init(Gpu *gpu) { kernel = copier(gpu); }

void Forgetful::Reshape() { check(clSetKernelArg(kernel, 0, sizeof in, &in)); }
