// The class's export macro stands for one of a header that is missing.
#include "framework/attributes.h"
#include "probe.h"

#define BLOCKS_API __FRAMEWORK_IMPORT

class BLOCKS_API Block {
public:
    cl_kernel kernel;
};

void set_count(cl_context context)
{
    Block block;
    block.kernel = make_kernel(context, TAKES_INT, NULL);
    double count = 4;
    check(clSetKernelArg(block.kernel, 0, sizeof count, &count)); // error: arg-size
    clReleaseKernel(block.kernel);
}
