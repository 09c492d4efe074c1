// Reads a kernel's signature from the driver, prints it, and compares it with --args.
#include "cldiag/matmul/launch/signature.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *pattern;
    NumberType type;
} builtin_types[] = {
    {"half", {KIND_FLOATING, 2}}, {"float", {KIND_FLOATING, 4}},       {"double", {KIND_FLOATING, 8}},
    {"u?char", {KIND_WHOLE, 1}},  {"u?short", {KIND_WHOLE, 2}},        {"u?int", {KIND_WHOLE, 4}},
    {"u?long", {KIND_WHOLE, 8}},  {"image[123]d\\w*_t", {KIND_IMAGE}}, {"sampler_t", {KIND_SAMPLER}},
};

static NumberType type_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(builtin_types); i++) {
        g_autofree char *pattern = g_strdup_printf("^%s(2|3|4|8|16)?[ *]*$", builtin_types[i].pattern);
        NumberType type = builtin_types[i].type;
        const char *digits = strpbrk(name, G_CSET_DIGITS);
        type.width = type.size && digits ? (int)strtol(digits, NULL, 10) : 1;
        type.is_unsigned = *name == 'u';
        if (g_regex_match_simple(pattern, name, 0, 0))
            return type;
    }
    return (NumberType){KIND_UNKNOWN};
}

bool parameter_is_floating(const Parameter *parameter)
{
    return parameter->number.kind == KIND_FLOATING;
}

// Unsigned products have the same bits as signed ones, so a matrix of uint passes as one of int.
Element parameter_element(const Parameter *parameter)
{
    Element element = 0;
    while (element < ELEMENT_COUNT && (parameter->number.size != elements[element].size ||
                                       parameter_is_floating(parameter) != elements[element].is_floating))
        element++;
    return element == ELEMENT_INT8 && parameter->number.is_unsigned ? ELEMENT_UINT8 : element;
}

bool parameter_is_buffer(const Parameter *parameter)
{
    return parameter->number.kind != KIND_IMAGE && (parameter->space == CL_KERNEL_ARG_ADDRESS_GLOBAL ||
                                                    parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT);
}

static bool read_parameter(cl_kernel kernel, cl_uint index, Parameter *parameter)
{
    cl_kernel_arg_type_qualifier qualifiers = 0;
    cl_kernel_arg_access_qualifier access = 0;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, NAME_TEXT, parameter->name, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, NAME_TEXT, parameter->type, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof parameter->space,
                       &parameter->space, NULL);
    parameter->number = type_named(parameter->type);
    parameter->is_const = access == CL_KERNEL_ARG_ACCESS_READ_ONLY || qualifiers & CL_KERNEL_ARG_TYPE_CONST ||
                          parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    return *parameter->type && parameter->space;
}

void signature_read(const Session *session, cl_kernel kernel, KernelSignature *signature)
{
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, NAME_TEXT, signature->name, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof signature->count, &signature->count, NULL);
    clGetKernelWorkGroupInfo(kernel, session->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof signature->required_group, signature->required_group, NULL);
    clGetKernelWorkGroupInfo(kernel, session->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof signature->local_bytes,
                             &signature->local_bytes, NULL);
    signature->has_parameters = session->device->version >= 120 && signature->count <= MAX_ARGUMENTS;
    for (cl_uint i = 0; signature->has_parameters && i < signature->count; i++)
        signature->has_parameters = read_parameter(kernel, i, &signature->parameters[i]);
}

// NVIDIA's driver reports a few bytes for a kernel that declares none.
bool signature_has_local_arrays(const KernelSignature *signature)
{
    return signature->local_bytes >= 32;
}

// PoCL 5 reports none, but a barrier hints at them.
bool signature_may_have_local_arrays(const KernelSignature *signature, const char *source)
{
    return signature_has_local_arrays(signature) || (source && strstr(source, "barrier"));
}

const char *parameter_text(Arena *arena, const Parameter *parameter)
{
    const char *space = parameter->number.kind == KIND_IMAGE                 ? ""
                        : parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
                        : parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                        : parameter->space != CL_KERNEL_ARG_ADDRESS_GLOBAL   ? ""
                        : parameter->is_const                                ? "global const "
                                                                             : "global ";
    int length = (int)strcspn(parameter->type, "*");
    return arena_printf(arena, "%s%.*s %s%s", space, length, parameter->type, parameter->type + length,
                        parameter->name);
}

