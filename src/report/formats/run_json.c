// The "run" member of the JSON format. Counts of bytes are exact up to 2^53.
#include "report/formats/run.h"

static void add_buffer(cJSON *object, const Report *report, const BufferRow *row)
{
    add_place(object, report, row->span);
    if (row->caller.file)
        add_place(cJSON_AddObjectToObject(object, "caller"), report, row->caller);
    cJSON_AddNumberToObject(object, "count", row->count);
    cJSON_AddNumberToObject(object, "size", row->largest);
    cJSON_AddNumberToObject(object, "smallest_size", row->smallest);
    json_add_text(object, "strategy", row->strategy);
    if (row->alignment)
        cJSON_AddNumberToObject(object, "alignment", row->alignment);
    json_add_text(object, "verdict", row->verdict);
    json_add_text(object, "evidence", row->evidence);
    cJSON_AddNumberToObject(object, "bytes_written", row->written);
    cJSON_AddNumberToObject(object, "bytes_read", row->read);
    cJSON_AddNumberToObject(object, "bytes_mapped", row->mapped);
}

static void add_hint(cJSON *object, const Report *report, const HintRow *row)
{
    add_place(object, report, row->span);
    json_add_text(object, "call", row->call);
    json_add_text(object, "level", row->level);
    json_add_text(object, "text", row->text);
    cJSON_AddNumberToObject(object, "count", row->count);
}

static void add_time(cJSON *object, const TimeRow *row)
{
    json_add_text(object, "name", row->name);
    cJSON_AddNumberToObject(object, "calls", row->calls);
    cJSON_AddNumberToObject(object, "host_seconds", row->host_seconds);
    if (!row->timed)
        return;
    cJSON_AddNumberToObject(object, "device_seconds", row->device_seconds);
    cJSON_AddNumberToObject(object, "timed_calls", row->timed);
}

static cJSON *add_line(cJSON *list, const Report *report, const LineTime *line)
{
    cJSON *object = json_append_object(list);
    add_place(object, report, line->span);
    if (line->caller.file)
        add_place(cJSON_AddObjectToObject(object, "caller"), report, line->caller);
    cJSON_AddNumberToObject(object, "seconds", line->seconds);
    return object;
}

static void add_transfer(cJSON *object, const TransferRow *row)
{
    json_add_text(object, "call", row->call);
    json_add_text(object, "direction", row->direction);
    cJSON_AddNumberToObject(object, "calls", row->calls);
    cJSON_AddNumberToObject(object, "timed_calls", row->timed);
    cJSON_AddNumberToObject(object, "bytes", row->bytes);
}

static void add_idle(cJSON *object, const Report *report)
{
    const RunSummary *run = report->run;
    cJSON_AddNumberToObject(object, "seconds", run->idle_seconds);
    cJSON_AddNumberToObject(object, "of_seconds", run->device_seconds);
    cJSON_AddBoolToObject(object, "estimated", run->is_idle_estimated);
    cJSON *list = cJSON_AddArrayToObject(object, "waiting_for");
    for (uint32_t i = 0; i < run->idle.count; i++)
        json_add_text(add_line(list, report, &run->idle.items[i].line), "call", run->idle.items[i].call);
}

static void add_saving(cJSON *object, const Saving *saving)
{
    json_add_text(object, "kind", saving->kind);
    cJSON_AddNumberToObject(object, "calls", saving->count);
    json_add_text(object, "message", saving->waste);
    json_add_text(object, "cure", saving->cure);
}

static void add_profile(cJSON *object, const Report *report)
{
    const RunSummary *run = report->run;
    cJSON *list = cJSON_AddArrayToObject(object, "transfers");
    for (uint32_t i = 0; i < run->transfers.count; i++)
        add_transfer(add_line(list, report, &run->transfers.items[i].line), &run->transfers.items[i]);
    if (run->device_seconds > 0)
        add_idle(cJSON_AddObjectToObject(object, "idle"), report);
    list = cJSON_AddArrayToObject(object, "savings");
    for (uint32_t i = 0; i < run->savings.count; i++)
        add_saving(add_line(list, report, &run->savings.items[i].line), &run->savings.items[i]);
}

void add_run(cJSON *object, const Report *report)
{
    const RunSummary *run = report->run;
    json_add_text(object, "program", run->program);
    cJSON_AddBoolToObject(object, "failed", run_failed(run));
    if (run->ending)
        cJSON_AddNumberToObject(object, run->signal ? "signal" : "exit_status",
                                run->signal + run->exit_status);
    cJSON_AddNumberToObject(object, "seconds", run->seconds);
    cJSON_AddNumberToObject(object, "processes", run->processes);
    cJSON_AddNumberToObject(object, "calls", run->calls);
    cJSON_AddBoolToObject(object, "truncated", run->is_truncated);
    cJSON *missed = cJSON_AddArrayToObject(object, "not_watched");
    for (uint32_t i = 0; i < run->missed.count; i++)
        json_add_text(json_append_object(missed), "reason", run->missed.items[i]);

    if (run->sanitizer.kernels) {
        cJSON *sanitizer = cJSON_AddObjectToObject(object, "sanitizer");
        cJSON_AddNumberToObject(sanitizer, "kernels", run->sanitizer.kernels);
        cJSON_AddNumberToObject(sanitizer, "kernels_rewritten",
                                run->sanitizer.kernels - run->sanitizer.unchecked);
        cJSON_AddNumberToObject(sanitizer, "shadow_bytes", run->sanitizer.race_bytes);
        cJSON_AddNumberToObject(sanitizer, "flag_bytes", run->sanitizer.flag_bytes);
    }

    cJSON *list = cJSON_AddArrayToObject(object, "died_in");
    for (uint32_t i = 0; i < run->deaths.count; i++) {
        cJSON *death = json_append_object(list);
        json_add_text(death, "call", run->deaths.items[i].call);
        add_place(death, report, run->deaths.items[i].span);
    }
    list = cJSON_AddArrayToObject(object, "buffers");
    for (uint32_t i = 0; i < run->buffers.count; i++)
        add_buffer(json_append_object(list), report, run->buffers.items[i]);
    list = cJSON_AddArrayToObject(object, "hints");
    for (uint32_t i = 0; i < run->hints.count; i++)
        add_hint(json_append_object(list), report, run->hints.items[i]);
    list = cJSON_AddArrayToObject(object, "time");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        add_time(json_append_object(list), &run->phases[phase]);
    list = cJSON_AddArrayToObject(object, "kernels");
    for (uint32_t i = 0; i < run->kernels.count; i++)
        add_time(json_append_object(list), &run->kernels.items[i]);
    add_profile(object, report);
}
