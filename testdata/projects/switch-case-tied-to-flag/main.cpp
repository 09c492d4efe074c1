// 'wide' picks both the source file, through an enum and a switch, and the kernel's name, so the two always agree.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fstream>
#include <iterator>
#include <string>

enum Flavour { WIDE, NARROW, WIDE_TILED, NARROW_TILED };

static std::string slurp(const std::string &path)
{
    std::ifstream in(path);
    if (!in)
        return "";
    return std::string(std::istreambuf_iterator<char>(in), {});
}

static std::string text_of(Flavour flavour)
{
    switch (flavour) {
    case WIDE:
    case WIDE_TILED: return slurp("wide.cl");
    case NARROW:
    case NARROW_TILED: return slurp("narrow.cl");
    }
    return {};
}

cl_kernel make(cl_context context, bool wide)
{
    const Flavour flavour = wide ? WIDE_TILED : NARROW_TILED;
    const std::string source = text_of(flavour);
    if (source.empty())
        return nullptr;
    const char *text = source.c_str();
    cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    cl_kernel kernel = nullptr;
    if (clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr) == CL_SUCCESS) {
        if (wide)
            kernel = clCreateKernel(program, "sum_wide", nullptr);
        else
            kernel = clCreateKernel(program, "sum_narrow", nullptr);
    }
    clReleaseProgram(program);
    return kernel;
}
