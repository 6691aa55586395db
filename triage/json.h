// Reads and writes the JSON files of a DIR, whose strings may come from a shader.
#pragma once

#include <cjson/cJSON.h>

#include "core/base/error.h"
#include "core/base/vector.h"

// Whether the bytes are UTF-8 without control characters other than tabs and line feeds.
bool wr_json_is_plain_text(wr_bytes bytes);
// Bytes that are not UTF-8 become '?'.
void wr_json_add_text(cJSON *object, const char *name, const char *text);
void wr_json_add_texts(cJSON *object, const char *name, wr_strings texts);
void wr_json_add_hex(cJSON *object, const char *name, wr_bytes bytes);
// Sets a member, whether or not it is there already, and returns the value.
cJSON *wr_json_replace(cJSON *object, const char *name, cJSON *value);
void wr_json_replace_text(cJSON *object, const char *name, const char *text);
// Appends an empty object to an array, and returns it.
cJSON *wr_json_append_object(cJSON *array);

// "" for a member that is missing or no string. It lives as long as the object.
const char *wr_json_text(const cJSON *object, const char *name);
// NULL if the file cannot be read or is no JSON.
cJSON *wr_json_read(const char *path);
// Deletes `json`.
bool wr_json_write(const char *path, cJSON *json, wr_error *error);
