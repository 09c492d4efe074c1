// The Language Server Protocol's messages and positions.
#pragma once

#include "report/json.h"
#include "report/location.h"

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_CONTENT_MODIFIED = -32801,
} RpcError;

// What lies under these keys, one within the other, or NULL.
#define JSON_AT(object, ...) json_at(object, (const char *[]){__VA_ARGS__, NULL})
#define JSON_TEXT(object, ...) cJSON_GetStringValue(JSON_AT(object, __VA_ARGS__))
cJSON *json_at(const cJSON *object, const char *const *keys);
// Adds an empty one where there is none.
cJSON *json_array_at(cJSON *object, const char *key);
bool json_lists(const cJSON *array, const char *text);

// These take `params` and `result`, which may be NULL, and copy the `id`.
cJSON *rpc_notification(const char *method, cJSON *params);
cJSON *rpc_result(const cJSON *id, cJSON *result);
cJSON *rpc_error(const cJSON *id, RpcError code, const char *message);

// Interned; NULL for anything but a local file. Accepts NULL.
const char *path_of_uri(const char *uri);

bool is_position(const cJSON *position);
bool is_range(const cJSON *range);
// A position past the end of its line, or of the text, is that end.
uint32_t offset_of(Slice text, const cJSON *position, ColumnUnit unit);
cJSON *position_json(Position position);

// Whether one of the diagnostics, which may be NULL, has the same code as this one and agrees in `key`.
bool has_alike(const cJSON *diagnostics, const cJSON *diagnostic, const char *key);
