#include "harness.hpp"

#include <fstream>
#include <iterator>

cl_program load(cl_context context, cl_device_id device)
{
    std::ifstream file("kernels.bin", std::ios::in); // warning: program-binary
    std::vector<unsigned char> bytes((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
    const unsigned char *binary = bytes.data();
    size_t length = bytes.size();
    return clCreateProgramWithBinary(context, 1, &device, &length, &binary, nullptr, nullptr);
}

void save(cl_program program, size_t length)
{
    char *binary = new char[length];
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, nullptr);
    std::ofstream text("kernels.bin"); // warning: program-binary
    text.write(binary, length);
    std::ofstream bytes("kernels.bin", std::ios::out | std::ios::binary);
    bytes.write(binary, length);
}
