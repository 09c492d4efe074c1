// A lambda keeps the values that it captured by copy, and sees the later values of what it captured by reference.
#include "probe.h"

static auto make_prober(cl_kernel kernel)
{
    return [kernel] { PROBE(kernel); }; // error: arg-type
}

static void copies_and_references(cl_kernel takes_int, cl_kernel takes_float)
{
    cl_kernel chosen = takes_float;
    auto by_copy = [chosen] { PROBE(chosen); };
    auto by_default = [=] { PROBE(chosen); };
    auto by_own_name = [&, kernel = chosen] { PROBE(kernel); };
    auto by_reference = [&chosen] { PROBE(chosen); }; // error: arg-type
    auto beside_a_copy = [&, kernel = chosen] { PROBE(chosen); }; // error: arg-type
    chosen = takes_int;
    by_copy();
    by_default();
    by_own_name();
    by_reference();
    beside_a_copy();
}

static void changes_its_own_copy(cl_kernel takes_int, cl_kernel &takes_float)
{
    [=]() mutable { takes_float = takes_int; }();
    PROBE(takes_float);
}

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel takes_int = make_kernel(gpu.context, TAKES_INT, "");
    cl_kernel takes_float = make_kernel(gpu.context, TAKES_FLOAT, "");
    copies_and_references(takes_int, takes_float);
    changes_its_own_copy(takes_int, takes_float);
    make_prober(takes_int)();
}