const char *signature_text(Arena *arena, const KernelSignature *signature)
{
    if (!signature->has_parameters)
        return arena_printf(arena, "kernel void %s(%u parameters, of which the driver knows no more)",
                            signature->name, signature->count);
    const char *list = "";
    for (cl_uint i = 0; i < signature->count; i++)
        list = arena_printf(arena, "%s%s%s", list, i ? ", " : "",
                            parameter_text(arena, &signature->parameters[i]));
    return arena_printf(arena, "kernel void %s(%s)", signature->name, list);
}

// Small elements are often packed into an integer type.
static bool can_hold(const Parameter *parameter, Element element)
{
    const NumberType number = parameter->number;
    return !number.size || parameter_element(parameter) == element ||
           (number.kind == KIND_WHOLE && elements[element].size < 4 && elements[element].size <= number.size);
}

// NULL, or what the parameter needs in place of this argument.
static const char *needs(Arena *arena, const Parameter *parameter, Argument argument, Types types)
{
    const NumberType number = parameter->number;
    if (parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return argument.kind == ARGUMENT_LOCAL ? NULL : "takes local(BYTES)";
    if (number.kind == KIND_SAMPLER)
        return argument.kind == ARGUMENT_SAMPLER ? NULL : "takes the word sampler";
    if (argument.matrix == MATRIX_C && parameter->is_const)
        return "is read-only, and cannot take C";
    if (number.kind == KIND_IMAGE && !strstr(parameter->type, "image2d_t"))
        return "is not a plain 2D image, the only kind that can be checked";
    if (number.kind == KIND_IMAGE)
        return argument.kind == ARGUMENT_IMAGE
                   ? NULL
                   : "is an image: pass image(A), or image4(A) for four elements in a pixel";
    bool is_number = !parameter_is_buffer(parameter) || argument.kind == ARGUMENT_BOXED;
    if (is_number && (number.kind == KIND_OTHER || number.width > 1))
        return "is more than one number, which --args cannot give; check a kernel that wraps this one";
    if (!parameter_is_buffer(parameter))
        return argument.kind == ARGUMENT_VALUE ? NULL : "takes a number";
    if (argument.kind == ARGUMENT_BOXED)
        return NULL;
    if (argument.kind != ARGUMENT_MATRIX)
        return "takes a buffer: A, B, C or &EXPRESSION";
    const Element element = types.of[argument.matrix];
    return can_hold(parameter, element)
               ? NULL
               : arena_printf(arena, "cannot take a matrix of %s; see --type", elements[element].name);
}

const char *signature_mismatch(Arena *arena, const KernelSignature *signature, const Dispatch *dispatch,
                               Types types)
{
    if ((cl_uint)dispatch->argument_count != signature->count)
        return arena_printf(arena, "--args has %d items, but the kernel has %u parameters",
                            dispatch->argument_count, signature->count);
    bool passed[MATRIX_COUNT] = {false};
    for (cl_uint i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        Argument argument = dispatch->arguments[i];
        const char *problem = signature->has_parameters ? needs(arena, parameter, argument, types) : NULL;
        if (problem)
            return arena_printf(arena, "item %u of --args does not fit: '%s' %s", i + 1,
                                parameter_text(arena, parameter), problem);
        passed[argument.matrix] |= argument.kind == ARGUMENT_MATRIX || argument.kind == ARGUMENT_IMAGE;
    }
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        if (!passed[matrix])
            return arena_printf(arena, "--args does not pass %c", matrix_letter(matrix));
    for (int i = 0; i < 3 && signature->required_group[0] && dispatch->local.count; i++)
        if (signature->required_group[i] != (i < dispatch->local.count ? dispatch->local.size[i] : 1))
            return arena_printf(
                arena, "--local differs from the kernel's reqd_work_group_size(%zu, %zu, %zu)",
                signature->required_group[0], signature->required_group[1], signature->required_group[2]);
    return NULL;
}
