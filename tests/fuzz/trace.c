// cllint --trace, from the bytes to the report: the reader, the model, the rules and every format.
// The input is tried as a trace's blocks, and as the records of one block with a right checksum.
#include "fuzz.h"
#include "kernel/library.h"
#include "replay/replay.h"
#include "report/report.h"
#include "trace/format.h"

#include <xxhash.h>

static const char *no_page(G_GNUC_UNUSED const RuleInfo *rule)
{
    return "";
}

static void write_reports(const Report *report)
{
    FILE *sink = fopen("/dev/null", "w");
    g_assert(sink);
    for (const Format *format = formats; format->name; format++)
        format->write(sink, report);
    fclose(sink);
}

static void check(FILE *trace)
{
    Coverage coverage = {0};
    RunSummary run = {0};
    g_autoptr(GError) error = NULL;
    // With no worker, kernels stay unknown: parsing one takes as long as a thousand other inputs.
    Project *project =
        project_load(&(ProjectOptions){.no_cache = true, .worker = "/dev/null"}, &coverage, NULL);
    Sources *sources = sources_new();
    Catalogue *catalogue = catalogue_new(project);
    DependencyLog *dependencies = dependency_log_new(project, 0, 0);
    KernelLibrary *kernels = kernel_library_new(project, catalogue, dependencies, sources);
    RuleSettings settings = {0};
    Checker *checker = checker_new(all_rules, &settings, sources);
    FILE *nowhere = fopen("/dev/null", "we");
    g_assert(nowhere);
    ExportFiles exports = {nowhere, nowhere, sources, "/"};
    if (replay(trace, kernels, checker, &coverage, &run, &exports, &error)) {
        g_autoptr(GPtrArray) findings = checker_findings(checker);
        write_reports(&(Report){sources, findings, &coverage, &run, "/", no_page, .verbose = true});
    } else {
        g_assert(error);
    }
    fclose(nowhere);
    checker_free(checker);
    kernel_library_free(kernels);
    dependency_log_free(dependencies);
    catalogue_free(catalogue);
    project_free(project);
    sources_free(sources);
    arena_clear(&coverage.arena);
    arena_clear(&run.arena);
}

static void check_after_header(TraceHeader header, const BlockHeader *block, const uint8_t *bytes,
                               size_t length)
{
    memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
    g_autoptr(GByteArray) all = g_byte_array_new();
    g_byte_array_append(all, (const uint8_t *)&header, sizeof header);
    if (block)
        g_byte_array_append(all, (const uint8_t *)block, sizeof *block);
    g_byte_array_append(all, bytes, length);
    FILE *trace = fmemopen(all->data, all->len, "r");
    check(trace);
    fclose(trace);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const TraceHeader headers[] = {{.version = 1, .fingerprint = VERSION_1_FINGERPRINT},
                                   {.version = TRACE_VERSION}};
    const BlockHeader block = {length, ~(uint32_t)length, XXH3_64bits(bytes, length)};
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        check_after_header(headers[i], NULL, bytes, length);
        check_after_header(headers[i], &block, bytes, length);
    }
    return 0;
}
