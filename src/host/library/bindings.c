// Sends each call of the C++ bindings to the C function behind it.
#include "host/library/bindings.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/unfollowed.h"
#include "host/library/std_containers.h"
#include "host/library/std_strings.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

#include <CL/cl.h>
#include <string.h>

enum { MAX_SOURCES = 64 };

// By a method's name, or a constructor's and a parameter that tells it from the others. Any other
// `enqueueName` is `clEnqueueName`.
static const struct {
    const char *name, *parameter;
    ApiId id;
} methods[] = {
    {"Buffer", "host_ptr", API_clCreateBuffer},
    {"CommandQueue", "properties", API_clCreateCommandQueue},
    {"Context", "type", API_clCreateContextFromType},
    {"Context", "properties", API_clCreateContext},
    {"Image2D", "host_ptr", API_clCreateImage2D},
    {"Image3D", "host_ptr", API_clCreateImage3D},
    {"Kernel", "name", API_clCreateKernel},
    {"KernelFunctor", "name", API_clCreateKernel},
    {"make_kernel", "name", API_clCreateKernel},
    {"Program", "binaries", API_clCreateProgramWithBinary},
    {"Sampler", "filter_mode", API_clCreateSampler},
    {"UserEvent", "context", API_clCreateUserEvent},
    {"build", NULL, API_clBuildProgram},
    {"compile", NULL, API_clCompileProgram},
    {"createSubBuffer", NULL, API_clCreateSubBuffer},
    {"enqueueMapSVM", "size", API_clEnqueueSVMMap},
    {"enqueueUnmapSVM", "ptr", API_clEnqueueSVMUnmap},
    {"finish", NULL, API_clFinish},
    {"flush", NULL, API_clFlush},
    {"getProfilingInfo", NULL, API_clGetEventProfilingInfo},
    {"setCallback", NULL, API_clSetEventCallback},
    {"setStatus", NULL, API_clSetUserEventStatus},
    {"wait", NULL, API_clWaitForEvents},
    {"waitForEvents", NULL, API_clWaitForEvents},
    {"WaitForEvents", NULL, API_clWaitForEvents},
};

static bool has_parameter(const Invocation *call, const char *name)
{
    return parameter_named(call, name) < call->count;
}

static Value named_argument(Machine *m, const Invocation *call, const char *name)
{
    return has_parameter(call, name) ? argument(m, call, parameter_named(call, name)) : unknown_value();
}

static const ApiFunction *function_of(const Invocation *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (is_named(call, methods[i].name) &&
            (!methods[i].parameter || has_parameter(call, methods[i].parameter)))
            return &api_functions[methods[i].id];
    const char *name = call->name;
    g_autofree char *c_name = g_str_has_prefix(name, "enqueue") ? g_strconcat("clE", name + 1, NULL) : NULL;
    return c_name ? api_find(c_name) : NULL;
}

// The kind of handle that a method's object holds.
static HandleKind object_kind(const Invocation *call)
{
    const IrType *type = object_type(call);
    bool is_functor =
        is_class(type, "cl::KernelFunctor") || g_str_has_suffix(type->name ? type->name : "", "make_kernel");
    return call->callee->kind == FUNCTION_PLAIN ? HANDLE_NONE : is_functor ? HANDLE_KERNEL : type->handle;
}

// Makes the call, and wraps the object that it gives.
static Value complete(Machine *m, const Invocation *call, const ApiRequest *request)
{
    Value result = perform_request(m, request);
    HandleKind kind = api_result_handle(request->function);
    if (!kind)
        return result;
    if (result.kind == VALUE_HANDLE)
        result.object->is_wrapped = true;
    bool constructs = call->callee->kind == FUNCTION_CONSTRUCTOR;
    adopt(m, constructs ? passed(call, 0) : temporary(m, call->node->type), kind, result, call->node);
    return result;
}

