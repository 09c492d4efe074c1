// The JSON form of a check.
#include "cldiag/matmul/report/print.h"

static void add_shape(cJSON *object, const char *key, Shape shape)
{
    cJSON *entry = cJSON_AddObjectToObject(object, key);
    cJSON_AddNumberToObject(entry, "m", shape.m);
    cJSON_AddNumberToObject(entry, "k", shape.k);
    cJSON_AddNumberToObject(entry, "n", shape.n);
}

static void add_lines(cJSON *object, const char *key, const Lines *lines)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (uint32_t i = 0; i < lines->count; i++) {
        g_autofree char *valid = g_utf8_make_valid(lines->items[i], -1);
        cJSON_AddItemToArray(array, cJSON_CreateString(valid));
    }
}

static void add_if_known(cJSON *object, const char *key, double value)
{
    if (value)
        cJSON_AddNumberToObject(object, key, value);
}

static void add_map(cJSON *entry, const ErrorMap *map)
{
    cJSON *object = cJSON_AddObjectToObject(entry, "map");
    add_shape(object, "shape", map->shape);
    cJSON_AddNumberToObject(object, "cell_rows", map->cell_rows);
    cJSON_AddNumberToObject(object, "cell_columns", map->cell_columns);
    add_lines(object, "rows", &map->rows);
}

static void add_diagnosis(cJSON *entry, Arena *arena, const Check *check)
{
    static const char *const finders[] = {
        [FOUND_BY_DEVICE] = "device", [FOUND_BY_OCLGRIND] = "oclgrind", [FOUND_BY_SANITIZER] = "sanitizer"};
    const Diagnosis *diagnosis = &check->diagnosis;
    add_shape(entry, "smallest_failing", diagnosis->smallest->trial.shape);
    const Trial *trial = &diagnosis->smallest->trial;
    cJSON *values = cJSON_AddObjectToObject(entry, "parameters");
    for (Param param = 0; param < PARAM_COUNT; param++)
        if (trial->form.change[param])
            cJSON_AddNumberToObject(values, param_name(param), form_value(&trial->form, trial->shape, param));
    json_add_text(entry, "symptom", observe_sample(arena, diagnosis->smallest));
    json_add_text(entry, "found_by", finders[diagnosis->found_by]);
    json_add_text(entry, "condition", diagnosis->condition);

    const char *whole = diagnosis->condition;
    cJSON *causes = cJSON_AddArrayToObject(entry, "causes");
    for (uint32_t i = 0; i < diagnosis->causes.count; i++) {
        const Cause *cause = &diagnosis->causes.items[i];
        cJSON *object = json_append_object(causes);
        json_add_text(object, "id", cause->id);
        json_add_text(object, "text", cause->text);
        json_add_text(object, "cure", cause->cure);
        whole = arena_printf(arena, "%s %s", whole, cause->text);
    }
    json_add_text(entry, "cause", whole);
    add_lines(entry, "evidence", &diagnosis->observations);
    if (diagnosis->map.rows.count)
        add_map(entry, &diagnosis->map);
    json_add_text(entry, "command", check->command);
}

static void add_speed(cJSON *entry, const Speed *speed)
{
    cJSON *object = cJSON_AddObjectToObject(entry, "speed"),
          *timings = cJSON_AddArrayToObject(object, "timings");
    for (uint32_t i = 0; i < speed->timings.count; i++) {
        const Timing *timing = &speed->timings.items[i];
        cJSON *row = json_append_object(timings);
        add_shape(row, "shape", timing->shape);
        cJSON_AddNumberToObject(row, "transfer_seconds", timing->times.transfer);
        cJSON_AddNumberToObject(row, "launch_seconds", timing->times.launch);
        cJSON_AddNumberToObject(row, "kernel_seconds", timing->times.kernel);
        add_if_known(row, "cpu_loop_seconds", timing->cpu_loop);
        add_if_known(row, "tuned_kernel_seconds", timing->tuned_kernel);
    }
    add_if_known(object, "device_wins_from", speed->wins_from);
    json_add_text(object, "better_local", speed->better_local);
    add_if_known(object, "better_local_speedup", speed->better_local ? speed->better_by : 0);
    add_lines(object, "advice", &speed->advice);
}

void print_check_json(cJSON *array, Arena *arena, const Check *check)
{
    cJSON *entry = json_append_object(array);
    json_add_text(entry, "kernel", check->kernel);
    json_add_text(entry, "type", types_text(check->types).text);
    json_add_text(entry, "verdict", result_name(check->result));
    cJSON_AddBoolToObject(entry, "from_binary", check->from_binary);
    json_add_text(entry, "reason", check->reason);
    json_add_text(entry, "inferred", *check->inferred ? check->inferred : NULL);
    cJSON_AddNumberToObject(entry, "shapes_passed", samples_count(&check->samples, RESULT_PASS));
    cJSON_AddNumberToObject(entry, "shapes_failed", samples_count(&check->samples, RESULT_FAIL));
    add_lines(entry, "varied", &check->varied);
    json_add_text(entry, "caution", check->caution);
    if (check->result == RESULT_PASS) {
        add_shape(entry, "longest_sides", check_reach(check));
        cJSON_AddNumberToObject(entry, "shapes_under_oclgrind", check->inspected);
        cJSON_AddNumberToObject(entry, "shapes_under_sanitizer", check->sanitized);
    }
    if (check->result == RESULT_FAIL)
        add_diagnosis(entry, arena, check);
    if (check->speed.timings.count)
        add_speed(entry, &check->speed);
    add_lines(entry, "unchecked", &check->gaps);
}

void print_disagreements_json(cJSON *document, const Disagreements *disagreements)
{
    cJSON *array = cJSON_AddArrayToObject(document, "disagreements");
    for (uint32_t i = 0; i < disagreements->count; i++) {
        const Disagreement *found = &disagreements->items[i];
        cJSON *entry = json_append_object(array);
        json_add_text(entry, "kernel", found->right->kernel);
        json_add_text(entry, "type", types_text(found->right->types).text);
        add_shape(entry, "smallest", found->smallest);
        cJSON_AddNumberToObject(entry, "right_on", found->right->device->index);
        cJSON_AddNumberToObject(entry, "wrong_on", found->wrong->device->index);
        cJSON_AddNumberToObject(entry, "shapes_differing", found->count);
        cJSON_AddNumberToObject(entry, "shapes_shared", found->shared);
    }
}
