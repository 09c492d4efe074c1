// To read a member of a struct whose header is missing sets no argument. A call may.
#include "kernels.h"

struct Settings;
cl_kernel shared;

void reads(struct Settings *settings, int gray)
{
    SET(shared, 0, gray);
    int count = settings->repeat;
    SET(shared, 0, count); // warning: arg-overwritten
}

void calls(struct Settings *settings, int gray)
{
    SET(shared, 0, gray);
    int count = settings->launch();
    SET(shared, 0, count);
}
