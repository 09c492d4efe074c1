// With no main: a query lends a handle, which the clean-up may release only if the set-up retained it.
#include "harness.h"

struct borrower { cl_context context; };
struct owner { cl_context context; };

void borrower_init(struct borrower *self, cl_command_queue queue)
{
    check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof self->context, &self->context, NULL));
}

void borrower_destroy(struct borrower *self)
{
    clReleaseContext(self->context); // warning: over-release
}

void owner_init(struct owner *self, cl_command_queue queue)
{
    check(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof self->context, &self->context, NULL));
    clRetainContext(self->context);
}

void owner_destroy(struct owner *self)
{
    clReleaseContext(self->context);
}
