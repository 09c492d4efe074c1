// libclang does not tell which class `View<T>` is in an instance of the classes below it.
#include "harness.h"

#include <utility>

template <class T> class View {
public:
    View() : buffer(nullptr), spare(nullptr) {}
    View(View &&other) : buffer(nullptr), spare(nullptr) { std::swap(buffer, other.buffer); }
    ~View() { drop(); }

    void make(cl_context context)
    {
        if (spare)
            clReleaseMemObject(spare);
        cl_int status;
        buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(T), nullptr, &status);
        check(status);
    }

    void drop()
    {
        if (buffer)
            clReleaseMemObject(buffer);
        buffer = nullptr;
    }

private:
    cl_mem buffer, spare;
};

template <class T> struct Moved : View<T> {
    Moved() : View<T>() {}
    Moved(Moved &&other) : View<T>(std::move(other)) {}
    ~Moved() { View<T>::drop(); }
};

template <class T> struct Plain : View<T> {
    explicit Plain(int count) : count(count) {}
    int count;
};

static Moved<float> moved(cl_context context)
{
    Moved<float> array;
    array.make(context);
    return array;
}

void use_moved(cl_context context)
{
    Moved<float> array = moved(context);
}

void use_plain(cl_context context)
{
    Plain<float> array(1);
    array.make(context);
}
