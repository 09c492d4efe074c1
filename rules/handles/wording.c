// Explains what a driver makes of a wrong handle.
#include "rules/handles/wording.h"

#include "api/status.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

void remark_on_invalid(Diagnostic *d, const Call *call, HandleKind wanted)
{
    static const int statuses[HANDLE_KIND_COUNT] = {
        [HANDLE_NONE] = CL_INVALID_MEM_OBJECT,     [HANDLE_PLATFORM] = CL_INVALID_PLATFORM,
        [HANDLE_DEVICE] = CL_INVALID_DEVICE,       [HANDLE_CONTEXT] = CL_INVALID_CONTEXT,
        [HANDLE_QUEUE] = CL_INVALID_COMMAND_QUEUE, [HANDLE_MEM] = CL_INVALID_MEM_OBJECT,
        [HANDLE_PROGRAM] = CL_INVALID_PROGRAM,     [HANDLE_KERNEL] = CL_INVALID_KERNEL,
        [HANDLE_EVENT] = CL_INVALID_EVENT,         [HANDLE_SAMPLER] = CL_INVALID_SAMPLER,
    };
    if (call && call->is_live && call->status != CL_SUCCESS)
        remark_fails_with(d, call->status);
    else
        remark(d, "a call with such a handle crashes, or fails with %s (%d)", status_name(statuses[wanted]),
               statuses[wanted]);
}

void explain_as_record(RuleContext *ctx, Diagnostic *d, HandleKind kind, const Object *object)
{
    label(d, "the driver's private record of the %s", api_handles[kind].noun);
    if (object)
        note_made(ctx, d, object);
    if (kind == HANDLE_MEM)
        remark(d,
               "the host reaches a buffer's content with clEnqueueReadBuffer and clEnqueueWriteBuffer, or\n"
               "through the pointer that clEnqueueMapBuffer gives");
}
