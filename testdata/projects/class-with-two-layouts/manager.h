// Where the base is not declared, the compiler drops it, and the fields move.
#pragma once

#include <CL/cl.h>

class Manager : public Counted {
public:
    Manager();
    cl_command_queue queue(int index);

private:
    cl_device_id *devices;
    cl_context context;
    cl_uint count;
    cl_command_queue *queues;
};
