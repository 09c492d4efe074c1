// Finds Oclgrind, sets it up, and reads its reports.
#include "cldiag/matmul/run/oclgrind.h"

#include <stdlib.h>
#include <string.h>

static const char NAME[] = "Oclgrind";

// A report that matches none of these is about the simulator's own limits, or about style.
static const char *const headlines[FLAW_COUNT] = {
    [FLAW_DIVERGENCE] = "Work-group divergence detected*",
    [FLAW_LOCAL_RACE] = "*data race at local memory*",
    [FLAW_GLOBAL_RACE] = "*data race at global memory*",
    [FLAW_MISALIGNED] = "Invalid memory * not aligned*",
    [FLAW_READ_OUTSIDE] = "Invalid read of size * at global memory*",
    [FLAW_WRITE_OUTSIDE] = "Invalid write of size * at global memory*",
    [FLAW_LOCAL_OUTSIDE] = "Invalid * of size * at local memory*",
    [FLAW_PRIVATE_OUTSIDE] = "Invalid * of size * at private memory*",
    [FLAW_UNINITIALIZED] = "Uninitialized value written to global memory*",
};

bool device_is_simulator(const Device *device)
{
    return g_str_equal(device->platform, NAME);
}

bool oclgrind_device(const Device *like, Device *simulator)
{
    *simulator = *like;
    simulator->platform_index = simulator->device_index = 0;
    simulator->version = 120;
    simulator->type = CL_DEVICE_TYPE_CPU;
    g_strlcpy(simulator->name, NAME, sizeof simulator->name);
    g_strlcpy(simulator->platform, NAME, sizeof simulator->platform);

    g_autofree char *program = g_find_program_in_path("oclgrind");
    g_autofree char *bin = program ? g_path_get_dirname(program) : NULL;
    const char *folders[] = {"lib/oclgrind", "lib", "lib64"};
    for (size_t i = 0; bin && i < G_N_ELEMENTS(folders); i++) {
        g_snprintf(simulator->library, sizeof simulator->library, "%s/../%s/liboclgrind-rt-icd.so", bin,
                   folders[i]);
        if (g_file_test(simulator->library, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

GStrv oclgrind_environment(const Device *simulator, int log, OclgrindChecks level, bool unoptimized)
{
    static const char *const checks[] = {
        [CHECKS_NONE] = "",
        [CHECKS_BOUNDS] = " OCLGRIND_QUICK=1",
        [CHECKS_RACES] = " OCLGRIND_DATA_RACES=1",
        [CHECKS_ALL] = " OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1",
    };
    g_autofree char *settings =
        g_strdup_printf("OCLGRIND_LOG=/proc/self/fd/%d OCLGRIND_MAX_ERRORS=200 OCLGRIND_MAX_WGSIZE=%zu "
                        "OCLGRIND_LOCAL_MEM_SIZE=%u OCLGRIND_CONSTANT_MEM_SIZE=%u%s%s",
                        log, simulator->max_work_group, (unsigned)MIN(simulator->local_memory, G_MAXINT),
                        (unsigned)MIN(simulator->constant_memory, G_MAXINT), checks[level],
                        unoptimized ? " OCLGRIND_BUILD_OPTIONS=-cl-opt-disable" : "");
    return g_strsplit(settings, " ", -1);
}

bool oclgrind_gave_up(const char *log)
{
    return strstr(log, "OCLGRIND FATAL ERROR");
}

// A compare-and-swap loop, the usual way to add floats atomically, reads the word plainly before it swaps.
// The swap fails if that was stale.
static bool is_harmless_race(const char *report)
{
    return g_str_has_prefix(report, "Read-write data race") && strstr(report, " = load ") &&
           g_regex_match_simple(" call .*@\\w+(cmpxchg|compare_exchange)", report, 0, 0);
}

// FLAW_COUNT for none.
static Flaw flaw_in(const char *report)
{
    g_autofree char *headline = g_strndup(report, strcspn(report, "\n"));
    Flaw flaw = 0;
    while (flaw < FLAW_COUNT && !g_pattern_match_simple(headlines[flaw], headline))
        flaw++;
    return is_harmless_race(report) ? FLAW_COUNT : flaw;
}

static void read_places(const char *report, int lines[2])
{
    static const char PLACE[] = "\n\tAt line ";
    for (const char *place = report; (place = strstr(place, PLACE));) {
        place += strlen(PLACE);
        lines[lines[0] != 0] = (int)strtol(place, NULL, 10);
    }
}

// Empty lines part the reports. Each has a headline, and then indented lines.
Inspection oclgrind_read_log(const char *log)
{
    Inspection inspection = {0};
    g_auto(GStrv) reports = g_strsplit(log, "\n\n", -1);
    for (char **report = reports; *report; report++) {
        Flaw flaw = flaw_in(g_strchug(*report));
        if (flaw == FLAW_COUNT || inspection.flaws & 1U << flaw)
            continue;
        inspection.flaws |= 1U << flaw;
        read_places(*report, inspection.lines[flaw]);
    }
    // What a stray read gives counts as uninitialized too.
    if (inspection.flaws != 1U << FLAW_UNINITIALIZED)
        inspection.flaws &= ~(1U << FLAW_UNINITIALIZED);
    return inspection;
}
