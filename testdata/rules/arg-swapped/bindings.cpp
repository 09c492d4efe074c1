#include "harness.hpp"

void swapped(cl::Context context, int imageWidth, int imageHeight)
{
    cl::Program program(context, "kernel void fill(int width, int height) {}", true);
    cl::Kernel fill(program, "fill");
    fill.setArg(0, imageHeight); // warning: arg-swapped
    fill.setArg(1, imageWidth);
}
