// Why a traced run was slow, for people: its time, its transfers, its idle device, and what to change.
#include "api/hints.h"
#include "report/formats/run.h"
#include "report/formats/table.h"
#include "report/terminal.h"
#include "report/units.h"

#include <inttypes.h>

enum { SHOWN_KERNELS = 5, SHOWN_TRANSFERS = 8, SHOWN_IDLE = 4, SHOWN_SAVINGS = 5 };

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

// Names what took longer than the kernels, since tuning those would not help there.
static void write_kernel_share(FILE *stream, const RunSummary *run)
{
    const TimeRow *kernels = &run->phases[PHASE_KERNELS], *transfers = &run->phases[PHASE_TRANSFERS];
    double preparing = run->phases[PHASE_SET_UP].host_seconds + run->phases[PHASE_BUILDS].host_seconds;
    if (!kernels->timed || kernels->device_seconds > run->seconds || run->seconds <= 0)
        return;
    fprintf(stream, "  Kernels ran for %.1f%% of the program's %s.",
            100 * kernels->device_seconds / run->seconds, time_text(run->seconds).text);
    if (transfers->device_seconds > kernels->device_seconds)
        fprintf(stream, " Transfers took %s.", time_text(transfers->device_seconds).text);
    if (preparing > kernels->device_seconds)
        fprintf(stream, " Set-up and builds took %s.", time_text(preparing).text);
    fputc('\n', stream);
}

static void write_phases(FILE *stream, const Report *report)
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
    write_kernel_share(stream, run);
    fputc('\n', stream);
}

// A line in a function may be any of its callers' fault.
static char *line_cell(const Report *report, const LineTime *line)
{
    char *place = place_text(report, line->span);
    if (!line->caller.file)
        return place;
    g_autofree char *callee = place, *caller = place_text(report, line->caller);
    return g_strdup_printf("%s, from %s", callee, caller);
}

// A map that is faster than any copy moves nothing.
static char *rate_cell(const TransferRow *row)
{
    double rate = row->line.seconds > 0 ? (double)row->bytes / row->line.seconds : 0;
    bool is_map = g_str_has_suffix(row->direction, "map");
    if (!row->timed || rate == 0 || (is_map && rate > FASTEST_COPY))
        return g_strdup("-");
    return g_strdup_printf(rate < 1e9 ? "%.2g" : "%.1f", rate / 1e9);
}

static void write_transfers(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    uint32_t shown = shown_count(report, run->transfers.count, SHOWN_TRANSFERS);
    GPtrArray *cells = table_new((const char *[]){"at", "direction", "calls", "bytes", "time", "GB/s", NULL});
    for (uint32_t i = 0; i < shown; i++) {
        const TransferRow *row = &run->transfers.items[i];
        g_ptr_array_add(cells, line_cell(report, &row->line));
        g_ptr_array_add(cells, g_strdup(row->direction));
        g_ptr_array_add(cells, g_strdup_printf("%" PRIu64, row->calls));
        g_ptr_array_add(cells, g_strdup(row->bytes ? size_text(row->bytes).text : "-"));
        g_ptr_array_add(cells, g_strconcat(row->timed && row->timed < row->calls ? "about " : "",
                                           time_text(row->line.seconds).text, NULL));
        g_ptr_array_add(cells, rate_cell(row));
    }
    write_heading(stream, "Transfers");
    write_table(stream, cells, "llrrrr");
    write_rest(stream, run->transfers.count - shown);
    fputc('\n', stream);
}

static void write_idle(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    uint32_t shown = shown_count(report, run->idle.count, SHOWN_IDLE);
    GPtrArray *cells = table_new((const char *[]){"waiting for", "", "idle", NULL});
    for (uint32_t i = 0; i < shown; i++) {
        const IdleRow *row = &run->idle.items[i];
        g_ptr_array_add(cells, line_cell(report, &row->line));
        g_ptr_array_add(cells, g_strdup(row->call));
        g_ptr_array_add(cells, g_strdup(time_text(row->line.seconds).text));
    }
    g_autofree char *heading =
        g_strdup_printf("The device was idle for %s%s (%.0f%%) of the %s from its first command to its last",
                        run->is_idle_estimated ? "about " : "", time_text(run->idle_seconds).text,
                        100 * run->idle_seconds / run->device_seconds, time_text(run->device_seconds).text);
    write_heading(stream, heading);
    write_table(stream, cells, "llr");
    write_rest(stream, run->idle.count - shown);
    fputc('\n', stream);
}

static void write_savings(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    uint32_t shown = shown_count(report, run->savings.count, SHOWN_SAVINGS);
    write_heading(stream, "What would save the most");
    for (uint32_t i = 0; i < shown; i++) {
        const Saving *saving = &run->savings.items[i];
        g_autofree char *place = line_cell(report, &saving->line);
        fprintf(stream, "  %9s  %s: %s.\n  %9s  %s.\n", time_text(saving->line.seconds).text, place,
                saving->waste, "", saving->cure);
    }
    write_rest(stream, run->savings.count - shown);
    fputc('\n', stream);
}

void write_run_times(FILE *stream, const Report *report)
{
    const RunSummary *run = report->run;
    write_phases(stream, report);
    if (run->transfers.count)
        write_transfers(stream, report);
    if (run->idle.count && run->device_seconds > 0)
        write_idle(stream, report);
    if (run->savings.count)
        write_savings(stream, report);
}
