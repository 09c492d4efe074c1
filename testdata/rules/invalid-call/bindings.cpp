#include "harness.hpp"

void copies(cl::Context context, cl::CommandQueue queue)
{
    cl::Image2D bytes(context, 0, cl::ImageFormat(CL_RGBA, CL_UNORM_INT8), 8, 8);
    cl::Image2D floats(context, 0, cl::ImageFormat(CL_RGBA, CL_FLOAT), 8, 8);
    cl::array<size_t, 3> origin = {0, 0, 0}, region = {8, 8, 1};
    queue.enqueueCopyImage(bytes, floats, origin, origin, region); // error: invalid-call
    cl::Sampler sampler(context, CL_FALSE, CL_FILTER_LINEAR, CL_ADDRESS_CLAMP); // error: invalid-call
}

// The bindings supply the lists, counts and lengths of these.
void silent(cl::Context context, std::vector<cl::Device> devices, cl::Program::Binaries binaries)
{
    cl::Context own(devices);
    cl::Program program(context, devices, binaries);
    program.build(devices);
    cl::Sampler sampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR);
}
