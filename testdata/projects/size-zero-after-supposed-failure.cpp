// The size is 0 only if an earlier query failed, and the call's status goes to the caller; otherwise it is unknown.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <vector>

static std::vector<size_t> binary_sizes(cl_program program)
{
    size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, 0, nullptr, &bytes) != CL_SUCCESS)
        return {};
    std::vector<size_t> sizes(bytes / sizeof(size_t));
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, bytes, sizes.data(), nullptr) != CL_SUCCESS)
        return {};
    return sizes;
}

std::vector<char *> binaries(cl_program program, cl_int *status)
{
    std::vector<size_t> sizes = binary_sizes(program);
    std::vector<char *> slots;
    for (std::vector<size_t>::iterator size = sizes.begin(); size != sizes.end(); ++size)
        slots.push_back(new char[*size]);
    *status = clGetProgramInfo(program, CL_PROGRAM_BINARIES, slots.size() * sizeof(char *), slots.data(), nullptr);
    return slots;
}
