// A struct with a field that does not compile. What is stored in it is not lost.
#include "probe.h"

typedef struct number number;
typedef struct base base;
typedef struct device device;
struct base { number big; cl_event done; };
struct device { base base; cl_context context; cl_kernel kernel; };

void open_device(device *self, cl_device_id id, cl_command_queue queue)
{
    self->context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    self->kernel = make_kernel(self->context, TAKES_INT, NULL);
    PROBE(self->kernel); // error: arg-type
    check(clEnqueueMarkerWithWaitList(queue, 0, NULL, &self->base.done));
}
