// With a count of 0, 'count > size' and 'capacity < count' are false for any unsigned value, so no buffer is made.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

struct Array {
    cl_context context;
    cl_mem buffer;
    size_t capacity, size;
    void reserve(size_t count)
    {
        if (capacity < count) {
            if (buffer)
                clReleaseMemObject(buffer);
            buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, count * sizeof(float), nullptr, nullptr);
            capacity = count;
        }
    }
    void resize(size_t count)
    {
        if (count > size)
            reserve(count);
        size = count;
    }
    ~Array()
    {
        if (buffer)
            clReleaseMemObject(buffer);
    }
};

void clear(Array *array) { array->resize(0); }
