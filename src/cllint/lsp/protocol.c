#include "cllint/lsp/protocol.h"

#include "base/lexer.h"
#include "base/path.h"

cJSON *json_at(const cJSON *object, const char *const *keys)
{
    for (; *keys; keys++)
        object = cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, *keys) : NULL;
    return (cJSON *)object;
}

cJSON *json_array_at(cJSON *object, const char *key)
{
    cJSON *array = JSON_AT(object, key);
    return array ? array : cJSON_AddArrayToObject(object, key);
}

bool json_lists(const cJSON *array, const char *text)
{
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next)
        if (g_strcmp0(cJSON_GetStringValue(item), text) == 0)
            return true;
    return false;
}

static cJSON *new_message(void)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "jsonrpc", "2.0");
    return message;
}

cJSON *rpc_notification(const char *method, cJSON *params)
{
    cJSON *message = new_message();
    cJSON_AddStringToObject(message, "method", method);
    cJSON_AddItemToObject(message, "params", params);
    return message;
}

static cJSON *response(const cJSON *id, const char *key, cJSON *content)
{
    cJSON *message = new_message();
    cJSON_AddItemToObject(message, "id", id ? cJSON_Duplicate(id, false) : cJSON_CreateNull());
    cJSON_AddItemToObject(message, key, content ? content : cJSON_CreateNull());
    return message;
}

cJSON *rpc_result(const cJSON *id, cJSON *result)
{
    return response(id, "result", result);
}

cJSON *rpc_error(const cJSON *id, RpcError code, const char *message)
{
    cJSON *error = cJSON_CreateObject();
    cJSON_AddNumberToObject(error, "code", code);
    json_add_text(error, "message", message);
    return response(id, "error", error);
}

const char *path_of_uri(const char *uri)
{
    g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    return path ? path_in("/", path) : NULL;
}

static bool is_count(const cJSON *number)
{
    return cJSON_IsNumber(number) && number->valuedouble >= 0;
}

bool is_position(const cJSON *position)
{
    return is_count(JSON_AT(position, "line")) && is_count(JSON_AT(position, "character"));
}

bool is_range(const cJSON *range)
{
    return is_position(JSON_AT(range, "start")) && is_position(JSON_AT(range, "end"));
}

uint32_t offset_of(Slice text, const cJSON *position, ColumnUnit unit)
{
    const char *at = text.text, *end = at + text.length;
    for (int lines = JSON_AT(position, "line")->valueint; lines > 0 && at < end; at++)
        lines -= *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    for (int left = JSON_AT(position, "character")->valueint; left > 0 && at < end && !is_line_end(*at);) {
        gunichar c = g_utf8_get_char_validated(at, end - at);
        int bytes = g_unichar_validate(c) ? g_unichar_to_utf8(c, NULL) : 1;
        left -= unit == COLUMNS_BYTES ? bytes : 1 + (unit == COLUMNS_UTF16 && bytes == 4);
        at += bytes;
    }
    return at - text.text;
}

cJSON *position_json(Position position)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "line", MAX(position.line, 1) - 1);
    cJSON_AddNumberToObject(object, "character", MAX(position.column, 1) - 1);
    return object;
}

bool has_alike(const cJSON *diagnostics, const cJSON *diagnostic, const char *key)
{
    for (const cJSON *other = diagnostics ? diagnostics->child : NULL; other; other = other->next)
        if (cJSON_Compare(JSON_AT(other, "code"), JSON_AT(diagnostic, "code"), true) &&
            cJSON_Compare(JSON_AT(other, key), JSON_AT(diagnostic, key), true))
            return true;
    return false;
}
