// No code in sight fills these registries, so only the key tells which kernel comes out.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <map>
#include <string>

struct Entry {
    cl_kernel handle;
};
extern std::map<std::string, Entry *> entries;
extern std::map<std::string, cl::Kernel> kernels;
cl_kernel find(const char *program_name, const char *name);
cl_kernel find_either(const char *first, const char *second);

static cl_kernel look_up(const std::string &key) { return entries.find(key)->second->handle; }
static cl_int set(const char *key, int n) { return kernels[key].setArg(1, n); }

cl_int through_a_pointer(int n) { return clSetKernelArg(look_up("scale"), 1, sizeof n, &n); } // error: arg-type
cl_int through_a_helper(int n) { return set("scale", n); } // error: arg-type
cl_int rightly(int n) { return set("shift", n) | clSetKernelArg(look_up("shift"), 1, sizeof n, &n); }
cl_int from_a_library(float f) { return clSetKernelArg(find("scale", "shift"), 1, sizeof f, &f); } // error: arg-type

cl_int of_no_kernel(int n) { return set("no_such_kernel", n); }
cl_int of_a_program(const char *name, int n) { return clSetKernelArg(find("scale", name), 1, sizeof n, &n); }
cl_int of_two_names(int n) { return clSetKernelArg(find_either("shift", "scale"), 1, sizeof n, &n); }
