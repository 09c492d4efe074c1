// clew defines each name as a macro for a pointer of another name.
#include "harness.h"

#define CLEW_GET_FUN(pointer) pointer
extern __typeof__(clEnqueueMarker) *__clewEnqueueMarker;
#define clEnqueueMarker CLEW_GET_FUN(__clewEnqueueMarker)

void mark(cl_command_queue queue)
{
    cl_event event;
    check(clEnqueueMarker(queue, &event)); // warning: event-leak
}
