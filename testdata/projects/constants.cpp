// A static or a member does not begin as 0 just because its definition, or its list, shows no value.
#include "harness.h"

#include <array>

struct Limits {
    static const int rows = 16;
    static const int columns = SET_BY_THE_BUILD;
    static const int none = 0;
};
const int Limits::rows;
const int Limits::columns;
const int Limits::none;

struct Settings {
    size_t given, preset = 64, left_out;
};
struct Nested {
    Settings one, some[2];
};

static void make(cl_context context, size_t size)
{
    clReleaseMemObject(clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr));
}

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    make(gpu.context, Limits::rows * sizeof(float));
    make(gpu.context, Limits::columns * sizeof(float));

    Settings settings = {16};
    Nested nested{};
    std::array<Settings, 2> several{};
    make(gpu.context, settings.preset);
    make(gpu.context, nested.one.preset);
    make(gpu.context, nested.some[1].preset);
    make(gpu.context, several[1].preset);
    make(gpu.context, settings.left_out); // error: transfer-size
    clReleaseMemObject(clCreateBuffer(gpu.context, CL_MEM_READ_WRITE, Limits::none, nullptr, nullptr)); // error: transfer-size
}
