// A traced run for people: the driver's hints, a table of buffers, and how it ended.
#include "report/formats/run.h"
#include "report/formats/table.h"
#include "report/terminal.h"
#include "report/units.h"

#include <inttypes.h>
#include <signal.h>

enum { SHOWN_ROWS = 24 };

static char *traffic_cell(uint64_t bytes)
{
    return bytes ? g_strdup(size_text(bytes).text) : g_strdup("-");
}

// The caller tells the buffers of one helper function apart, and places those of a library.
static char *origin_cell(const Report *report, const BufferRow *row)
{
    unsigned sharers = 0;
    for (uint32_t i = 0; i < report->run->buffers.count && sharers < 2; i++)
        sharers += span_equal(report->run->buffers.items[i]->span, row->span);
    g_autofree char *place = place_text(report, row->span);
    if (!row->caller.file || (row->span.line && sharers < 2))
        return g_steal_pointer(&place);
    g_autofree char *caller = place_text(report, row->caller);
    return g_strdup_printf("%s, from %s", place, caller);
}

static void write_hints(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    uint32_t shown = shown_count(report, run->hints.count, SHOWN_ROWS);
    write_heading(stream, "The driver's hints");
    for (uint32_t i = 0; i < shown; i++) {
        const HintRow *row = run->hints.items[i];
        g_autofree char *place = place_text(report, row->span), *text = printable(row->text);
        fprintf(stream, "  %s: %s: %s", place, row->level, g_strchomp(text));
        if (row->count > 1)
            fprintf(stream, " (%" PRIu64 " times)", row->count);
        fputc('\n', stream);
    }
    write_rest(stream, run->hints.count - shown);
    fputc('\n', stream);
}

static char *sizes_cell(const BufferRow *row)
{
    GString *text = g_string_new(NULL);
    if (row->count > 1)
        g_string_append_printf(text, "%" PRIu64 " x ", row->count);
    if (row->smallest < row->largest)
        g_string_append_printf(text, "%s to ", size_text(row->smallest).text);
    return g_string_free(g_string_append(text, size_text(row->largest).text), FALSE);
}

static void write_buffers(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    uint32_t shown = shown_count(report, run->buffers.count, SHOWN_ROWS);
    GPtrArray *cells = table_new((const char *[]){"made at", "size", "memory", "aligned", "written", "read",
                                                  "mapped", "verdict", NULL});
    bool has_doubt = false;
    for (uint32_t i = 0; i < shown; i++) {
        const BufferRow *row = run->buffers.items[i];
        g_ptr_array_add(cells, origin_cell(report, row));
        g_ptr_array_add(cells, sizes_cell(row));
        g_ptr_array_add(cells, g_strdup(row->strategy));
        g_ptr_array_add(cells, row->alignment ? g_strdup_printf("%" PRIu64, row->alignment) : g_strdup("-"));
        g_ptr_array_add(cells, traffic_cell(row->written));
        g_ptr_array_add(cells, traffic_cell(row->read));
        g_ptr_array_add(cells, traffic_cell(row->mapped));
        g_ptr_array_add(cells, g_strdup_printf("%s: %s", row->verdict, row->evidence));
        has_doubt |= g_str_equal(row->verdict, "unknown") && !g_str_equal(row->strategy, "plain");
    }
    write_heading(stream, "Buffers");
    write_table(stream, cells, "lrlrrrrl");
    write_rest(stream, run->buffers.count - shown);
    fputs(has_doubt ? "  'cldiag --zero-copy' tests what the device does with such memory.\n\n" : "\n",
          stream);
}

void write_run_tables(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    if (run->hints.count)
        write_hints(stream, report);
    if (run->buffers.count)
        write_buffers(stream, report);
    if (run->phases[PHASE_TRANSFERS].calls || run->phases[PHASE_KERNELS].calls ||
        run->phases[PHASE_BUILDS].calls)
        write_run_times(stream, report);
}

static void write_sanitizer(FILE *stream, const RunSummary *run)
{
    const SanitizerSummary *summary = &run->sanitizer;
    if (!summary->kernels) {
        if (summary->would_help ||
            (summary->has_launches && run->signal && run->signal != SIGINT && run->signal != SIGTERM))
            fputs("A kernel may have left its buffers: 'cldiag --run --sanitize' checks every access.\n",
                  stream);
        return;
    }
    fprintf(stream, "The sanitizer rewrote %u of %u kernel%s.", summary->kernels - summary->unchecked,
            COUNTED(summary->kernels));
    if (summary->race_bytes || summary->flag_bytes)
        fprintf(stream,
                " On the device it took %s for races and __local memory, and %s for uninitialized buffers.",
                size_text(summary->race_bytes).text, size_text(summary->flag_bytes).text);
    fputc('\n', stream);
}

void write_run_troubles(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    const Palette *colours = palette_for(stream);
    g_autofree char *program = printable(run->program ? run->program : "The program");
    bool is_told = !run->exit_status && !run->signal;
    for (uint32_t i = 0; i < run->deaths.count; i++) {
        const Death *death = &run->deaths.items[i];
        g_autofree char *place = place_text(report, death->span);
        bool is_program = g_strcmp0(death->ending, run->ending) == 0;
        fprintf(stream, "%s%s%s %s in %s%s, at %s.\n", colours->red, is_program ? "" : "A process of ",
                program, death->ending, death->call, colours->reset, place);
        is_told |= is_program;
    }
    if (!is_told)
        fprintf(stream, "%s%s %s.%s\n", colours->red, program, run->ending, colours->reset);
    for (uint32_t i = 0; i < run->missed.count; i++) {
        g_autofree char *missed = printable(run->missed.items[i]);
        fprintf(stream, "%sNot watched: %s.%s\n", colours->yellow, missed, colours->reset);
    }
    write_sanitizer(stream, run);
    if (run->is_truncated)
        fprintf(stream, "%sThe trace is truncated, and was read as far as it goes.%s\n", colours->yellow,
                colours->reset);
    else if (run->calls == 0 && !run->missed.count)
        fprintf(stream, "%s made no OpenCL calls.\n", program);
}
