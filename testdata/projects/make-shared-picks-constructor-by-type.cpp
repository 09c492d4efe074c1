// make_shared calls the second constructor, whose flags default to CL_MEM_READ_WRITE.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <memory>

struct Layout { size_t width, height, step; };
struct Extent { size_t width, height; };
enum Pixel { BYTE, SHORT, INT, LONG, HALF, DOUBLE, FLOAT };

struct Scratch {
    Scratch(cl::Context &context, const Layout &layout, cl_mem_flags flags = CL_MEM_READ_WRITE)
        : buffer(context, flags, layout.step * layout.height) {}
    Scratch(cl::Context &context, Extent extent, Pixel, int channels = 1, cl_mem_flags flags = CL_MEM_READ_WRITE)
        : buffer(context, flags, extent.width * extent.height * 4 * channels) {}
    cl::Buffer buffer;
};

std::shared_ptr<Scratch> make(cl::Context &context, Extent extent)
{
    return std::make_shared<Scratch>(context, extent, FLOAT);
}
