// An open device: its context and queue, and programs built for it. For use in a child process only.
#pragma once

#include "base/embedded.h"
#include "cldiag/device.h"

// kernels/*.cl, by file name: embedded_text(embedded_kernels, "zero_copy.cl").
extern const EmbeddedFile embedded_kernels[];

typedef struct {
    Child *child;
    const Device *device;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue; // in order
} Session;

typedef struct {
    cl_command_queue_properties queue_properties;
    // A context property and its value, used only where the device has the extension.
    const char *extension;
    cl_context_properties property, value;
    void(CL_CALLBACK *notify)(const char *text, const void *info, size_t info_size, void *data);
    void *notify_data;
} SessionSetup;

// Fails the job where the device cannot be opened. `setup` may be NULL. The session ends with the process.
Session session_open(Child *child, const Device *device, const SessionSetup *setup);

bool session_has_extension(const Session *session, const char *name);

// Fails the job with "CALL failed with CL_... (-N)", unless the status is CL_SUCCESS.
void session_check(const Session *session, cl_int status, const char *call);

// Each gives NULL where the build fails, and then *log is a new string that says why. `log` may be NULL.
cl_program session_build(const Session *session, const char *source, const char *options, char **log);
cl_program session_load(const Session *session, const void *binary, size_t size, const char *options,
                        char **log);
