// An open device: its context and queue, and programs built for it.
#include "cldiag/session.h"

#include "api/status.h"

void session_check(const Session *session, cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        child_fail(session->child, "%s failed with %s (%d)", call, status_name(status), status);
}

bool session_has_extension(const Session *session, const char *name)
{
    size_t size = 0;
    clGetDeviceInfo(session->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    g_autofree char *text = g_malloc0(size + 1);
    clGetDeviceInfo(session->id, CL_DEVICE_EXTENSIONS, size, text, NULL);
    g_auto(GStrv) names = g_strsplit(text, " ", -1);
    return g_strv_contains((const char *const *)names, name);
}

Session session_open(Child *child, const Device *device, const SessionSetup *setup)
{
    SessionSetup wanted = setup ? *setup : (SessionSetup){0};
    Session session = {child, device};
    child_step(child, "opening the device");
    cl_platform_id platform;
    session.id = device_find(child, device, &platform);

    bool extended = wanted.extension && session_has_extension(&session, wanted.extension);
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                          extended ? wanted.property : 0, wanted.value, 0};
    cl_int status;
    session.context = clCreateContext(properties, 1, &session.id, wanted.notify, wanted.notify_data, &status);
    session_check(&session, status, "clCreateContext");
    session.queue = clCreateCommandQueue(session.context, session.id, wanted.queue_properties, &status);
    session_check(&session, status, "clCreateCommandQueue");
    return session;
}

static char *explain_build(const Session *session, cl_program program, cl_int status)
{
    size_t size = 0;
    if (program)
        clGetProgramBuildInfo(program, session->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(size + 1);
    if (size)
        clGetProgramBuildInfo(program, session->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (*g_strstrip(log))
        return log;
    g_free(log);
    return g_strdup_printf("%s (%d)", status_name(status), status);
}

// `status` is that of the program's creation.
static cl_program build(const Session *session, cl_program program, cl_int status, const char *options,
                        char **log)
{
    if (status == CL_SUCCESS)
        status = clBuildProgram(program, 1, &session->id, options, NULL, NULL);
    if (status == CL_SUCCESS)
        return program;
    if (log)
        *log = explain_build(session, program, status);
    if (program)
        clReleaseProgram(program);
    return NULL;
}

cl_program session_build(const Session *session, const char *source, const char *options, char **log)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, &status);
    return build(session, program, status, options, log);
}

cl_program session_load(const Session *session, const void *binary, size_t size, const char *options,
                        char **log)
{
    cl_int status;
    const unsigned char *bytes = binary;
    cl_program program =
        clCreateProgramWithBinary(session->context, 1, &session->id, &size, &bytes, NULL, &status);
    return build(session, program, status, options, log);
}
