// Starts the sanitizer's service, puts its run-time into a worker, and turns its faults into flaws.
#include "cldiag/matmul/run/sanitizer.h"

#include "cldiag/matmul/launch/program.h"
#include "sanitizer/runtime/sanitizer.h"
#include "sanitizer/service/service.h"

#include <glib/gstdio.h>

bool sanitizer_service_start(SanitizerService *service)
{
    service->folder = g_dir_make_tmp("cldiag-XXXXXX", NULL);
    service->process = service->folder ? service_start(&(ServiceOptions){service->folder}) : -1;
    return service->process > 0;
}

void sanitizer_service_stop(SanitizerService *service)
{
    if (service->process > 0)
        service_stop(service->process);
    g_autoptr(GDir) dir = service->folder ? g_dir_open(service->folder, 0, NULL) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(service->folder, name, NULL);
        g_unlink(path);
    }
    if (service->folder)
        g_rmdir(service->folder);
    g_free(service->folder);
}

// The sanitizer's callbacks take no data, and a process has only one.
static SanitizerReport *current;

static Flaw flaw_of(const Fault *fault)
{
    const MemorySpace space = fault->object.space;
    switch (fault->kind) {
    case FAULT_DIVERGENCE:
        return FLAW_DIVERGENCE;
    case FAULT_RACE:
        return space == MEMORY_LOCAL ? FLAW_LOCAL_RACE : FLAW_GLOBAL_RACE;
    case FAULT_MISALIGNED:
        return FLAW_MISALIGNED;
    default:
        if (space == MEMORY_LOCAL || space == MEMORY_PRIVATE)
            return space == MEMORY_LOCAL ? FLAW_LOCAL_OUTSIDE : FLAW_PRIVATE_OUTSIDE;
        return fault->access.kind == SITE_READ || fault->access.kind == SITE_COPY_FROM ? FLAW_READ_OUTSIDE
                                                                                       : FLAW_WRITE_OUTSIDE;
    }
}

// 0 for a place in a header.
static int line_of(KernelPlace place)
{
    return *place.file || !place.line ? 0 : (int)place.line - PROGRAM_PREFIX_LINES;
}

static void on_fault(const Fault *fault)
{
    Inspection *inspection = &current->inspection;
    const Flaw flaw = flaw_of(fault);
    if (inspection->flaws & 1U << flaw)
        return;
    inspection->flaws |= 1U << flaw;
    inspection->lines[flaw][0] = line_of(fault->access.place);
    inspection->lines[flaw][1] = fault->kind == FAULT_RACE ? line_of(fault->other.place) : 0;
    inspection->by_sanitizer = true;
}

static void on_coverage(const KernelCoverage *coverage)
{
    current->runs_bare |= !coverage->is_rewritten;
    if (*coverage->reason)
        g_strlcpy(current->unchecked, coverage->reason, sizeof current->unchecked);
}

static CallMark no_mark(void)
{
    return 0;
}

// Right kernels often load what nothing wrote to a tile, and then drop it, so such reads are not sought.
void sanitizer_attach(const char *folder, SanitizerReport *report)
{
    current = report;
    opencl_redirect(sanitizer_wrap(opencl_table(), &(SanitizerHost){CHECK_MEMORY | CHECK_RACES, folder,
                                                                    no_mark, on_fault, on_coverage}));
}
