// "save" writes a program's binary to a file, "load" uses that file wrongly, and "both" does one after the other.
#include "scenario.h"

static const char source[] =
    "typedef struct { float x, y; } Point;\n"
    "typedef REAL real;\n"
    "kernel void k(global float *v, float factor, Point p, real r, global Point *ps, local int *scratch,\n"
    "              write_only image2d_t picture, sampler_t sampler) {\n"
    "    v[get_global_id(0)] *= factor;\n"
    "}\n";

static unsigned char binary[1 << 22];

void save(Gpu *gpu)
{
    size_t size;
    cl_program program = new_program(gpu, source, "-DREAL=float -cl-kernel-arg-info");
    check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void *), &(void *){binary}, NULL));
    FILE *file = fopen("k.bin", "wb");
    fwrite(binary, 1, size, file);
    fclose(file);
}

void load(Gpu *gpu)
{
    size_t size = fread(binary, 1, sizeof binary, fopen("k.bin", "rb"));
    cl_program program = clCreateProgramWithBinary(gpu->context, 1, &gpu->device, &size, &(const unsigned char *){binary}, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = filled_buffer(gpu);
    float point[2] = {1, 2}, real = 1;
    int factor = 2;
    SET(kernel, 0, buffer);
    SET(kernel, 1, factor); // an int for a float
    SET(kernel, 2, point);
    SET(kernel, 3, real);
    SET(kernel, 4, buffer);
    clSetKernelArg(kernel, 5, 64, NULL);
    cl_mem picture = clCreateImage2D(gpu->context, CL_MEM_WRITE_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT}, 4, 4, 0, NULL, NULL);
    cl_sampler sampler = clCreateSampler(gpu->context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
    SET(kernel, 6, picture);
    SET(kernel, 7, sampler);
    SET(kernel, 8, real); // one too many
    LAUNCH_IN_GROUPS(gpu->queue, kernel, N + 1, 1); // past the end
}

void both(Gpu *gpu)
{
    save(gpu);
    load(gpu);
}
