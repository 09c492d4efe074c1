// Host memory that is used for another type on purpose, and a table of addresses.
#include "harness.h"

void fetch(cl_command_queue queue, cl_mem singles, cl_mem table)
{
    double *room = malloc(N * sizeof *room);
    check(clEnqueueReadBuffer(queue, singles, CL_TRUE, 0, N * sizeof(float), (float *)room, 0, NULL, NULL));
    free(room);

    cl_ulong addresses[8];
    check(clEnqueueReadBuffer(queue, table, CL_TRUE, 0, 8 * sizeof(void *), addresses, 0, NULL, NULL));
}
