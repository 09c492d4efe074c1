// A string that is known picks the branch.
#include "kernels.h"

#include <string>
#include <vector>

static void set_buffers(cl_kernel kernel, const std::vector<std::string> &names, cl_mem buffer)
{
    for (cl_uint i = 0; i < names.size(); i++)
        if (!names[i].empty() && names[i] != "count")
            SET(kernel, i, buffer);
}

void prepare(const Gpu *gpu, cl_mem buffer)
{
    cl_program program = build(gpu, SOURCE(kernel void scale(float gain, int count, global float *data) {}), "");
    cl_kernel kernel = kernel_of(program, "scale");
    set_buffers(kernel, {"", "count", "data"}, buffer);
    std::string mode = "wide";
    if (mode == "narrow")
        SET(kernel, 0, buffer);
    if (mode == "wide")
        SET(kernel, 1, buffer); // error: arg-size
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
