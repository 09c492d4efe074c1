// The build generates the export macro and the kernels' bytes, and brings the bindings by another header.
#include "absent/export.h"
#include "absent/utilities.hpp"
#include <string>

using namespace cl;

class TOOLKIT_EXPORT Filter {
public:
    void run(Context &context);
    Kernel kernel;
    Tint tint;
};

static std::string generated()
{
    return {
#include "absent/kernels.inc"
    };
}

void Filter::run(Context &context)
{
    Program unknown(context, generated(), true);
    Kernel(unknown, "any");
    Program known(context, "kernel void paint(int n, float3 tint) {}", true);
    kernel = Kernel(known, "paint");
    kernel.setArg(0, 1.0f); // error: arg-type
    kernel.setArg(1, sizeof(cl_float3), tint.channels().data());
}
