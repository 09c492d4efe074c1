// Drivers name a parameter's type as it was written, and macros may choose what that is. So the compiler is
// asked: a kernel that is added to the source stores the type's size, and the number 1 in that type.
#include "cldiag/matmul/launch/typedefs.h"

#include "cldiag/matmul/launch/program.h"

#include <string.h>

static const char QUESTION[] =
    "kernel void cldiag_describe(global uint *out)\n"
    "{\n"
    "    out[0] = sizeof(CLDIAG_TYPE) / vec_step(CLDIAG_TYPE);\n"
    "    out[1] = vec_step(CLDIAG_TYPE);\n"
    "    *(global CLDIAG_TYPE *)(out + 32) = (CLDIAG_TYPE)1;\n"
    "    *(global CLDIAG_TYPE *)(out + 64) = max((CLDIAG_TYPE)-1, (CLDIAG_TYPE)0);\n"
    "}\n";

typedef struct {
    cl_uint size, width, padding[30];
    cl_uchar one[sizeof(cl_double16)];
    cl_uchar unsigned_maximum[sizeof(cl_double16)]; // zeros for a signed type
} Answer;

static Answer run_question(const Session *session, cl_program program)
{
    Answer answer = {0};
    cl_kernel kernel = clCreateKernel(program, "cldiag_describe", NULL);
    cl_mem out = clCreateBuffer(session->context, CL_MEM_COPY_HOST_PTR, sizeof answer, &answer, NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clEnqueueTask(session->queue, kernel, 0, NULL, NULL);
    clEnqueueReadBuffer(session->queue, out, CL_TRUE, 0, sizeof answer, &answer, 0, NULL, NULL);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    return answer;
}

// A function can be declared twice only with the same types.
static bool is_half(const Session *session, const KernelSpec *spec, const char *type)
{
    g_autofree char *question =
        g_strdup_printf("void cldiag_same(global half *);\nvoid cldiag_same(global %s *);\n", type);
    cl_program program = program_build_with(session, spec, question, NULL);
    return program && clReleaseProgram(program) == CL_SUCCESS;
}

// The question does not compile for a struct or void, nor for a half that is only stored.
static NumberType ask(const Session *session, const KernelSpec *spec, const char *type)
{
    g_autofree char *question = g_strdup_printf("#define CLDIAG_TYPE %s\n%s", type, QUESTION);
    cl_program program = program_build_with(session, spec, question, NULL);
    if (!program)
        return is_half(session, spec, type) ? (NumberType){KIND_FLOATING, sizeof(cl_half), 1}
                                            : (NumberType){KIND_OTHER};
    Answer answer = run_question(session, program);
    clReleaseProgram(program);
    if (!answer.size || answer.size > sizeof(cl_double))
        return (NumberType){KIND_UNKNOWN};
    bool is_whole = answer.one[0] == 1 || answer.one[answer.size - 1] == 1; // in either byte order
    return (NumberType){is_whole ? KIND_WHOLE : KIND_FLOATING, answer.size, (int)answer.width,
                        answer.unsigned_maximum[0]};
}

static char *without_star(const Parameter *parameter)
{
    return g_strndup(parameter->type, strcspn(parameter->type, "*"));
}

void typedefs_resolve(const Session *session, const KernelSpec *spec, KernelSignature *signature)
{
    g_autoptr(GHashTable) resolved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (cl_uint i = 0; signature->has_parameters && i < signature->count; i++) {
        Parameter *parameter = &signature->parameters[i];
        if (parameter->number.kind != KIND_UNKNOWN || parameter->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
            continue;
        char *type = without_star(parameter);
        const NumberType *known = g_hash_table_lookup(resolved, type);
        parameter->number = known ? *known : ask(session, spec, type);
        g_hash_table_insert(resolved, type, &parameter->number);
    }
}
