// The worker's state, and how it passes a request's arguments to the kernel. For use in its process only.
#pragma once

#include "cldiag/matmul/run/worker.h"

typedef struct {
    Session session;
    cl_kernel kernel;
    const KernelSignature *signature;
    Mailbox *mailbox;
    const Request *request;
    Reply *reply;
    cl_mem buffers[MATRIX_COUNT]; // each holds a region of the staging area
    size_t capacities[MATRIX_COUNT];
    cl_mem images[MATRIX_COUNT]; // the last that each matrix was copied to, or NULL
    cl_sampler sampler;
} Worker;

// Records the first call that fails, and says whether all is still well.
static inline bool proceed(Worker *worker, cl_int status, Ending ending, const char *call)
{
    if (status != CL_SUCCESS && worker->reply->ending == ENDING_FINISHED) {
        worker->reply->ending = ending;
        worker->reply->status = status;
        g_strlcpy(worker->reply->call, call, sizeof worker->reply->call);
    }
    return worker->reply->ending == ENDING_FINISHED;
}

static inline bool finish(Worker *worker)
{
    return proceed(worker, clFinish(worker->session.queue), ENDING_CRASHED, "clFinish");
}

// Adds to `objects` each cl_mem that it makes, to be released after the launch.
bool set_argument(Worker *worker, cl_uint index, Argument argument, GPtrArray *objects);
// Copies a matrix between its buffer and its image.
void copy_image(Worker *worker, Argument argument, bool to_image);
