// The copies that the compiler writes for a class call those of its members.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

class Handle {
    cl_mem memory;

public:
    explicit Handle(cl_mem given) : memory(given) {}
    Handle(const Handle &other) : memory(other.memory) { clRetainMemObject(memory); }
    Handle &operator=(const Handle &other)
    {
        clRetainMemObject(other.memory);
        clReleaseMemObject(memory);
        memory = other.memory;
        return *this;
    }
    ~Handle() { clReleaseMemObject(memory); }
};

cl_mem allocate(cl_context context)
{
    return clCreateBuffer(context, 0, 4, nullptr, nullptr);
}

struct Array {
    int size;
    Handle handle;
    explicit Array(cl_context context) : size(4), handle(allocate(context)) {}
};

struct Layer {
    Array weights;
    explicit Layer(cl_context context) : weights(context) {}
};

void copy(cl_context context)
{
    Array first(context);
    Array second = first;
}

void assign(cl_context context)
{
    Layer first(context), second(context);
    first = second;
    second = Layer(context);
}

// With no copy of its own, this one does release its buffer twice.
struct Owner {
    cl_mem memory;
    explicit Owner(cl_context context) : memory(allocate(context)) {}
    ~Owner() { clReleaseMemObject(memory); } // error: over-release
};

void copy_owner(cl_context context)
{
    Owner first(context);
    Owner second = first;
}
