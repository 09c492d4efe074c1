// Only Microsoft's compiler takes this cast. The list is then unknown, and not empty.
#include "probe.h"

cl_command_queue make_queue(cl_context context, cl_device_id device, int size)
{
    // clang-format off
    const cl_queue_properties properties[] = {CL_QUEUE_SIZE, unsigned long long(size), 0};
    // clang-format on
    return clCreateCommandQueueWithProperties(context, device, properties, nullptr);
}
