// A setting that is asked for twice has one answer, so each mistake under it is certain.
#include "probe.h"

#include <string>

struct Options { bool has(const std::string &name) const; };

void configured(cl_context context, const Options &options)
{
    cl_kernel kernel = make_kernel(context, options.has("whole") ? TAKES_INT : TAKES_FLOAT, NULL);
    if (options.has("whole"))
        PROBE(kernel); // error: arg-type
    if (!options.has("whole"))
        PROBE(kernel);
    clReleaseKernel(kernel);
}
