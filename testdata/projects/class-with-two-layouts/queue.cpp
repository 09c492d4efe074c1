#include "counted_from_the_sdk.h"
#include "manager.h"

cl_command_queue Manager::queue(int index)
{
    return queues[index];
}
