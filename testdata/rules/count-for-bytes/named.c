// A number that is declared as bytes is bytes. A count that is only copied to such a name is not.
#include "harness.h"

void preview(cl_command_queue queue, cl_mem buffer)
{
    float data[1024];
    size_t chunk_bytes = 1024;
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, chunk_bytes, data, 0, NULL, NULL));

    size_t count = 1024, bytes = count;
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL)); // warning: count-for-bytes
}
