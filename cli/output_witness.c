#include "cli/output_witness.h"

#include "core/case/message.h"

enum { WORDS_IN_TEXT = 16, BUFFERS_IN_TEXT = 8, ZEROS_IN_JSON = 256, WORDS_IN_JSON = 1 << 15 };

void wr_cli_add_field(wr_text *text, const char *label, const char *value) {
  if (*value) wr_text_format(text, "  %-10s%s\n", label, wr_string_printable(text->arena, value));
}

static size_t word_count(const wr_resource *resource) {
  return (resource->data.len + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

static bool is_all_zeros(const wr_resource *resource) {
  size_t zeros = 0;
  while (zeros < resource->data.len && !resource->data.data[zeros]) zeros++;
  return zeros == resource->data.len;
}

static void add_words(wr_text *text, const wr_resource *resource, size_t most_words) {
  size_t count = word_count(resource);
  if (count > most_words && is_all_zeros(resource)) {
    wr_text_format(text, "zero:%zu", count);
    return;
  }
  wr_text_append(text, "u32:");
  for (size_t i = 0; i < WR_MIN(count, most_words); i++) {
    uint32_t word = 0;
    size_t offset = i * sizeof word;
    memcpy(&word, resource->data.data + offset, WR_MIN(sizeof word, resource->data.len - offset));
    wr_text_format(text, "%s%u", i ? "," : "", word);
  }
  if (count > most_words) wr_text_append(text, ",...");
}

const char *wr_cli_resource_text(wr_arena *arena, const wr_resource *resource, size_t most_words) {
  wr_text text = {.arena = arena};
  wr_text_append(&text,
                 wr_message_enum_name(arena, &wringer__resource__kind__descriptor, resource->kind));
  if (resource->kind == WR_RESOURCE(BUFFER) || resource->kind == WR_RESOURCE(IMAGE))
    wr_text_format(&text, " %u:%u", resource->set, resource->binding);
  else if (resource->kind != WR_RESOURCE(PUSH_CONSTANTS))
    wr_text_format(&text, " %u", resource->binding);
  if (resource->array_element) wr_text_format(&text, "[%u]", resource->array_element);
  wr_text_append(&text, "=");
  add_words(&text, resource, most_words);
  return wr_text_string(&text);
}

// The linked glslang has no name for the shader's own file, and the stock one a made-up name.
static const char *line_text(wr_arena *arena, wr_source_line line, const char *path) {
  if (!line.line) return NULL;
  bool is_made_up = wr_strings_contain(
      WR_STRINGS("", "shader.glsl", "shader.hlsl", "source/shader.glsl", "source/shader.hlsl"),
      line.file);
  return wr_arena_format(arena, "%s:%u", is_made_up ? path : line.file, line.line);
}

static bool has_several_entry_points(const wr_module *module) {
  const wr_instruction *first = wr_module_find(module, SpvOpEntryPoint);
  return first && first->next && first->next->opcode == SpvOpEntryPoint;
}

wr_shown_witness *wr_show_witness(wr_arena *arena, const wr_verdict *verdict,
                                  ProtobufCBinaryData named, const char *path) {
  const ProtobufCBinaryData choices[] = {named, verdict->reference, verdict->before,
                                         verdict->after};
  const wr_module *module = NULL;
  for (size_t i = 0; !module && i < WR_COUNT_OF(choices); i++)
    module = wr_module_parse(arena, wr_words_from_bytes(arena, wr_field_bytes(choices[i])), NULL);
  wr_shown_witness *shown = WR_NEW(arena, wr_shown_witness);
  shown->witness = verdict->witness;
  if (!module) return shown;
  const wr_module *output =
      wr_module_parse(arena, wr_words_from_bytes(arena, wr_field_bytes(verdict->after)), NULL);
  wr_explanation explanation = wr_witness_explain(arena, module, output, shown->witness);
  shown->explanation = wr_arena_copy(arena, &explanation, sizeof explanation);
  shown->line = line_text(arena, explanation.writer, path);
  shown->names_entry_point = has_several_entry_points(module);
  return shown;
}

const char *wr_shown_witness_remark(wr_arena *arena, const wr_shown_witness *shown) {
  const char *name = shown->explanation ? shown->explanation->name : "";
  const char *line = shown->after_line ? shown->after_line : shown->line;
  if (!*name && !line) return "";
  return wr_arena_format(arena, " (%s%s%s%s)", name, *name && line ? ", " : "", line ? "at " : "",
                         line ? line : "");
}

// What departs from one workgroup at the origin.
static const char *dispatch_text(wr_arena *arena, const wr_input *input) {
  wr_strings parts = {0};
  uint32_t count[3], base[3];
  for (size_t i = 0; i < WR_COUNT_OF(count); i++) {
    count[i] = wr_input_workgroup_count(input, i);
    base[i] = i < input->n_base_workgroup ? input->base_workgroup[i] : 0;
  }
  if (count[0] > 1 || count[1] > 1 || count[2] > 1)
    WR_PUSH(arena, &parts,
            wr_arena_format(arena, "%u x %u x %u workgroups", count[0], count[1], count[2]));
  if (base[0] || base[1] || base[2])
    WR_PUSH(arena, &parts,
            wr_arena_format(arena, "from workgroup (%u, %u, %u)", base[0], base[1], base[2]));
  if (input->subgroup_size)
    WR_PUSH(arena, &parts, wr_arena_format(arena, "subgroups of %u", input->subgroup_size));
  if (input->quad_index)
    WR_PUSH(arena, &parts, wr_arena_format(arena, "fragment %u of its quad", input->quad_index));
  return wr_strings_join(arena, parts, ", ");
}

static void add_values(wr_text *text, const wr_explanation *explanation) {
  wr_arena *arena = text->arena;
  const char *label = "input";
  WR_FOREACH(each, &explanation->values) {
    wr_cli_add_field(text, label,
                     wr_arena_format(arena, "%s = %s (%s)", each->name, each->value, each->type));
    label = "";
  }
  wr_cli_add_field(text, label,
                   explanation->omitted
                       ? wr_arena_format(arena, "and %zu more that are not 0", explanation->omitted)
                   : *label ? "every value is 0"
                            : "every other value is 0");
}

// Only where --buffer can give all of the input.
static void add_buffers(wr_text *text, const wr_input *input) {
  for (size_t i = 0; i < input->n_resources; i++) {
    const wr_resource *resource = input->resources[i];
    if (i == BUFFERS_IN_TEXT || resource->kind != WR_RESOURCE(BUFFER)) return;
  }
  for (size_t i = 0; i < input->n_resources; i++)
    wr_cli_add_field(text, i ? "" : "as words",
                     wr_cli_resource_text(text->arena, input->resources[i], WORDS_IN_TEXT));
}

void wr_shown_witness_add_text(wr_text *text, const wr_shown_witness *shown) {
  wr_arena *arena = text->arena;
  const wr_witness *witness = shown->witness;
  const wr_explanation *explanation = shown->explanation;
  if (shown->names_entry_point) wr_cli_add_field(text, "entry", witness->entry_point);
  wr_cli_add_field(text, "place",
                   explanation && *explanation->name
                       ? wr_arena_format(arena, "%s (%s)", explanation->name, explanation->type)
                       : witness->place);
  if (shown->line) wr_cli_add_field(text, "line", shown->line);
  if (shown->after_line) wr_cli_add_field(text, shown->line ? "" : "line", shown->after_line);
  wr_cli_add_field(text, "expected", explanation ? explanation->expected : witness->expected);
  wr_cli_add_field(text, "actual", explanation ? explanation->actual : witness->actual);
  if (explanation) add_values(text, explanation);
  wr_cli_add_field(text, "dispatch", dispatch_text(arena, witness->input));
  add_buffers(text, witness->input);
}

static void add_explanation(cJSON *object, const wr_explanation *explanation) {
  wr_json_add_text(object, "name", explanation->name);
  wr_json_add_text(object, "type", explanation->type);
  wr_json_add_text(object, "expected_value", explanation->expected);
  wr_json_add_text(object, "actual_value", explanation->actual);
  cJSON *values = cJSON_AddArrayToObject(object, "values");
  WR_FOREACH(each, &explanation->values) {
    cJSON *value = wr_json_append_object(values);
    wr_json_add_text(value, "name", each->name);
    wr_json_add_text(value, "type", each->type);
    wr_json_add_text(value, "value", each->value);
  }
  cJSON_AddNumberToObject(object, "more_values", (double)explanation->omitted);
}

cJSON *wr_shown_witness_json(const wr_shown_witness *shown) {
  WR_SCOPED_ARENA(arena);
  const wr_witness *witness = shown->witness;
  cJSON *object = cJSON_CreateObject();
  wr_json_add_text(object, "place", witness->place);
  wr_json_add_text(object, "expected", witness->expected);
  wr_json_add_text(object, "actual", witness->actual);
  wr_strings resources = {0};
  for (size_t i = 0, room = WORDS_IN_JSON; witness->input && i < witness->input->n_resources; i++) {
    const wr_resource *resource = witness->input->resources[i];
    bool is_blank = is_all_zeros(resource);
    WR_PUSH(&arena, &resources,
            wr_cli_resource_text(&arena, resource,
                                 is_blank ? ZEROS_IN_JSON : WR_MAX(room, WORDS_IN_TEXT)));
    if (!is_blank) room -= WR_MIN(room, word_count(resource));
  }
  wr_json_add_texts(object, "input", resources);
  wr_json_add_text(object, "entry_point", witness->entry_point);
  if (witness->input) wr_json_add_text(object, "dispatch", dispatch_text(&arena, witness->input));
  if (shown->line) wr_json_add_text(object, "line", shown->line);
  if (shown->after_line) wr_json_add_text(object, "after_line", shown->after_line);
  if (shown->explanation) add_explanation(object, shown->explanation);
  return object;
}
