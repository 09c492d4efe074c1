// The last line of a run, and the list of what it could not check.
#include "report/formats/run.h"
#include "report/report.h"
#include "report/terminal.h"

#include <inttypes.h>

static void write_gaps(FILE *stream, const Report *report, GapKind kind)
{
    if (kind.gaps->count == 0)
        return;
    const Palette *colours = palette_for(stream);
    fprintf(stream, "%s%s:%s\n", colours->bold, kind.title, colours->reset);
    for (uint32_t i = 0; i < kind.gaps->count; i++) {
        const Gap *gap = &kind.gaps->items[i];
        g_autofree char *where = gap->span.file ? place_text(report, gap->span) : NULL;
        g_autofree char *reason = printable(gap->reason);
        // With no dash, a CI runner could take a path at the start of the line for a command.
        fprintf(stream, "- %s%s%s\n", where ? where : "", where ? ": " : "", reason);
    }
    fputc('\n', stream);
}

// Adds an item to a list that is separated by commas, unless its count is 0.
G_GNUC_PRINTF(3, 4) static void add_item(GString *list, unsigned count, const char *format, ...)
{
    if (count == 0)
        return;
    g_string_append(list, list->len ? ", " : "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

static void write_findings(FILE *stream, const Report *report)
{
    unsigned counts[SEVERITY_ERROR + 1] = {0}, safe = 0, unsafe = 0;
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *d = report->diagnostics->pdata[i];
        counts[d->severity]++;
        safe += preferred_fix(d, false) != NULL;
        unsafe += preferred_fix(d, true) && !preferred_fix(d, false);
    }
    unsigned errors = counts[SEVERITY_ERROR], warnings = counts[SEVERITY_WARNING],
             advice = counts[SEVERITY_ADVICE];

    g_autoptr(GString) list = g_string_new(NULL);
    add_item(list, errors, "%u error%s", COUNTED(errors));
    add_item(list, warnings, "%u warning%s", COUNTED(warnings));
    add_item(list, advice, "%u piece%s of advice", COUNTED(advice));
    add_item(list, !list->len, "No %sfindings%s", report->baselined ? "new " : "",
             report->coverage->files_failed.count ? " in what could be read" : "");
    add_item(list, safe, "%u fixable with --fix", safe);
    add_item(list, unsafe, safe ? "%u more with --unsafe-fixes" : "%u fixable with --fix --unsafe-fixes",
             unsafe);
    add_item(list, report->suppressed, "%u suppressed", report->suppressed);
    add_item(list, report->baselined, "%u in the baseline", report->baselined);

    const Palette *colours = palette_for(stream);
    if (report->fixed)
        fprintf(stream, "Applied %u fix%s. ", report->fixed, report->fixed == 1 ? "" : "es");
    fprintf(stream, "%s%s.%s",
            errors     ? colours->red
            : warnings ? colours->yellow
                       : colours->green,
            list->str, colours->reset);
}

static void write_checked(FILE *stream, const Coverage *coverage)
{
    unsigned arguments = tally_total(&coverage->arguments), launches = tally_total(&coverage->launches);
    unsigned unchecked_kernels = coverage->kernels_unchecked.count;
    g_autoptr(GString) list = g_string_new(NULL);
    add_item(list, arguments, "%u of %u argument%s", tally_checked(&coverage->arguments), COUNTED(arguments));
    add_item(list, launches, "%u of %u launch%s", tally_checked(&coverage->launches), launches,
             launches == 1 ? "" : "es");
    add_item(list, unchecked_kernels || (coverage->kernels && !list->len), "%u of %u kernel%s",
             coverage->kernels - unchecked_kernels, COUNTED(coverage->kernels));
    if (list->len)
        fprintf(stream, "; checked %s", list->str);
}

static void write_largest_gap(FILE *stream, const Coverage *coverage)
{
    static const struct {
        const char *cause, *cure;
    } gaps[] = {
        [SHORTFALL_VALUE] = {"values that are only known at run time", "use cldiag --run"},
        [SHORTFALL_PARAMETERS] = {"kernels that vary or do not parse", "use cldiag --run"},
        [SHORTFALL_SOURCE] = {"kernel source that was not found", "name it with --kernels"},
        [SHORTFALL_KERNEL] = {"kernels that could not be identified", "use cldiag --run"},
        [SHORTFALL_UNREACHED] = {"code that no path reached", "use cldiag --run"},
        [SHORTFALL_UNREAD] = {"code that was not read", "give its flags with -D, -I or -p"},
    };
    Shortfall largest = SHORTFALL_NONE;
    unsigned most = 0;
    for (Shortfall shortfall = SHORTFALL_NONE + 1; shortfall < SHORTFALL_COUNT; shortfall++) {
        unsigned count =
            coverage->arguments.by_shortfall[shortfall] + coverage->launches.by_shortfall[shortfall];
        largest = count > most ? shortfall : largest;
        most = MAX(most, count);
    }
    if (most)
        fprintf(stream, " The largest gap (%u) is %s: %s.", most, gaps[largest].cause, gaps[largest].cure);
}

static void write_coverage(FILE *stream, const Coverage *coverage, const RunSummary *run)
{
    unsigned failed = coverage->files_failed.count, read = coverage->files - failed;
    if (run)
        fprintf(stream, " Checked %" PRIu64 " call%s", COUNTED(run->calls));
    else
        fprintf(stream, " Read %u file%s", COUNTED(read));
    if (run && run->processes > 1)
        fprintf(stream, " of %u processes", run->processes);
    if (coverage->files_incomplete.count)
        fprintf(stream, " (%u in part)", coverage->files_incomplete.count);
    if (failed)
        fprintf(stream, ", could not read %u", failed);
    if (coverage->files_unrelated)
        fprintf(stream, ", passed over %u with no OpenCL", coverage->files_unrelated);
    if (coverage->unread_calls)
        fprintf(stream, "; did not read %u OpenCL call%s", COUNTED(coverage->unread_calls));
    write_checked(stream, coverage);
    if (coverage->cut_short.count && !run)
        fprintf(stream, "; stopped early in %u function%s", COUNTED(coverage->cut_short.count));
    fputc('.', stream);
    if (!run)
        write_largest_gap(stream, coverage);
}

void write_summary(FILE *stream, const Report *report)
{
    bool has_unlisted_gaps = false;
    for (unsigned i = 0; i < GAP_KIND_COUNT; i++) {
        GapKind kind = gap_kind(report->coverage, i);
        if (report->verbose || kind.gaps == &report->coverage->files_failed ||
            kind.gaps == &report->coverage->unsanitized)
            write_gaps(stream, report, kind);
        else
            has_unlisted_gaps |= kind.gaps->count > 0;
    }
    if (report->run)
        write_run_troubles(stream, report);
    write_findings(stream, report);
    write_coverage(stream, report->coverage, report->run);
    fputs(has_unlisted_gaps ? " --verbose lists the gaps.\n" : "\n", stream);
}
