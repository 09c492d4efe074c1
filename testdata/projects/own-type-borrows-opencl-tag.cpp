// The library borrows the tag '_cl_program' for its own opaque type, which no OpenCL call ever gives or takes.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct _cl_program *lib_filter;
struct Filter { int radius; int get() const { return radius; } };

extern "C" void lib_make(lib_filter *out) { *out = (lib_filter) new Filter{3}; }
extern "C" int lib_radius(lib_filter filter) { return (*(Filter *)filter).get(); }
