#include "job.h"

struct job *job_new(cl_context context)
{
    static struct job job;
    job.kernel = make_kernel(context, TAKES_FLOAT, NULL);
    return &job;
}
