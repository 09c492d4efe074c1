// The bindings that set a kernel's arguments and launch it.
#include "host/library/bindings.h"

#include "host/interpret/initialize.h"
#include "host/interpret/unfollowed.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "query/syntax.h"

#include <string.h>

// Our own layout of the two classes, in words, within their real sizes.
enum { RANGE_DIMENSIONS = 3, RANGE_WORDS };
enum { LAUNCH_QUEUE, LAUNCH_EVENTS, LAUNCH_EVENT_COUNT, LAUNCH_RANGES };

static const struct {
    const char *name;
    ApiRole role;
} ranges[] = {{"offset", ROLE_GLOBAL_OFFSET}, {"global", ROLE_GLOBAL_SIZE}, {"local", ROLE_LOCAL_SIZE}};

static Value word_at(const Machine *m, Value object, size_t index)
{
    return pointer_at(object, index * pointer_size(m));
}

static Number words(const Machine *m, size_t count)
{
    return number_of((int64_t)count * pointer_size(m));
}

static bool is_functor(const IrFunction *function)
{
    // In cl.hpp, make_kernel inherits its operator from the last.
    return strstr(function->name, "::KernelFunctor::") || strstr(function->name, "::make_kernel::") ||
           strstr(function->name, "::functionImplementation_::");
}

bool binding_sets_arguments(const IrFunction *function)
{
    return is_bindings(function) &&
           (strcmp(function->name, "cl::Kernel::setArg") == 0 ||
            (is_functor(function) && strcmp(short_name(function), "operator()") == 0));
}

static void make_range(Machine *m, const Invocation *call)
{
    Value range = passed(call, 0);
    if (argument_type(call, 1)->kind == TYPE_RECORD) {
        bool is_copy = is_class(argument_type(call, 1), "cl::NDRange");
        copy_memory(m, range, is_copy ? object_argument(m, call, 1) : unknown_value(), words(m, RANGE_WORDS),
                    call->node);
        return;
    }
    for (uint32_t i = 0; i < 3; i++)
        store(m, word_at(m, range, i), size_type(m),
              i + 1 < call->count ? argument(m, call, i + 1) : value_of_int(call->count > 1), NULL);
    store(m, word_at(m, range, RANGE_DIMENSIONS), size_type(m), value_of_int(call->count - 1), NULL);
}

// The sizes come first, as in the real class.
static Value range_sizes(const Machine *m, Value range)
{
    range.pointee = size_type(m);
    return range;
}

void give_range(Machine *m, ApiRequest *request, ApiRole role, Value range, const IrNode *node)
{
    Value dimensions = load(m, word_at(m, range, RANGE_DIMENSIONS), size_type(m), NULL);
    if (role == ROLE_GLOBAL_SIZE)
        give(request, ROLE_WORK_DIM, dimensions, NULL);
    int64_t count;
    give(request, role,
         !value_constant(dimensions, &count) ? unknown_value()
         : count                             ? range_sizes(m, range)
                                             : value_of_int(0),
         node);
}

static void make_launch_arguments(Machine *m, const Invocation *call)
{
    Value launch = passed(call, 0);
    if (is_class(argument_type(call, 1), "cl::EnqueueArgs")) {
        assign_value(m, launch, call->node->type, passed(call, 1), call->node);
        return;
    }
    ApiRequest request = binding_request(m, API_clEnqueueNDRangeKernel, call);
    give_by_name(m, &request, call, 1);
    uint32_t event = parameter_named(call, "e");
    if (event < call->count)
        give_handles(m, &request, ROLE_WAIT_LIST, object_argument(m, call, event), argument_type(call, event),
                     NULL);

    const ApiFunction *function = request.function;
    fill_memory(m, launch, words(m, LAUNCH_RANGES + G_N_ELEMENTS(ranges) * RANGE_WORDS), FILL_ZERO,
                call->node);
    store(m, word_at(m, launch, LAUNCH_QUEUE), handle_type(m, HANDLE_QUEUE), request.arguments[0].value,
          call->node);
    store(m, word_at(m, launch, LAUNCH_EVENTS), pointer_type(m),
          request.arguments[api_param_index(function, ROLE_WAIT_LIST)].value, NULL);
    store(m, word_at(m, launch, LAUNCH_EVENT_COUNT), size_type(m),
          request.arguments[api_param_index(function, ROLE_WAIT_COUNT)].value, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        uint32_t index = parameter_named(call, ranges[i].name);
        if (index < call->count)
            copy_memory(m, word_at(m, launch, LAUNCH_RANGES + i * RANGE_WORDS),
                        object_argument(m, call, index), words(m, RANGE_WORDS), call->node);
    }
}

// The ranges' own expressions, where the EnqueueArgs is made in the call.
static const IrNode *range_node(const IrNode *launch, const char *name)
{
    for (uint32_t i = 0; launch->kind == IR_CONSTRUCT && launch->function && i < launch->count; i++)
        if (i + 1 < launch->function->param_count &&
            g_strcmp0(launch->function->vars[i + 1]->name, name) == 0)
            return launch->children[i];
    return NULL;
}

// A vector with an allocator of its own may be in shared virtual memory.
static Value shared_pointer(Machine *m, Value object, const IrType *type)
{
    bool is_plain_vector = is_class(type, "std::vector") && type->argument_count > 1 &&
                           is_class(type->arguments[1], "std::allocator");
    return type->kind == TYPE_POINTER || is_plain_vector ? load(m, object, pointer_type(m), NULL)
                                                         : unknown_value();
}

