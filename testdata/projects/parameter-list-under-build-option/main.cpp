// With or without the leading argument, 'offset' gets a double.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <set>
#include <string>

cl::Program build(const std::string &file, const std::set<std::string> &options); // in code that is not linted
bool checked();

cl_int run(const cl::Buffer &flag, const cl::Buffer &data)
{
    std::set<std::string> options;
    if (checked())
        options.insert("-DCHECKED");
    cl::Kernel kernel(build("shift", options), "shift");
    cl_uint index = 0;
    cl_int status = 0;
    if (checked())
        status |= kernel.setArg(index++, flag);
    status |= kernel.setArg(index++, data);
    return status | kernel.setArg(index++, 2.0); // error: arg-size
}
