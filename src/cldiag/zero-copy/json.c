// A survey as JSON.
#include "cldiag/zero-copy/answer.h"
#include "cldiag/zero-copy/show.h"
#include "cldiag/zero-copy/verdict.h"

static void add_evidence(cJSON *array, const Trial *trial)
{
    for (int kind = 0; kind < EVIDENCE_KINDS; kind++) {
        if (!*trial->evidence[kind].detail)
            continue;
        cJSON *entry = json_append_object(array);
        json_add_text(entry, "kind", evidence_kind_name(kind));
        json_add_text(entry, "says", verdict_name(trial->evidence[kind].says));
        json_add_text(entry, "detail", trial->evidence[kind].detail);
    }
}

static void add_hints(cJSON *array, const Survey *survey, unsigned trial)
{
    for (unsigned i = 0; i < survey->hints->len; i++) {
        const Hint *hint = survey_hint(survey, i);
        if (hint->trial != trial)
            continue;
        cJSON *entry = json_append_object(array);
        json_add_text(entry, "call", hint->call);
        json_add_text(entry, "level", hint_level_name(hint->level));
        json_add_text(entry, "meaning", hint_meaning_name(hint->meaning));
        json_add_text(entry, "text", hint->text);
    }
}

static void add_trial(cJSON *row, const Survey *survey, unsigned index)
{
    const Trial *trial = survey_trial(survey, index);
    json_add_text(row, "strategy", trial->strategy->name);
    cJSON_AddNumberToObject(row, "alignment", trial->alignment);
    cJSON_AddNumberToObject(row, "size", trial->size);
    json_add_text(row, "verdict", verdict_name(trial_verdict(trial)));
    cJSON_AddBoolToObject(row, "disputed", trial_disputed(trial));
    cJSON_AddBoolToObject(row, "flushes", trial_flushes(trial));
    json_add_text(row, "data", data_check_name(trial->data));
    if (trial->seconds)
        cJSON_AddNumberToObject(row, "round_trip_ns", (guint64)(trial->seconds * 1e9));
    json_add_text(row, "error", *trial->failure ? trial->failure : NULL);
    add_evidence(cJSON_AddArrayToObject(row, "evidence"), trial);
    add_hints(cJSON_AddArrayToObject(row, "hints"), survey, index);
    g_autofree char *code = trial->headline ? sample_code(trial->strategy) : NULL;
    json_add_text(row, "code", code);
}

static void add_sub_buffers(cJSON *entry, const SubBuffers *sub_buffers)
{
    cJSON_AddBoolToObject(entry, "exist", sub_buffers->exist);
    if (!sub_buffers->exist)
        return;
    cJSON_AddNumberToObject(entry, "reported_alignment", sub_buffers->reported);
    cJSON_AddNumberToObject(entry, "enforced_alignment", sub_buffers->enforced);
    json_add_text(entry, "data", data_check_name(sub_buffers->data));
}

void show_survey_json(Results *results, const Survey *survey)
{
    cJSON *entry = results_entry(results, survey->device);
    json_add_text(entry, "error", survey->failure);
    json_add_text(entry, "verdict", verdict_name(survey_verdict(survey)));
    if (survey->abilities.known) {
        cJSON_AddBoolToObject(entry, "executes_kernels", survey->abilities.executes);
        cJSON_AddNumberToObject(entry, "size", survey->abilities.size);
    }
    SharingRule rule = sharing_rule(survey);
    if (rule.alignment) {
        cJSON *object = cJSON_AddObjectToObject(entry, "rule");
        cJSON_AddNumberToObject(object, "alignment", rule.alignment);
        cJSON_AddNumberToObject(object, "size_multiple", rule.size_multiple);
    }
    const Trial *choice = survey_choice(survey);
    json_add_text(entry, "recommended", choice ? choice->strategy->name : NULL);
    if (survey->sub_buffers.known)
        add_sub_buffers(cJSON_AddObjectToObject(entry, "sub_buffers"), &survey->sub_buffers);

    cJSON *rows = cJSON_AddArrayToObject(entry, "zero_copy");
    for (unsigned i = 0; i < survey->trials->len; i++)
        add_trial(json_append_object(rows), survey, i);
}
