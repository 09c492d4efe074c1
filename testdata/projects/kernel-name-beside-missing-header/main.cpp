// A missing header hides the program, and not the kernel's name.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <memory>
#include "generated_settings.hpp"

struct Fixture {
    std::unique_ptr<bench::Runner<bench::Settings>> runner;
    cl_int run(const cl::Buffer &data);
};

cl_int Fixture::run(const cl::Buffer &data)
{
    cl_int status;
    cl::Kernel kernel(*runner->settings().program, "shift", &status);
    status |= kernel.setArg(0, data);
    return status | kernel.setArg(1, 2.0); // error: arg-size
}
