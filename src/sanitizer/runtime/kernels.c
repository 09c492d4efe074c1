// Remembers each kernel's arguments, to give them to its twin.
#include "sanitizer/runtime/runtime.h"

void *argument_pointer(const Argument *argument)
{
    void *pointer = NULL;
    if (argument->value && argument->size == sizeof pointer)
        memcpy(&pointer, argument->value, sizeof pointer);
    return pointer;
}

static void remember(Argument *argument, const void *value, size_t size, bool is_svm)
{
    if (!value || !argument->value || size != argument->size) {
        free(argument->value);
        argument->value = value ? allocate(size) : NULL;
    }
    *argument = (Argument){true, is_svm, size, value ? memcpy(argument->value, value, size) : NULL};
}

static void destroy_kernel(Tracked *object)
{
    Kernel *kernel = (Kernel *)object;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        free(kernel->arguments[i].value);
    build_release(kernel->build);
    told_free(kernel->told);
    free(kernel->svm_pointers.value);
    free(kernel->system_svm.value);
    free(kernel->arguments);
    free(kernel->name);
    free(kernel);
}

// Takes the reference to the build.
static Kernel *add_kernel(cl_kernel handle, Build *build)
{
    size_t size = 0;
    below->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    Kernel *kernel = allocate(sizeof *kernel);
    *kernel = (Kernel){{handle, .destroy = destroy_kernel}, allocate(size + 1), build};
    below->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, size, kernel->name, NULL);
    below->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof kernel->argument_count, &kernel->argument_count,
                           NULL);
    kernel->arguments = allocate(kernel->argument_count * sizeof *kernel->arguments);
    track(TRACKED_KERNEL, &kernel->tracked);
    return kernel;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel handle = below->clCreateKernel(program, name, status);
    if (handle)
        add_kernel(handle, build_of(program));
    return handle;
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    cl_uint spare = 0;
    count = count || !kernels ? count : &spare;
    cl_int status = below->clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        add_kernel(kernels[i], build_of(program));
    return status;
}

static void copy_argument(Argument *to, const Argument *from)
{
    if (from->is_set)
        remember(to, from->value, from->size, from->is_svm);
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *status)
{
    cl_kernel handle = below->clCloneKernel(original, status);
    sanitizer_lock();
    const Kernel *from = handle ? find_tracked(TRACKED_KERNEL, original) : NULL;
    if (from) {
        if (from->build)
            from->build->references++;
        Kernel *to = add_kernel(handle, from->build);
        for (cl_uint i = 0; i < to->argument_count && i < from->argument_count; i++)
            copy_argument(&to->arguments[i], &from->arguments[i]);
        copy_argument(&to->svm_pointers, &from->svm_pointers);
        copy_argument(&to->system_svm, &from->system_svm);
    }
    sanitizer_unlock();
    return handle;
}

static cl_int remember_argument(cl_int status, cl_kernel handle, cl_uint index, const void *value,
                                size_t size, bool is_svm)
{
    sanitizer_lock();
    Kernel *kernel = status == CL_SUCCESS ? find_tracked(TRACKED_KERNEL, handle) : NULL;
    if (kernel && index < kernel->argument_count)
        remember(&kernel->arguments[index], value, size, is_svm);
    sanitizer_unlock();
    return status;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return remember_argument(below->clSetKernelArg(kernel, index, size, value), kernel, index, value, size,
                             false);
}

static cl_int set_svm_argument(cl_kernel kernel, cl_uint index, const void *address)
{
    cl_int status = below->clSetKernelArgSVMPointer(kernel, index, address);
    return remember_argument(status, kernel, index, (const void *)&address, sizeof address, true);
}

static cl_int set_execution_info(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void *value)
{
    cl_int status = below->clSetKernelExecInfo(handle, name, size, value);
    sanitizer_lock();
    Kernel *kernel = status == CL_SUCCESS ? find_tracked(TRACKED_KERNEL, handle) : NULL;
    if (kernel && (name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM))
        remember(name == CL_KERNEL_EXEC_INFO_SVM_PTRS ? &kernel->svm_pointers : &kernel->system_svm, value,
                 size, false);
    else if (kernel)
        has_unseen_arguments = true;
    sanitizer_unlock();
    return status;
}

static cl_int retain_kernel(cl_kernel kernel)
{
    retain_tracked(TRACKED_KERNEL, kernel);
    return below->clRetainKernel(kernel);
}

static cl_int release_kernel(cl_kernel kernel)
{
    release_tracked(TRACKED_KERNEL, kernel);
    return below->clReleaseKernel(kernel);
}

void wrap_kernels(cl_icd_dispatch *table)
{
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_svm_argument;
    table->clSetKernelExecInfo = set_execution_info;
    table->clRetainKernel = retain_kernel;
    table->clReleaseKernel = release_kernel;
}
