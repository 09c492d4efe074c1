#include "harness.h"
#include <string>
#include <vector>

std::string name_of(cl_device_id device)
{
    size_t size;
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, 0, nullptr, &size));
    std::string text(size, '\0');
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, size, &text, nullptr)); // error: info-type
    return text;
}

std::vector<char> binary_of(cl_program program, size_t size)
{
    std::vector<char> binary(size);
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(char *), &binary, nullptr));
    return binary;
}