// One string, or a vector of strings or of pairs of a pointer and a length.
static void give_sources(Machine *m, ApiRequest *request, const Invocation *call, uint32_t index)
{
    const IrType *type = argument_type(call, index);
    Number count = number_of(1);
    Value source = object_argument(m, call, index);
    if (is_class(type, "std::vector"))
        source = elements_of(m, source, type, &count);
    Value list = pointer_to(block_new(m, BLOCK_UNKNOWN, number_unknown(), NULL, FILL_UNKNOWN), NULL);
    for (int64_t i = 0; source.kind == VALUE_POINTER && !count.sum && i < MIN(count.constant, MAX_SOURCES);
         i++) {
        const Text *text =
            string_text(m, pointer_plus(source, number_of(i ? i * (int64_t)source.pointee->size : 0)));
        store(m, pointer_plus(list, number_of(i * pointer_size(m))), pointer_type(m),
              text_value(m, text, BLOCK_UNKNOWN), NULL);
    }
    give(request, ROLE_COUNT, value_of_number(count), NULL);
    give(request, ROLE_SOURCES, list, call->arguments[index].node);
    give(request, ROLE_BINARIES, list, call->arguments[index].node);
}

static Value call_mapped(Machine *m, const Invocation *call, const ApiFunction *function)
{
    ApiRequest request = binding_request(m, function->id, call);
    bool is_method = call->callee->kind == FUNCTION_METHOD;
    if (is_method && function->id == API_clWaitForEvents)
        give_handles(m, &request, ROLE_WAIT_LIST, passed(call, 0), handle_type(m, HANDLE_EVENT),
                     call->arguments[0].node);
    else if (is_method)
        request.arguments[0] = (Passed){unwrap(m, passed(call, 0), api_roles[function->roles[0]].handle),
                                        call->arguments[0].node};
    // The bindings get these right themselves.
    give(&request, ROLE_INFO_NAME, unknown_value(), NULL);
    give(&request, ROLE_INFO_SIZE, unknown_value(), NULL);
    give(&request, ROLE_PATTERN, unknown_value(), NULL);
    give(&request, ROLE_PATTERN_SIZE, unknown_value(), NULL);
    give_by_name(m, &request, call, call->callee->kind != FUNCTION_PLAIN);
    if (function->id == API_clCreateProgramWithBinary)
        give_sources(m, &request, call, parameter_named(call, "binaries"));
    Value result = complete(m, call, &request);
    if (function->action != ACTION_QUERY)
        return result;
    invalidate_arguments(m, call, 1, MAY_CHANGE);
    return fresh_result(m, call);
}

// The bytes between a call's two iterators. `begin` is unknown too where those are.
static Value range_size(Machine *m, const Invocation *call, Value *begin)
{
    Value end = named_argument(m, call, "endIterator"), start = named_argument(m, call, "startIterator");
    Number size = bytes_between(start, end);
    *begin = number_is_unknown(size) ? unknown_value() : start;
    return number_is_unknown(size) ? unknown_value() : value_of_number(size);
}

static Value make_buffer_of_range(Machine *m, const Invocation *call)
{
    ApiRequest request = binding_request(m, API_clCreateBuffer, call);
    give_by_name(m, &request, call, 1);
    const Object *queue = value_object(named_argument(m, call, "queue"));
    if (queue)
        give(&request, ROLE_CONTEXT, queue->context ? value_of_object(queue->context) : unknown_value(),
             NULL);
    int64_t is_read_only, uses_host;
    bool is_known = value_constant(named_argument(m, call, "readOnly"), &is_read_only) &&
                    value_constant(named_argument(m, call, "useHostPtr"), &uses_host);
    Value begin, size = range_size(m, call, &begin);
    give(&request, ROLE_MEM_FLAGS,
         is_known ? value_of_int((is_read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE) |
                                 (uses_host ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR))
                  : unknown_value(),
         NULL);
    give(&request, ROLE_SIZE, size, NULL);
    give(&request, ROLE_HOST_PTR, begin, call->arguments[parameter_named(call, "startIterator")].node);
    return complete(m, call, &request);
}

static Value copy_range(Machine *m, const Invocation *call)
{
    bool reads = parameter_named(call, "buffer") < parameter_named(call, "startIterator");
    ApiRequest request = binding_request(m, reads ? API_clEnqueueReadBuffer : API_clEnqueueWriteBuffer, call);
    give_by_name(m, &request, call, 0);
    Value begin, size = range_size(m, call, &begin);
    give(&request, ROLE_BLOCKING, value_of_int(CL_TRUE), NULL);
    give(&request, ROLE_SIZE, size, NULL);
    give(&request, reads ? ROLE_DST_HOST : ROLE_SRC_HOST, begin,
         call->arguments[parameter_named(call, "startIterator")].node);
    return perform_request(m, &request);
}

