// A default that only complains is not taken, though the function that exits was not read.
#include "harness.hpp"

void give_up(const char *format, ...);

void launch(Gpu &gpu, int side)
{
    cl::Kernel whole(gpu.program, "produce"), *kernel = nullptr;
    cl::Buffer out(gpu.context, CL_MEM_WRITE_ONLY, BYTES);
    whole.setArg(0, out);
    cl::NDRange range;
    switch (side) {
    case 0:
        kernel = &whole;
        range = cl::NDRange(N);
        break;
    default:
        give_up("there is no side %d", side);
    }
    gpu.queue.enqueueNDRangeKernel(*kernel, cl::NullRange, range);
}

int main(int count, char **)
{
    Gpu gpu;
    launch(gpu, count);
}
