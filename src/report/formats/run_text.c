// A traced run for people: the driver's hints, a table of buffers, and where the time went.
#include "report/formats/run.h"
#include "report/terminal.h"
#include "report/units.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum { SHOWN_ROWS = 24, SHOWN_KERNELS = 5, MAX_COLUMNS = 9 };

static uint32_t shown_count(const Report *report, uint32_t count, uint32_t limit)
{
    return report->verbose ? count : MIN(count, limit);
}

static void write_heading(FILE *stream, const char *heading)
{
    fprintf(stream, "%s%s:%s\n", palette_for(stream)->bold, heading, palette_for(stream)->reset);
}

static void write_rest(FILE *stream, uint32_t rest)
{
    if (rest)
        fprintf(stream, "  and %u more; --verbose lists them\n", rest);
}

// Takes the cells, row by row. `sides` has an 'l' or an 'r' for each column.
static void write_table(FILE *stream, GPtrArray *cells, const char *sides)
{
    size_t columns = strlen(sides);
    long widths[MAX_COLUMNS] = {0};
    for (guint i = 0; i < cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(cells->pdata[i], -1));
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < cells->len; i++) {
        int padding = (int)(widths[i % columns] - g_utf8_strlen(cells->pdata[i], -1));
        bool is_left = sides[i % columns] == 'l';
        g_string_append_printf(line, "  %*s%s%*s", is_left ? 0 : padding, "", (char *)cells->pdata[i],
                               is_left ? padding : 0, "");
        if ((i + 1) % columns == 0) {
            fprintf(stream, "%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_ptr_array_unref(cells);
}

// The headings end with NULL.
static GPtrArray *table_new(const char *const *headings)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    for (; *headings; headings++)
        g_ptr_array_add(cells, g_strdup(*headings));
    return cells;
}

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

static void add_time_row(GPtrArray *cells, const TimeRow *row, const char *indent)
{
    g_autofree char *name = printable(row->name);
    g_ptr_array_add(cells, g_strconcat(indent, name, NULL));
    g_ptr_array_add(cells, g_strdup_printf("%" PRIu64, row->calls));
    g_ptr_array_add(cells, g_strdup(time_text(row->host_seconds).text));
    g_ptr_array_add(cells, row->timed ? g_strconcat(row->timed < row->calls ? "about " : "",
                                                    time_text(row->device_seconds).text, NULL)
                                      : g_strdup("-"));
}

// Kernels that are a small part of a run cannot make it fast, however fast the device is.
static void write_moral(FILE *stream, const RunSummary *run)
{
    const TimeRow *kernels = &run->phases[PHASE_KERNELS], *transfers = &run->phases[PHASE_TRANSFERS];
    double preparing = run->phases[PHASE_SET_UP].host_seconds + run->phases[PHASE_BUILDS].host_seconds;
    if (!kernels->timed || kernels->device_seconds > run->seconds || run->seconds <= 0)
        return;
    fprintf(stream, "  Kernels ran for %.1f%% of the program's %s.",
            100 * kernels->device_seconds / run->seconds, time_text(run->seconds).text);
    if (transfers->device_seconds > kernels->device_seconds)
        fputs(" Moving their data took longer.", stream);
    if (preparing > kernels->device_seconds)
        fputs(" Set-up and builds took longer: the work is too small to repay them.", stream);
    fputc('\n', stream);
}

static void write_times(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    uint32_t shown = shown_count(report, run->kernels.count, SHOWN_KERNELS);
    GPtrArray *cells = table_new((const char *[]){"", "calls", "in the calls", "on the device", NULL});
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        add_time_row(cells, &run->phases[phase], "");
        for (uint32_t i = 0; phase == PHASE_KERNELS && i < shown; i++)
            add_time_row(cells, &run->kernels.items[i], "  ");
    }
    write_heading(stream, "Where the time went");
    write_table(stream, cells, "lrrr");
    write_moral(stream, run);
    fputc('\n', stream);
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
        write_times(stream, report);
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
