// The test that chose the kernel is made again around an argument, and no path through Init shows every name.
#include "harness.h"
#include <string>

static const char *source = "kernel void sum(int n) {}\n"
                            "kernel void sumTiled(int n, int tile) {}\n"
                            "kernel void mean(int n) {}\n";

struct Reduce {
    void Init(cl_context context, bool is_tiled, bool is_mean, int rank);
    void Reshape(int n);
    cl_kernel kernel;
    bool tiles;
};

void Reduce::Init(cl_context context, bool is_tiled, bool is_mean, int rank)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    std::string name = is_mean ? "mean" : "sum";
    tiles = is_tiled;
    if (tiles)
        name += "Tiled";
    if (rank > 4)
        name = "mean";
    kernel = clCreateKernel(program, name.c_str(), NULL);
    clReleaseProgram(program);
}

void Reduce::Reshape(int n)
{
    double real = n;
    if (tiles)
        check(clRetainKernel(kernel) | clReleaseKernel(kernel));
    check(clSetKernelArg(kernel, 0, sizeof real, &real)); // error: arg-size
    if (tiles)
        check(clSetKernelArg(kernel, 1, sizeof n, &n));
}
