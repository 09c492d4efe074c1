// A call that cannot succeed makes nothing to release.
#include "harness.h"

void make_nothing(cl_context context)
{
    clCreateBuffer(context, 0, 0, NULL, NULL); // error: transfer-size
}