// `setArg(index, value)`: the size is that of the parameter's type, which may differ from the expression's.
static Value set_typed_argument(Machine *m, const Invocation *call, uint32_t given, Passed index,
                                Value kernel)
{
    const IrType *type = call->callee->vars[MIN(given, call->callee->param_count - 1)]->type;
    bool is_reference = type->kind == TYPE_REFERENCE;
    type = is_reference ? type->target : type;
    type = type->kind == TYPE_UNKNOWN ? argument_type(call, given) : type;
    const IrNode *node = call->arguments[given].node;
    type = type->kind == TYPE_UNKNOWN && node->type->kind != TYPE_ARRAY ? node->type : type;
    Value value = passed(call, given);
    if (!is_reference && is_scalar(type)) {
        Value copy = temporary(m, type);
        store(m, copy, type, value, call->node);
        value = copy;
    }
    value = as_pointer(value);
    value.pointee = type;

    bool is_svm = type->kind == TYPE_POINTER || (type->is_library && g_str_has_prefix(type->name, "std::") &&
                                                 !is_class(type, "std::array"));
    ApiRequest request = binding_request(m, is_svm ? API_clSetKernelArgSVMPointer : API_clSetKernelArg, call);
    request.ordinal = given;
    give(&request, ROLE_KERNEL, kernel, call->arguments[0].node);
    give(&request, ROLE_ARG_INDEX, index.value, index.node);
    give(&request, ROLE_SVM_PTR, is_svm ? shared_pointer(m, value, type) : unknown_value(), node);
    if (is_class(type, "cl::LocalSpaceArg")) {
        Value size = load(m, value, size_type(m), NULL);
        const IrNode *bare = ir_without_casts(node);
        give(&request, ROLE_ARG_SIZE, size,
             bare->kind == IR_CALL && bare->count == 2 ? bare->children[1] : NULL);
    } else if (type->kind == TYPE_RECORD && !type->is_library &&
               m->frame->function->unit->converts_arguments) {
        invalidate(m, value, MAY_KEEP);
        give(&request, ROLE_ARG_SIZE, unknown_value(), NULL);
        give(&request, ROLE_ARG_VALUE, unknown_value(), node);
    } else {
        give(&request, ROLE_ARG_SIZE, type->size ? value_of_int((int64_t)type->size) : unknown_value(), NULL);
        give(&request, ROLE_ARG_VALUE, value, node);
    }
    return perform_request(m, &request);
}

static Value set_argument(Machine *m, const Invocation *call)
{
    Value kernel = unwrap(m, passed(call, 0), HANDLE_KERNEL);
    if (call->count == 3)
        return set_typed_argument(m, call, 2, call->arguments[1], kernel);
    // The compiler has dropped an argument that it could not make sense of.
    if (call->count < 3)
        return call_unknown_library(m, call);
    ApiRequest request = binding_request(m, API_clSetKernelArg, call);
    for (uint32_t i = 0; i < MIN(call->count, 4); i++)
        request.arguments[i] = call->arguments[i];
    request.arguments[0].value = kernel;
    return perform_request(m, &request);
}

static Value call_functor(Machine *m, const Invocation *call)
{
    Value kernel = unwrap(m, passed(call, 0), HANDLE_KERNEL), launch = object_argument(m, call, 1);
    uint32_t end = MIN(call->count, parameter_named(call, "result"));
    for (uint32_t i = 2; i < end; i++)
        set_typed_argument(m, call, i, (Passed){value_of_int(i - 2)}, kernel);
    if (end < call->count)
        store(m, passed(call, end), &status_type, value_of_int(0), NULL);

    ApiRequest request = binding_request(m, API_clEnqueueNDRangeKernel, call);
    Value event = temporary(m, call->node->type);
    event.is_wrapped = true;
    give(&request, ROLE_KERNEL, kernel, call->arguments[0].node);
    give(&request, ROLE_QUEUE, load(m, word_at(m, launch, LAUNCH_QUEUE), handle_type(m, HANDLE_QUEUE), NULL),
         NULL);
    give(&request, ROLE_WAIT_LIST, load(m, word_at(m, launch, LAUNCH_EVENTS), pointer_type(m), NULL), NULL);
    give(&request, ROLE_WAIT_COUNT, load(m, word_at(m, launch, LAUNCH_EVENT_COUNT), size_type(m), NULL),
         NULL);
    give(&request, ROLE_EVENT_OUT, event, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        give_range(m, &request, ranges[i].role, word_at(m, launch, LAUNCH_RANGES + i * RANGE_WORDS),
                   range_node(call->written[1], ranges[i].name));
    perform_request(m, &request);
    return unwrap(m, event, HANDLE_EVENT);
}

static Value make_local(Machine *m, const Invocation *call)
{
    Value local = temporary(m, call->node->type);
    store(m, local, size_type(m), argument(m, call, 0), NULL);
    return load(m, local, call->node->type, NULL);
}

bool call_launch_binding(Machine *m, const Invocation *call, Value *result)
{
    *result = passed(call, 0);
    if (is_named(call, "NDRange"))
        make_range(m, call);
    else if (is_named(call, "EnqueueArgs"))
        make_launch_arguments(m, call);
    else if (is_named(call, "Local") || is_named(call, "__local"))
        *result = make_local(m, call);
    else if (is_class(object_type(call), "cl::NDRange") && call->node->type->kind == TYPE_POINTER)
        *result = range_sizes(m, as_pointer(*result));
    else if (is_named(call, "getKernel"))
        *result = unwrap(m, passed(call, 0), HANDLE_KERNEL);
    else if (binding_sets_arguments(call->callee))
        *result = is_functor(call->callee) ? call_functor(m, call) : set_argument(m, call);
    else
        return false;
    return true;
}
