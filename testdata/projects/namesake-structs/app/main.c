// The nearer job_new() has another struct of that name, and so belongs to another program.
#include "../parser/job.h"

int main(void)
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    PROBE(job_new(context)->kernel);
    clReleaseContext(context);
}
