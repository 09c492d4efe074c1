#include "filter.h"

extern cl_kernel shared_kernel;

void filter_apply(void *data, cl_command_queue queue, cl_kernel callers_own)
{
    struct filter *filter = data;
    PROBE(filter->blur); // error: arg-type
    PROBE(filter->sharpen);
    PROBE(shared_kernel); // error: arg-type
    PROBE(callers_own);
    check(LAUNCH(queue, filter->sharpen)); // error: arg-unset
}
