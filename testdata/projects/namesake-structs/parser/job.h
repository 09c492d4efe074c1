#include "probe.h"

struct job { cl_kernel kernel; };
struct job *job_new(cl_context context);
