// A callback that only prints completes nothing.
#include "harness.h"

static cl_event gate;

static void CL_CALLBACK tell(cl_event event, cl_int status, void *data)
{
    puts("done");
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_event marker;
    gate = clCreateUserEvent(gpu.context, NULL);
    clEnqueueMarkerWithWaitList(gpu.queue, 0, NULL, &marker);
    clSetEventCallback(marker, CL_COMPLETE, tell, NULL);
    clWaitForEvents(1, &gate); // error: wait-list
    clReleaseEvent(marker);
    clReleaseEvent(gate);
    gpu_close(&gpu);
}
