// The name comes from the command line, but no kernel of the program has an argument 2.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char text[4096];
    const char *source = text;
    FILE *file = fopen("ops.cl", "r");
    if (argc < 2 || !file || !fread(text, 1, sizeof text - 1, file))
        return 1;
    fclose(file);
    cl_int status;
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status);
    if (status != CL_SUCCESS)
        return 1;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (status == CL_SUCCESS) {
        cl_kernel kernel = NULL;
        if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS)
            kernel = clCreateKernel(program, argv[1], &status);
        if (kernel) {
            cl_mem none = NULL;
            status = clSetKernelArg(kernel, 2, sizeof none, &none); // error: arg-index
            clReleaseKernel(kernel);
        }
        clReleaseProgram(program);
    }
    clReleaseContext(context);
    return status != CL_SUCCESS;
}