static Value make_program(Machine *m, const Invocation *call)
{
    ApiRequest request = binding_request(m, API_clCreateProgramWithSource, call);
    give_by_name(m, &request, call, 1);
    give_sources(m, &request, call, MIN(parameter_named(call, "source"), parameter_named(call, "sources")));
    Value program = complete(m, call, &request);
    if (has_parameter(call, "build") && !value_is_null(named_argument(m, call, "build"))) {
        request = binding_request(m, API_clBuildProgram, call);
        give(&request, ROLE_PROGRAM, program, NULL);
        perform_request(m, &request);
    }
    return program;
}

// A default constructor, a copy, an adoption, or the same by assignment.
static Value set_wrapper(Machine *m, const Invocation *call, HandleKind kind)
{
    Value wrapper = passed(call, 0), handle = call->count > 1 ? argument(m, call, 1) : value_of_int(0);
    const IrType *given = argument_type(call, 1);
    if (given->kind == TYPE_RECORD) {
        store(m, wrapper, &(IrType){TYPE_RECORD, .handle = kind},
              unwrap(m, object_argument(m, call, 1), kind), call->node);
        return wrapper;
    }
    handle = as_handle(m, handle, kind);
    Truth retains = call->count > 2 && call->written[2]->kind != IR_UNKNOWN
                        ? path_truth(m->symbols.path, number_argument(m, call, 2))
                        : TRUTH_NO;
    // Devices are retained by their wrapper whatever it is told, or not counted at all.
    if (handle.kind == VALUE_HANDLE && (retains == TRUTH_UNKNOWN || kind <= HANDLE_DEVICE))
        escape_object(m, handle.object);
    else if (handle.kind == VALUE_HANDLE && retains == TRUTH_YES)
        count_reference(m, api_handles[kind].retain, handle.object, call->node);
    adopt(m, wrapper, kind, handle, call->node);
    return wrapper;
}

static bool sets_wrapper(const Invocation *call, HandleKind kind)
{
    bool constructs = call->callee->kind == FUNCTION_CONSTRUCTOR;
    if (!kind || !(constructs || is_named(call, "operator=")))
        return false;
    const IrType *given = argument_type(call, 1);
    bool is_same_class = given->kind == TYPE_RECORD && given->name == argument_type(call, 0)->name;
    return call->count == 1 || ((given->handle == kind || is_same_class) && call->count <= 3);
}

static Value make_image_format(Machine *m, const Invocation *call)
{
    if (call->count == 2)
        copy_memory(m, passed(call, 0), object_argument(m, call, 1), number_of(sizeof(cl_image_format)),
                    call->node);
    for (uint32_t i = 1; call->count == 3 && i < 3; i++)
        store(m, pointer_at(passed(call, 0), (i - 1) * sizeof(cl_uint)), &status_type, argument(m, call, i),
              NULL);
    return unknown_value();
}

// The cl::size_t<3> of the old bindings: an array that begins as zeros, and converts to a pointer.
static Value call_triple(Machine *m, const Invocation *call)
{
    Value triple = as_pointer(passed(call, 0));
    Number size = size_of(argument_type(call, 0));
    if (is_named(call, "operator[]"))
        return pointer_plus(triple, number_mul(number_argument(m, call, 1), number_of(pointer_size(m))));
    if (call->count > 1)
        copy_memory(m, triple, object_argument(m, call, 1), size, call->node);
    else if (call->callee->kind == FUNCTION_CONSTRUCTOR)
        fill_memory(m, triple, size, FILL_ZERO, call->node);
    return call->node->type->kind == TYPE_RECORD ? load(m, triple, call->node->type, NULL) : triple;
}

