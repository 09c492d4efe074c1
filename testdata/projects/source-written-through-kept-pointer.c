// The generator, which is not linted, keeps the address of 'text' and writes the kernel there after the memset.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

struct generator;
struct generator *generator_open(char *output, size_t room);
void generator_add(struct generator *generator, const char *line);

int main(void)
{
    char text[1000];
    struct generator *generator = generator_open(text, sizeof text);
    memset(text, 0, sizeof text);
    generator_add(generator, "kernel void clear(global float *p) { p[0] = 0; }");

    cl_int status;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return 1;
    const char *source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (status == CL_SUCCESS) {
        status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
        if (status == CL_SUCCESS) {
            cl_kernel kernel = clCreateKernel(program, "clear", &status);
            if (status == CL_SUCCESS)
                clReleaseKernel(kernel);
        }
        clReleaseProgram(program);
    }
    clReleaseContext(context);
    return status != CL_SUCCESS;
}
