#include "probe.h"

struct job { cl_kernel kernel; int priority; };

struct job *job_new(cl_context context)
{
    static struct job job;
    job.kernel = make_kernel(context, TAKES_INT, NULL);
    return &job;
}
