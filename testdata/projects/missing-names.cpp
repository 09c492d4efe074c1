// What a missing header would have declared is unknown, and brings no finding of its own.
#include <absent/toolkit.h>

#include "harness.hpp"

cl_program load_program(const char *path);

void strings(Gpu &gpu)
{
    cl_program program = load_program(DATA_FOLDER "/blur.cl");
    clReleaseProgram(program);
    cl::Program named(gpu.context, "kernel void NAME(int n) {}");
    named.build(COMMON_OPTIONS "-DNAME=blur");
    cl::Kernel(named, "blur");
    cl::Program partly(gpu.context, "kernel void k(int n) {}\n" MORE_KERNELS, true);
    cl::Kernel(partly, "k").setArg(0, 1.0f); // error: arg-type
    cl::Kernel(partly, "another");
}

long types(Gpu &gpu, cl_kernel kernel, cl_mem first, toolkit_buffer second, cl_device_id device)
{
    check(clSetKernelArg(kernel, 0, sizeof second, &second));
    toolkit_buffer made = clCreateBuffer(gpu.context(), 0, BYTES, nullptr, nullptr);
    check(clSetKernelArg(kernel, 1, sizeof made, &made));
    clReleaseMemObject(made);
    toolkit_buffer table[] = {clCreateBuffer(gpu.context(), 0, BYTES, nullptr, nullptr)};
    clReleaseMemObject(table[0]);
    cl::Buffer adopted(clCreateBuffer(gpu.context(), TOOLKIT_FLAGS, BYTES, nullptr, nullptr));
    cl_event done;
    check(clEnqueueMarkerWithWaitList(gpu.queue(), 0, nullptr, (toolkit_pointer)&done));
    check(clWaitForEvents(1, &done));
    clReleaseEvent(done);
    size_t size;
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, TOOLKIT_NULL, &size));
    return (char *)first - (char *)second;
}

void pointers(Gpu &gpu, cl_kernel kernel)
{
    float *shared = (float *)clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, BYTES, 0);
    check(clEnqueueSVMMap(gpu.queue(), CL_TRUE, CL_MAP_WRITE, shared, BYTES, 0, nullptr, nullptr));
    check(clEnqueueSVMUnmap(gpu.queue(), TOOLKIT_ADDRESS(shared), 0, nullptr, nullptr));
    check(clSetKernelArgSVMPointer(kernel, 0, shared));
    check(clEnqueueTask(gpu.queue(), kernel, 0, nullptr, nullptr));
    gpu.queue.finish();
    clSVMFree(gpu.context(), shared);
}

void options(Gpu &gpu)
{
    size_t size = 0;
    toolkit::Options known;
    known.add()("help", "shows this")("size", toolkit::value<size_t>(&size)->required(), "in bytes");
    cl::Buffer buffer(gpu.context, CL_MEM_READ_WRITE, size);
}
