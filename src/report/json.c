// What the formats, the configuration and baselines add to cJSON.
#include "report/json.h"

#include "report/lines.h"
#include "report/terminal.h"

void json_add_text(cJSON *object, const char *key, const char *text)
{
    if (!text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON_AddStringToObject(object, key, valid);
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_print(FILE *stream, const cJSON *document)
{
    char *text = cJSON_Print(document);
    fprintf(stream, "%s\n", text);
    cJSON_free(text);
}

void json_complain(const char *path, const char *text, const char *at, const char *message)
{
    Slice before = {text, at - text};
    uint32_t begin = line_begin(before, before.length);
    complain("%s:%u:%zu: %s", path, count_lines((Slice){text, begin}) + 1, before.length - begin + 1,
             message);
}

cJSON *json_read(const char *path, char **text)
{
    g_autofree char *content = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &content, NULL, &error)) {
        complain("%s", error->message);
        return NULL;
    }
    const char *stop = content;
    cJSON *document = cJSON_ParseWithOpts(content, &stop, true);
    if (!document)
        json_complain(path, content, stop,
                      "this is not JSON, which is UTF-8 and has no comments or trailing commas");
    if (text)
        *text = g_steal_pointer(&content);
    return document;
}
