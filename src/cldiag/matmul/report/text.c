// The text form of a check: a verdict line, and under it the diagnosis or the timings.
#include "cldiag/matmul/report/print.h"

#include <string.h>

enum { LABEL_WIDTH = 14, LINE_WIDTH = 110 };

static void print_label(Results *results, const char *label)
{
    fprintf(results->stream, "    %s%-*s%s", results->palette->bold, LABEL_WIDTH - 4, label,
            results->palette->reset);
}

// A labelled paragraph, folded at spaces.
static void print_field(Results *results, const char *label, const char *text)
{
    for (; *text; label = "") {
        size_t length = strcspn(text, "\n"), fold = LINE_WIDTH - LABEL_WIDTH;
        while (length > LINE_WIDTH - LABEL_WIDTH && fold && text[fold] != ' ')
            fold--;
        length = fold ? MIN(length, fold) : length;
        print_label(results, label);
        results_print(results, "%.*s\n", (int)length, text);
        text += length + (text[length] != '\0');
    }
}

static void print_lines(Results *results, const char *label, const Lines *lines)
{
    for (uint32_t i = 0; i < lines->count; i++)
        print_field(results, i ? "" : label, lines->items[i]);
}

// Rows that look alike share a line.
static void print_map(Results *results, Arena *arena, const ErrorMap *map)
{
    const Palette *palette = results->palette;
    const char *scale =
        map->cell_columns == 1 ? "" : arena_printf(arena, ", %d columns to a character", map->cell_columns);
    print_field(results, "Map",
                arena_printf(arena, "C at %s%s (%c right, %c wrong, %c never written)",
                             shape_text(map->shape).text, scale, MAP_RIGHT, MAP_WRONG, MAP_UNWRITTEN));
    for (uint32_t i = 0, next = 0; i < map->rows.count; i = next) {
        while (next < map->rows.count && g_str_equal(map->rows.items[next], map->rows.items[i]))
            next++;
        int first = (int)i * map->cell_rows, last = MIN((int)next * map->cell_rows, map->height) - 1;
        const char *rows = first < last ? arena_printf(arena, "rows %d-%d", first, last)
                                        : arena_printf(arena, "row %d", first);
        fprintf(results->stream, "%*s%-16s", LABEL_WIDTH, "", rows);
        for (const char *cell = map->rows.items[i]; *cell;) {
            int run = (int)strspn(cell, (char[]){*cell, 0});
            const char *colour = *cell == MAP_RIGHT   ? palette->green
                                 : *cell == MAP_WRONG ? palette->red
                                                      : palette->yellow;
            fprintf(results->stream, "%s%.*s%s", colour, run, cell, palette->reset);
            cell += run;
        }
        fputc('\n', results->stream);
    }
}

static void print_diagnosis(Results *results, Arena *arena, const Check *check)
{
    const Diagnosis *diagnosis = &check->diagnosis;
    print_field(results, "Smallest",
                arena_printf(arena, "%s: %s", observe_trial(arena, &diagnosis->smallest->trial, " (MxKxN)"),
                             observe_sample(arena, diagnosis->smallest)));
    print_field(results, "Condition", diagnosis->condition);
    for (uint32_t i = 0; i < diagnosis->causes.count; i++) {
        print_field(results, i ? "Also" : "Cause", diagnosis->causes.items[i].text);
        print_field(results, "Cure", diagnosis->causes.items[i].cure);
    }
    print_lines(results, "Evidence", &diagnosis->observations);
    if (diagnosis->map.rows.count)
        print_map(results, arena, &diagnosis->map);
    print_label(results, "Repeat");
    results_print(results, "%s\n", check->command);
}

static Quantity cell_text(double seconds)
{
    return seconds >= 1e-6 ? time_text(seconds) : seconds ? (Quantity){"<1 us"} : (Quantity){"-"};
}

