// A static does not begin as 0 just because its definition shows no value.
#include "harness.h"

struct Limits {
    static const int rows = 16;
    static const int columns = SET_BY_THE_BUILD;
    static const int none = 0;
};
const int Limits::rows;
const int Limits::columns;
const int Limits::none;

static void make(cl_context context, size_t size)
{
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr));
}

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    make(gpu.context, Limits::rows * sizeof(float));
    make(gpu.context, Limits::columns * sizeof(float));
    clReleaseMemObject(clCreateBuffer(gpu.context, CL_MEM_READ_WRITE, Limits::none, nullptr, nullptr)); // error: transfer-size
}
