// cldiag --matmul: checks the user's kernel, or our own, on each device.
#include "cldiag/matmul/flags.h"
#include "cldiag/matmul/launch/builtin.h"
#include "cldiag/matmul/report/print.h"
#include "cldiag/modes.h"
#include "report/output.h"

#include <string.h>

typedef struct {
    Arena arena;
    MatmulFlags flags;
    Results results;
    Checks checks;
} Run;

static bool is_users_kernel(const KernelSpec *spec)
{
    return spec->path || spec->binary_path;
}

static void check_and_print(Run *run, const Device *device, const KernelSpec *spec, cJSON *array)
{
    Check check = check_kernel(&run->arena, device, spec, run->flags.check);
    LIST_PUSH(&run->arena, &run->checks, check);
    if (array)
        print_check_json(array, &run->arena, &check);
    else
        print_check_text(&run->results, &run->arena, &check);
    const char *log = check.result == RESULT_SKIP ? strchr(check.reason, '\n') : NULL;
    if (log)
        complain("%s on device %u: %.*s\n%s", check.kernel, device->index, (int)(log - check.reason),
                 check.reason, log + 1);
    else if (check.result == RESULT_SKIP && is_users_kernel(spec))
        complain("%s on device %u: %s", check.kernel, device->index, check.reason);
}

static void check_device(Run *run, const Device *device)
{
    cJSON *array = NULL;
    if (run->results.document)
        array = cJSON_AddArrayToObject(results_entry(&run->results, device), "matmul");
    else
        results_heading(&run->results, device);

    const KernelSpec *base = &run->flags.spec;
    if (is_users_kernel(base)) {
        check_and_print(run, device, base, array);
        return;
    }
    for (Element element = 0; element < ELEMENT_HALF; element++) {
        if (base->given.types && element != base->types.of[MATRIX_A])
            continue;
        KernelSpecs specs = builtin_specs(&run->arena, device, element, base);
        for (uint32_t i = 0; i < specs.count; i++)
            check_and_print(run, device, &specs.items[i], array);
    }
}

// A device that cannot take the kernel is no trouble, as long as another checked it.
static ExitStatus overall_status(const Checks *checks)
{
    ExitStatus status = EXIT_TROUBLE;
    for (uint32_t i = 0; i < checks->count && status != EXIT_FINDINGS; i++)
        if (checks->items[i].result != RESULT_SKIP)
            status = checks->items[i].result == RESULT_FAIL ? EXIT_FINDINGS : EXIT_CLEAN;
    return status;
}

static ExitStatus check_devices(Run *run)
{
    const char *output = run->flags.options.output;
    if (!output_spares(output, run->flags.spec.path) || !output_spares(output, run->flags.spec.binary_path))
        return EXIT_TROUBLE;
    g_autoptr(GArray) devices = devices_select(&run->flags.options);
    if (!devices || !results_open(&run->results, &run->flags.options))
        return EXIT_TROUBLE;
    for (guint i = 0; i < devices->len; i++)
        check_device(run, &g_array_index(devices, Device, i));

    Disagreements disagreements = compare_devices(&run->arena, &run->checks);
    if (run->results.document)
        print_disagreements_json(run->results.document, &disagreements);
    else
        print_disagreements_text(&run->results, &disagreements);
    return results_close(&run->results, overall_status(&run->checks));
}

ExitStatus matmul_main(int argc, char **argv)
{
    Run run = {0};
    ExitStatus status = flags_parse(&run.flags, &run.arena, argc, argv) ? check_devices(&run) : EXIT_TROUBLE;
    options_clear(&run.flags.options);
    arena_clear(&run.arena);
    return status;
}
