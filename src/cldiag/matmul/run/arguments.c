// Turns each item of --args into what clSetKernelArg takes: a number, a sub-buffer, an image or a sampler.
#include "cldiag/matmul/run/arguments.h"

typedef union {
    guint8 bits8;
    guint16 bits16;
    guint32 bits32;
    guint64 bits64;
} Number;

static guint64 encode(const Parameter *parameter, Argument argument, size_t size)
{
    const double steps = argument.is_factor ? FACTOR_STEPS : 1;
    if (!parameter_is_floating(parameter))
        return (guint64)(argument.value / (int64_t)steps);
    return element_encode(size == 2   ? ELEMENT_HALF
                          : size == 4 ? ELEMENT_FLOAT
                                      : ELEMENT_DOUBLE,
                          (double)argument.value / steps);
}

// A binary may not tell its types. Alpha and beta are then taken to have that of C.
static Parameter describe_parameter(const Worker *worker, cl_uint index, Argument argument)
{
    Parameter parameter = worker->signature->parameters[index];
    const ElementInfo *result = &elements[worker->request->types.of[MATRIX_C]];
    if (argument.is_factor && !parameter.number.size)
        parameter.number = (NumberType){result->is_floating ? KIND_FLOATING : KIND_WHOLE, result->size};
    return parameter;
}

// Where the type is not known, the driver tells which size is right.
static cl_int set_value(const Worker *worker, cl_uint index, Argument argument)
{
    const Parameter parameter = describe_parameter(worker, index, argument);
    const size_t sizes[] = {parameter.number.size, 4, 8, 2, 1};
    cl_int status = CL_INVALID_ARG_SIZE;
    for (size_t i = !sizes[0]; i < G_N_ELEMENTS(sizes) && status == CL_INVALID_ARG_SIZE; i++) {
        Number number;
        store_bits(&number, sizes[i], 0, encode(&parameter, argument, sizes[i]));
        status = clSetKernelArg(worker->kernel, index, sizes[i], &number);
    }
    return status;
}

static cl_mem make_box(Worker *worker, cl_uint index, Argument argument)
{
    const Parameter parameter = describe_parameter(worker, index, argument);
    const size_t size = parameter.number.size ? parameter.number.size : sizeof(cl_int);
    Number number;
    store_bits(&number, size, 0, encode(&parameter, argument, size));
    cl_int status;
    cl_mem box = clCreateBuffer(worker->session.context, CL_MEM_COPY_HOST_PTR, size, &number, &status);
    proceed(worker, status, ENDING_SKIPPED, "clCreateBuffer");
    return box;
}

void copy_image(Worker *worker, Argument argument, bool to_image)
{
    const Storage storage = form_storage(&worker->request->form, worker->request->shape, argument.matrix);
    const size_t origin[3] = {0},
                 extent[3] = {storage.pitch / argument.value, storage.size / storage.pitch, 1};
    const size_t start = worker->request->layout.regions[argument.matrix].guard;
    cl_command_queue queue = worker->session.queue;
    cl_mem buffer = worker->buffers[argument.matrix], image = worker->images[argument.matrix];
    cl_int status =
        to_image ? clEnqueueCopyBufferToImage(queue, buffer, image, start, origin, extent, 0, NULL, NULL)
                 : clEnqueueCopyImageToBuffer(queue, image, buffer, origin, extent, start, 0, NULL, NULL);
    if (proceed(worker, status, ENDING_SKIPPED, "the copy of an image"))
        finish(worker);
}

// Each line of the matrix is a row of the image, and the matrices of a batch lie one below the other.
static cl_mem make_image(Worker *worker, Argument argument)
{
    static const cl_channel_type channels[ELEMENT_COUNT] = {
        [ELEMENT_FLOAT] = CL_FLOAT,      [ELEMENT_INT] = CL_SIGNED_INT32,    [ELEMENT_HALF] = CL_HALF_FLOAT,
        [ELEMENT_INT8] = CL_SIGNED_INT8, [ELEMENT_UINT8] = CL_UNSIGNED_INT8,
    };
    const Request *request = worker->request;
    const Storage storage = form_storage(&request->form, request->shape, argument.matrix);
    const cl_image_format format = {argument.value == 4 ? CL_RGBA : CL_R,
                                    channels[request->types.of[argument.matrix]]};
    cl_int status;
    cl_mem image = clCreateImage2D(worker->session.context, 0, &format, storage.pitch / argument.value,
                                   storage.size / storage.pitch, 0, NULL, &status);
    worker->images[argument.matrix] = image;
    if (proceed(worker, status, ENDING_SKIPPED, "clCreateImage2D"))
        copy_image(worker, argument, true);
    return image;
}

// The matrix from one element on, without its guard zones.
static cl_mem make_view(Worker *worker, Matrix matrix, size_t first)
{
    Region region = worker->request->layout.regions[matrix];
    size_t offset = first * elements[worker->request->types.of[matrix]].size;
    cl_mem view = worker->buffers[matrix];
    cl_buffer_region part = {region.guard + offset, region.size - MIN(offset, region.size)};
    cl_int status = CL_INVALID_OPERATION;
    if (!part.origin)
        status = clRetainMemObject(view);
    else if (worker->session.device->version >= 110)
        view = clCreateSubBuffer(view, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status);
    return proceed(worker, status, ENDING_REFUSED, "clCreateSubBuffer") ? view : NULL;
}

bool set_argument(Worker *worker, cl_uint index, Argument argument, GPtrArray *objects)
{
    cl_int status = CL_SUCCESS;
    if (argument.kind == ARGUMENT_VALUE) {
        status = set_value(worker, index, argument);
    } else if (argument.kind == ARGUMENT_SAMPLER) {
        if (!worker->sampler)
            worker->sampler =
                clCreateSampler(worker->session.context, false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
        status = clSetKernelArg(worker->kernel, index, sizeof worker->sampler, &worker->sampler);
    } else if (argument.kind == ARGUMENT_LOCAL) {
        status = clSetKernelArg(worker->kernel, index, argument.value, NULL);
    } else {
        cl_mem buffer = argument.kind == ARGUMENT_BOXED ? make_box(worker, index, argument)
                        : argument.kind == ARGUMENT_IMAGE
                            ? make_image(worker, argument)
                            : make_view(worker, argument.matrix, argument.value);
        if (buffer) {
            g_ptr_array_add(objects, buffer);
            status = clSetKernelArg(worker->kernel, index, sizeof buffer, &buffer);
        }
    }
    return proceed(worker, status, ENDING_REFUSED, "clSetKernelArg");
}
