// The search for handles in a type ends, although the type holds itself.
#include <CL/cl.h>
#include <map>
#include <string>

struct Options {
    std::map<std::string, Options> groups;
    int level;
};

struct Layer {
    Options options;
    cl_mem weights;
    void make(cl_context context) { weights = clCreateBuffer(context, CL_MEM_READ_ONLY, 64, nullptr, nullptr); }
    ~Layer() { clReleaseMemObject(weights); }
};
Options defaults;
int level() { return defaults.level; }
