// A framework makes the kernels, and calls these functions with state that we cannot follow.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
    cl_kernel scale, pair[2], either, chosen;
} State;

State *state_of(void *task);
void *framework_kernel(const char *file, const char *name);

void prepare(void *task, const char *name, int is_exact)
{
    State *state = state_of(task);
    state->scale = framework_kernel("k.cl", "scale");
    state->pair[0] = framework_kernel("k.cl", "scale");
    state->pair[1] = framework_kernel("k.cl", "shift");
    state->either = is_exact ? framework_kernel("k.cl", "shift") : framework_kernel("k.cl", "scale");
    state->chosen = framework_kernel("k.cl", "scale");
    if (name)
        state->chosen = framework_kernel("k.cl", name);
}

void forget(void *task) { state_of(task)->scale = NULL; }

static cl_int set(cl_kernel kernel, int n) { return clSetKernelArg(kernel, 1, sizeof n, &n); }

cl_int field(void *task, int n)
{
    cl_kernel copy = state_of(task)->scale;
    return clSetKernelArg(copy, 1, sizeof n, &n); // error: arg-type
}

cl_int first(void *task, int n) { return set(state_of(task)->pair[0], n); } // error: arg-type
cl_int second(void *task, int n) { return set(state_of(task)->pair[1], n); }
cl_int fits_one(void *task, int n) { return set(state_of(task)->either, n); }
cl_int fits_none(void *task, int n) { return clSetKernelArg(state_of(task)->either, 2, sizeof n, &n); } // error: arg-index
cl_int may_be_any(void *task, int n) { return set(state_of(task)->chosen, n); }

static const char *const names[] = {"shift", "scale"};
static const struct {
    int priority;
    const char *name;
} rows[] = {{1, "shift"}, {2, "scale"}};

typedef struct {
    cl_kernel listed[2];
    struct {
        cl_kernel kernel;
    } slots[2];
} Tables;

Tables *tables_of(void *task);

void prepare_tables(void *task)
{
    for (int i = 0; i < 2; i++) {
        tables_of(task)->listed[i] = framework_kernel("k.cl", names[i]);
        tables_of(task)->slots[i].kernel = framework_kernel("k.cl", rows[i].name);
    }
}

cl_int listed_first(void *task, int n) { return set(tables_of(task)->listed[0], n); }
cl_int listed_second(void *task, int n) { return set(tables_of(task)->listed[1], n); } // error: arg-type
cl_int first_row(void *task, int n) { return set(tables_of(task)->slots[0].kernel, n); }
cl_int second_row(void *task, int n) { return set(tables_of(task)->slots[1].kernel, n); } // error: arg-type
