// A program that is built again, with and without a kernel of the last build.
#include "harness.hpp"

#include <memory>

void in_a_scope(Gpu &gpu)
{
    cl::Program program(gpu.context, "kernel void k(void) {}");
    for (const char *options : {"-DA", "-DB"}) {
        program.build(options);
        cl::Kernel kernel(program, "k");
    }
}

void let_go(Gpu &gpu)
{
    cl::Program program(gpu.context, "kernel void k(void) {}", true);
    cl::Kernel kernel(program, "k");
    std::vector<cl::Kernel> kernels{kernel};
    kernel = cl::Kernel();
    kernels.clear();
    program.build("-DB");
}

void on_the_heap(Gpu &gpu)
{
    cl::Program program(gpu.context, "kernel void k(void) {}", true);
    std::unique_ptr<cl::Kernel> kernel(new cl::Kernel(program, "k"));
    kernel.reset();
    program.build("-DB");
}

void kept(Gpu &gpu)
{
    cl::Program program(gpu.context, "kernel void k(void) {}", true);
    cl::Kernel kernel(program, "k");
    program.build("-DB"); // error: kernel-build
}