static void print_speed(Results *results, const Speed *speed)
{
    static const char ROW[] = "%-16s%10s%10s%10s%10s%11s%14s\n";
    print_label(results, "Speed");
    fprintf(results->stream, ROW, "MxKxN", "transfer", "launch", "kernel", "total", "CPU loop",
            "tuned kernel");
    for (uint32_t i = 0; i < speed->timings.count; i++) {
        const Timing *timing = &speed->timings.items[i];
        print_label(results, "");
        fprintf(results->stream, ROW, shape_text(timing->shape).text, cell_text(timing->times.transfer).text,
                cell_text(timing->times.launch).text, cell_text(timing->times.kernel).text,
                cell_text(times_total(timing->times)).text, cell_text(timing->cpu_loop).text,
                cell_text(timing->tuned_kernel).text);
    }
    print_lines(results, "", &speed->advice);
}

static const char *summary(Arena *arena, const Check *check)
{
    const unsigned passed = samples_count(&check->samples, RESULT_PASS),
                   failed = samples_count(&check->samples, RESULT_FAIL);
    const Shape reach = check_reach(check);
    if (check->result == RESULT_SKIP)
        return arena_printf(arena, "%.*s", (int)strcspn(check->reason, "\n"), check->reason);
    if (check->result == RESULT_FAIL && check->diagnosis.found_by != FOUND_BY_DEVICE)
        return arena_printf(
            arena, "its results were right on this device, but %s finds a fault that another can expose",
            check->diagnosis.found_by == FOUND_BY_OCLGRIND ? "Oclgrind" : "the sanitizer");
    if (check->result == RESULT_FAIL && check->diagnosis.clause)
        return arena_printf(
            arena, "right on %u shape%s with the plainest values of its parameters, but wrong with others",
            passed, passed == 1 ? "" : "s");
    if (check->result == RESULT_FAIL && passed + failed == 1)
        return "wrong at the one shape tried";
    if (check->result == RESULT_FAIL)
        return arena_printf(arena, "wrong on %u of %u shapes", failed, passed + failed);
    const char *inspected =
        check->inspected ? arena_printf(arena, "; %u clean under Oclgrind", check->inspected) : "";
    if (check->sanitized)
        inspected = arena_printf(
            arena, *inspected ? "%s, %u under the sanitizer" : "%s; %u clean under the sanitizer", inspected,
            check->sanitized);
    if (passed == 1)
        return arena_printf(arena, "right at %s%s", shape_text(reach).text, inspected);
    return arena_printf(arena, "right on %u shapes, with M to %d, K to %d and N to %d%s", passed, reach.m,
                        reach.k, reach.n, inspected);
}

void print_check_text(Results *results, Arena *arena, const Check *check)
{
    const Palette *palette = results->palette;
    const char *colours[] = {
        [RESULT_PASS] = palette->green, [RESULT_FAIL] = palette->red, [RESULT_SKIP] = palette->yellow};
    fprintf(results->stream, "  %s%s%s  ", colours[check->result], result_name(check->result),
            palette->reset);
    results_print(results, "%s (%s%s): %s\n", check->kernel, types_text(check->types).text,
                  check->from_binary ? ", from the binary" : "", summary(arena, check));
    print_field(results, "Inferred", check->inferred);
    if (check->result == RESULT_PASS && check->varied.count)
        print_field(results, "Varied",
                    arena_printf(arena, "%s, in %u more trials", lines_join(arena, &check->varied, ", "),
                                 check->varied_trials));
    print_field(results, "Caution", check->caution ? check->caution : "");
    if (check->result == RESULT_FAIL)
        print_diagnosis(results, arena, check);
    if (check->speed.timings.count)
        print_speed(results, &check->speed);
    print_lines(results, "Unchecked", &check->gaps);
    fflush(results->stream);
}

void print_disagreements_text(Results *results, const Disagreements *disagreements)
{
    for (uint32_t i = 0; i < disagreements->count; i++) {
        const Disagreement *found = &disagreements->items[i];
        const Device *right = found->right->device, *wrong = found->wrong->device;
        results_print(results,
                      "\nDevices %u and %u disagree about %s (%s) on %u of the %u shapes that both ran.\n"
                      "  The smallest is %s: right on %s, wrong on %s.\n",
                      MIN(right->index, wrong->index), MAX(right->index, wrong->index), found->right->kernel,
                      types_text(found->right->types).text, found->count, found->shared,
                      shape_text(found->smallest).text, right->name, wrong->name);
    }
}
