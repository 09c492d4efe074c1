// The standard library calls the bindings' constructors for the user, as make_unique does. No declaration in
// sight names their parameters then, so the usual ones are listed here.
#include "host/library/bindings.h"

#include "host/memory/memory.h"
#include "query/syntax.h"

static const struct {
    const char *name;
    HandleKind first;  // what the first argument is
    IrTypeKind second; // and the next; TYPE_UNKNOWN for anything
    const char *parameters[API_MAX_PARAMS];
} constructors[] = {
    {"cl::Buffer::Buffer", HANDLE_CONTEXT, TYPE_INT, {"context", "flags", "size", "host_ptr", "err"}},
    {"cl::CommandQueue::CommandQueue",
     HANDLE_CONTEXT,
     TYPE_RECORD,
     {"context", "device", "properties", "err"}},
    {"cl::Image2D::Image2D",
     HANDLE_CONTEXT,
     TYPE_INT,
     {"context", "flags", "format", "width", "height", "row_pitch", "host_ptr", "err"}},
    {"cl::Kernel::Kernel", HANDLE_PROGRAM, TYPE_UNKNOWN, {"program", "name", "err"}},
    {"cl::Program::Program", HANDLE_CONTEXT, TYPE_UNKNOWN, {"context", "source", "build", "err"}},
};

// NULL where there is no such constructor in the list.
static const char *const *find_parameters(const IrType *class, const Invocation *forwarder, uint32_t first,
                                          const char **name)
{
    const IrType *second = argument_type(forwarder, first + 1), *third = argument_type(forwarder, first + 2);
    size_t length = strlen(class->name);
    for (size_t i = 0; i < G_N_ELEMENTS(constructors); i++) {
        *name = constructors[i].name;
        if (strncmp(*name, class->name, length) == 0 && (*name)[length] == ':' &&
            forwarder->count >= first + 2 &&
            argument_type(forwarder, first)->handle == constructors[i].first &&
            (!constructors[i].second || constructors[i].second == second->kind) &&
            !(class->handle == HANDLE_PROGRAM && third->kind != TYPE_VOID && third->kind != TYPE_BOOL))
            return constructors[i].parameters;
    }
    return NULL;
}

bool construct_binding(Machine *m, Value object, const IrType *class, const Invocation *forwarder,
                       uint32_t first)
{
    static const IrNode omitted = {IR_UNKNOWN, .is_implicit = true, .is_default = true, .type = &status_type};
    const char *name, *const *parameters = find_parameters(class, forwarder, first, &name);
    if (!parameters)
        return false;
    uint32_t count = 1 + g_strv_length((char **)parameters);
    IrFunction constructor = {name,
                              name,
                              FUNCTION_CONSTRUCTOR,
                              .is_library = true,
                              .result = address_type.target,
                              .param_count = count,
                              .vars = ARENA_ARRAY(&m->arena, const IrVar *, count)};
    Invocation call = {forwarder->node,
                       &constructor,
                       count,
                       ARENA_ARRAY(&m->arena, Passed, count),
                       ARENA_ARRAY(&m->arena, const IrNode *, count),
                       .name = short_name(&constructor)};
    constructor.vars[0] = &(IrVar){"this", .type = &address_type};
    call.arguments[0].value = object;
    call.written[0] = &(IrNode){IR_UNKNOWN, .type = class};
    for (uint32_t i = 1, given = first; i < count; i++, given++) {
        bool is_given = given < forwarder->count && parameter_type(forwarder, given);
        IrVar parameter = {parameters[i - 1],
                           .type = is_given ? parameter_type(forwarder, given) : omitted.type};
        constructor.vars[i] = arena_copy(&m->arena, &parameter, sizeof parameter);
        call.arguments[i] = is_given ? forwarder->arguments[given] : (Passed){value_of_int(0), &omitted};
        call.written[i] = is_given ? forwarder->written[given] : &omitted;
    }
    call_bindings(m, &call);
    return true;
}
