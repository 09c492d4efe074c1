// A program that tests an empty vector's data does not take it for memory.
#include "harness.h"

#include <vector>

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    std::vector<float> optional, forgotten;
    cl_mem_flags flags = optional.data() ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    clReleaseMemObject(clCreateBuffer(gpu.context, flags, 64, optional.data(), nullptr));
    clReleaseMemObject(clCreateBuffer(gpu.context, CL_MEM_COPY_HOST_PTR, 64, forgotten.data(), nullptr)); // error: transfer-size
}
