// Handles in the standard library's holders.
#include "probe.h"
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Releaser {
    void operator()(cl_mem buffer) const { clReleaseMemObject(buffer); }
};
using Buffer = std::unique_ptr<_cl_mem, Releaser>;

void released_by_its_deleter(Gpu *gpu) { Buffer buffer(new_buffer(gpu, CL_MEM_READ_WRITE, NULL)); }

void taken_from_its_deleter(Gpu *gpu)
{
    Buffer buffer(new_buffer(gpu, CL_MEM_READ_WRITE, NULL));
    clReleaseMemObject(buffer.release());
}

void released_twice(Gpu *gpu)
{
    Buffer buffer(new_buffer(gpu, CL_MEM_READ_WRITE, NULL));
    clReleaseMemObject(buffer.get()); // error: over-release
}

void registry(cl_context context, std::map<std::string, cl_kernel> &all)
{
    all["int"] = make_kernel(context, TAKES_INT, NULL);
    all["float"] = make_kernel(context, TAKES_FLOAT, NULL);
    PROBE(all.at("float"));
    PROBE(all.find("int")->second); // error: arg-type
}

void stored_function(cl_context context)
{
    std::function<void(cl_kernel)> probe = [](cl_kernel kernel) { PROBE(kernel); }; // error: arg-type
    cl_kernel kernel = make_kernel(context, TAKES_INT, NULL);
    probe(kernel);
    clReleaseKernel(kernel);
}

struct Pipeline {
    cl_kernel kernel;
    std::vector<std::function<void()>> stages;

    explicit Pipeline(cl_context context) : kernel(make_kernel(context, TAKES_INT, NULL))
    {
        stages.push_back([this] { PROBE(kernel); }); // error: arg-type
    }
    ~Pipeline() { clReleaseKernel(kernel); }
};

void function_that_outlives_its_maker(cl_context context)
{
    Pipeline pipeline(context);
    for (auto &stage : pipeline.stages)
        stage();
}
