// An explicit instantiation for a named type has the bases of its template.
#include "harness.h"

struct Routine {
    Routine(cl_command_queue queue, cl_event *event) : queue(queue), event(event) {}
    cl_command_queue queue;
    cl_event *event;
};

template <typename T> struct Mark : Routine {
    Mark(cl_command_queue queue, cl_event *event) : Routine(queue, event) {}
    void run() { check(clEnqueueMarkerWithWaitList(queue, 0, NULL, event)); }
};

template struct Mark<cl_float>;

void mark_and_wait(cl_command_queue queue)
{
    cl_event event = NULL;
    Mark<cl_float>(queue, &event).run();
    check(clWaitForEvents(1, &event));
    clReleaseEvent(event);
    clReleaseEvent(event); // error: over-release
}
