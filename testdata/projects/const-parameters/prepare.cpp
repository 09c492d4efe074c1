#include "probe.h"

cl_kernel prepare(cl_context context, int variant)
{
    return make_kernel(context, variant ? TAKES_INT : TAKES_FLOAT, NULL);
}