// `getInfo(name, &number)` passes on the variable's own size. The name in `getInfo<name>()` is not known, and
// for an event is taken to be its status.
static void ask(Machine *m, const Invocation *call, HandleKind kind)
{
    static const ApiId queries[HANDLE_KIND_COUNT] = {
        [HANDLE_PLATFORM] = API_clGetPlatformInfo, [HANDLE_DEVICE] = API_clGetDeviceInfo,
        [HANDLE_CONTEXT] = API_clGetContextInfo,   [HANDLE_QUEUE] = API_clGetCommandQueueInfo,
        [HANDLE_MEM] = API_clGetMemObjectInfo,     [HANDLE_PROGRAM] = API_clGetProgramInfo,
        [HANDLE_KERNEL] = API_clGetKernelInfo,     [HANDLE_EVENT] = API_clGetEventInfo,
        [HANDLE_SAMPLER] = API_clGetSamplerInfo,
    };
    Value answer = named_argument(m, call, "param");
    const IrType *type = answer.kind == VALUE_POINTER ? answer.pointee : NULL;
    bool is_number = type && type->kind >= TYPE_BOOL && type->kind <= TYPE_FLOAT;
    if (!kind || (!is_number && kind != HANDLE_EVENT))
        return;
    bool is_pipe = is_class(object_type(call), "cl::Pipe");
    ApiRequest request = binding_request(m, is_pipe ? API_clGetPipeInfo : queries[kind], call);
    request.arguments[0] = (Passed){unwrap(m, passed(call, 0), kind), call->arguments[0].node};
    give(&request, ROLE_INFO_NAME, value_of_int(CL_EVENT_COMMAND_EXECUTION_STATUS), NULL);
    if (is_number) {
        give_by_name(m, &request, call, 1);
        give(&request, ROLE_INFO_SIZE, value_of_int((int64_t)type->size), NULL);
        give(&request, ROLE_INFO_VALUE, answer, call->arguments[parameter_named(call, "param")].node);
    }
    perform_request(m, &request);
}

// Queries only fill in what they are given. Anything else may do as it likes with its arguments.
static Value call_other(Machine *m, const Invocation *call, HandleKind kind)
{
    const char *name = call->name;
    bool only_asks =
        g_str_has_prefix(name, "get") || g_str_has_prefix(name, "operator") || is_named(call, "Error");
    bool constructs = call->callee->kind == FUNCTION_CONSTRUCTOR;
    invalidate_arguments(m, call, only_asks && call->callee->kind != FUNCTION_PLAIN,
                         only_asks ? MAY_CHANGE : MAY_DO_ANYTHING);
    if (!only_asks && !constructs)
        model_unseen_code(m->model);
    if (has_parameter(call, "err"))
        store(m, named_argument(m, call, "err"), &status_type, value_of_int(0), NULL);
    if (is_named(call, "getInfo") && call->callee->kind == FUNCTION_METHOD)
        ask(m, call, kind);
    bool gives_status = g_strcmp0(call->node->type->spelling, "cl_int") == 0 && !strstr(name, "Info");
    return gives_status ? value_of_int(0) : fresh_result(m, call);
}

Value call_bindings(Machine *m, const Invocation *call)
{
    Value result = passed(call, 0);
    HandleKind kind = object_kind(call);
    reach_call(m->world->reach, call->node);
    if (call_launch_binding(m, call, &result))
        return result;
    if (sets_wrapper(call, kind))
        return set_wrapper(m, call, kind);
    if (kind && (is_named(call, "operator()") || is_named(call, "get"))) {
        result.is_wrapped = true;
        return call->callee->result->kind == TYPE_REFERENCE ? result : unwrap(m, result, kind);
    }
    if (is_named(call, "setDefault") && argument_type(call, 0)->handle)
        m->handles.defaults[argument_type(call, 0)->handle] = value_object(argument(m, call, 0));
    if (has_parameter(call, "startIterator"))
        return is_named(call, "copy") ? copy_range(m, call) : make_buffer_of_range(m, call);
    if (is_named(call, "Program") && (has_parameter(call, "source") || has_parameter(call, "sources")))
        return make_program(m, call);
    if (g_str_has_prefix(call->callee->name, "cl::size_t::"))
        return call_triple(m, call);
    if (is_named(call, "ImageFormat"))
        return make_image_format(m, call);
    const ApiFunction *function = function_of(call);
    return function ? call_mapped(m, call, function) : call_other(m, call, kind);
}
