// Four bytes that the host keeps in one integer.
#include "kernels.h"

#include <stdint.h>

static const char *source = SOURCE(
    typedef struct { float depth; uchar4 colour; } Pixel;
    kernel void shade(global Pixel *pixels) { pixels[get_global_id(0)].colour.x = 255; });

typedef struct {
    float depth;
    uint32_t colour;
} Pixel;

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    static Pixel pixels[N];
    cl_mem buffer = copy_of(&gpu, pixels, sizeof pixels);
    cl_kernel kernel = kernel_of(build(&gpu, source, ""), "shade");
    SET(kernel, 0, buffer);
    launch(&gpu, kernel, 1, &items, NULL);
}
