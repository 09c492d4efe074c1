// There is at least one block, and each adds at least itself to the list, so the size is never 0.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <set>
#include <stdexcept>
#include <vector>

class DeviceArray {
public:
    void allocate(const cl::Context &context, size_t count, size_t element)
    {
        bytes = count * element;
        buffer = cl::Buffer(context, CL_MEM_READ_ONLY, bytes);
    }
    void upload(cl::CommandQueue &queue, const void *data) { queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, data); }

private:
    cl::Buffer buffer;
    size_t bytes = 0;
};

void upload_neighbours(const cl::Context &context, cl::CommandQueue &queue, int points, DeviceArray &table)
{
    if (points < 1 || points > 1000000)
        throw std::invalid_argument("number of points");
    const int blocks = (points + 31) / 32;
    std::vector<std::set<int>> rows(blocks);
    std::vector<cl_int> list;
    for (int i = 0; i < blocks; i++) {
        rows[i].insert(i);
        list.insert(list.end(), rows[i].begin(), rows[i].end());
    }
    table.allocate(context, list.size(), sizeof(cl_int));
    table.upload(queue, list.data());
}
