// Only make_shared instantiates these classes, and only their base's methods are called.
#include "probe.h"
#include <memory>
#include <vector>

struct Argument {
    virtual ~Argument() = default;
    virtual size_t size() const = 0;
    virtual const void *data() const = 0;
};

template <class T> struct Scalar : Argument {
    explicit Scalar(T given) : value(given) {}
    size_t size() const override { return sizeof(T); }
    const void *data() const override { return &value; }
    T value;
};

void bind(cl_context context)
{
    std::vector<std::shared_ptr<Argument>> queued;
    queued.push_back(std::make_shared<Scalar<double>>(1));
    queued.push_back(std::make_shared<Scalar<int>>(1));
    cl_kernel kernel = make_kernel(context, TAKES_INT, NULL);
    check(clSetKernelArg(kernel, 0, queued[0]->size(), queued[0]->data())); // error: arg-size
    clReleaseKernel(kernel);
    kernel = make_kernel(context, TAKES_INT, NULL);
    check(clSetKernelArg(kernel, 0, queued[1]->size(), queued[1]->data()));
    clReleaseKernel(kernel);
}
