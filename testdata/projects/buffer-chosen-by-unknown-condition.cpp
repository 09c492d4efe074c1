// Either arm of the '?:' is a buffer, so the argument is right. 'export.h' is made by the build and is absent on purpose.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include "export.h"

class LIB_API Filter {
public:
    struct LIB_API Config {
        bool smooth;
        Config();
    };
};

struct Stage {
    Filter::Config config;
    cl::Buffer raw, smoothed;
    cl::Kernel kernel;

    void prepare(const cl::Context &context)
    {
        cl::Program program(context, "kernel void clear(global float *data) { data[0] = 0; }", true);
        kernel = cl::Kernel(program, "clear");
        raw = cl::Buffer(context, CL_MEM_READ_WRITE, sizeof(float));
        smoothed = cl::Buffer(context, CL_MEM_READ_WRITE, sizeof(float));
        kernel.setArg(0, config.smooth ? smoothed : raw);
    }
};
