// The limits of GPUs say nothing of a program that asks for a CPU.
#include "harness.hpp"

int main()
{
    cl::Context context(CL_DEVICE_TYPE_CPU);
    cl::CommandQueue queue(context);
    cl::Kernel kernel(cl::Program(context, "kernel void idle(void) {}", true), "idle");
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(8192), cl::NDRange(4096));
    queue.finish();
}
