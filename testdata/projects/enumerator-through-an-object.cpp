#include "harness.h"

struct Pool {
    enum Kind { GLOBAL, LOCAL };
    Gpu gpu;

    void fill(int kind, cl_mem buffer, const void *data)
    {
        if (kind != LOCAL)
            check(clEnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, 64, data, 0, nullptr, nullptr));
    }
};

void prepare(Pool *pool, cl_mem buffer)
{
    pool->fill(pool->LOCAL, buffer, nullptr);
}
