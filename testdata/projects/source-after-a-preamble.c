// Code that is not known writes the kernel behind a known preamble, so the preamble is not the whole source.
#include "probe.h"

#include <string.h>

const char *generated_source(void);
void append_source(char *to);

static cl_kernel build(cl_context context, const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "blend", NULL);
    clReleaseProgram(program);
    return kernel;
}

cl_kernel copied(cl_context context)
{
    const char *preamble = "#define PIXEL float\n", *body = generated_source();
    size_t head = strlen(preamble), tail = strlen(body);
    char *source = malloc(head + tail + 1);
    memcpy(source, preamble, head);
    memcpy(source + head, body, tail);
    source[head + tail] = '\0';
    return build(context, source);
}

cl_kernel appended(cl_context context)
{
    char source[4096];
    strcpy(source, "#define PIXEL uchar\n");
    append_source(source + strlen(source));
    return build(context, source);
}
