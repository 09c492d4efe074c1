struct Counted {
    long references, weak_references;
};

#include "manager.h"

#include <cstdlib>

Manager::Manager()
{
    context = clCreateContextFromType(nullptr, CL_DEVICE_TYPE_GPU, nullptr, nullptr, nullptr);
    queues = static_cast<cl_command_queue *>(calloc(4, sizeof *queues));
}

int main()
{
    Manager *manager = new Manager;
    return clFinish(manager->queue(0));
}
