#include "triage/json.h"

#include "core/base/file.h"
#include "core/base/text.h"

bool wr_json_is_plain_text(wr_bytes bytes) {
  for (size_t i = 0, length; i < bytes.size; i += length) {
    uint8_t byte = bytes.data[i];
    length = wr_character_length(bytes.data + i, bytes.size - i);
    if (!length || byte == 0x7f || (byte < ' ' && byte != '\n' && byte != '\t')) return false;
  }
  return true;
}

static cJSON *create_text(const char *text) {
  WR_SCOPED_ARENA(arena);
  char *copy = wr_arena_string(&arena, text);
  for (size_t i = 0, size = strlen(copy); i < size;) {
    size_t length = wr_character_length((const uint8_t *)copy + i, size - i);
    if (!length) copy[i] = '?';
    i += WR_MAX(length, 1);
  }
  return cJSON_CreateString(copy);
}

void wr_json_add_text(cJSON *object, const char *name, const char *text) {
  cJSON_AddItemToObject(object, name, create_text(text));
}

void wr_json_add_texts(cJSON *object, const char *name, wr_strings texts) {
  cJSON *array = cJSON_AddArrayToObject(object, name);
  WR_FOREACH(text, &texts) cJSON_AddItemToArray(array, create_text(*text));
}

void wr_json_add_hex(cJSON *object, const char *name, wr_bytes bytes) {
  WR_SCOPED_ARENA(arena);
  wr_text text = {.arena = &arena};
  for (size_t i = 0; i < bytes.size; i++) wr_text_format(&text, "%02x", bytes.data[i]);
  cJSON_AddStringToObject(object, name, wr_text_string(&text));
}

cJSON *wr_json_replace(cJSON *object, const char *name, cJSON *value) {
  cJSON_DeleteItemFromObjectCaseSensitive(object, name);
  cJSON_AddItemToObject(object, name, value);
  return value;
}

void wr_json_replace_text(cJSON *object, const char *name, const char *text) {
  wr_json_replace(object, name, create_text(text));
}

cJSON *wr_json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

const char *wr_json_text(const cJSON *object, const char *name) {
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
  return text ? text : "";
}

cJSON *wr_json_read(const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_bytes bytes;
  return wr_file_read(&arena, path, &bytes, NULL) ? cJSON_Parse((const char *)bytes.data) : NULL;
}

bool wr_json_write(const char *path, cJSON *json, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  char *text = cJSON_Print(json);
  cJSON_Delete(json);
  if (!text) return WR_FAIL(error, "%s: out of memory", path);
  const char *lines = wr_arena_format(&arena, "%s\n", text);
  cJSON_free(text);
  return wr_file_write(path, wr_string_as_bytes(lines), error);
}
