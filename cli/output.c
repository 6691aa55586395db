#include "cli/output.h"

#include <stdio.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/case/verdict.h"
#include "core/tools/passes/flags.h"

enum { MOST_FRAMES_SHOWN = 12 };

void wr_json_print(cJSON *value) {
  char *text = cJSON_PrintUnformatted(value);
  if (text) puts(text);
  cJSON_free(text);
  cJSON_Delete(value);
}

static const char *resource_words(wr_arena *arena, const wr_resource *resource) {
  wr_text text = {.arena = arena};
  for (size_t offset = 0; offset < resource->data.len; offset += sizeof(uint32_t)) {
    uint32_t word = 0;
    memcpy(&word, resource->data.data + offset, WR_MIN(sizeof word, resource->data.len - offset));
    wr_text_format(&text, "%s%u", offset ? "," : "", word);
  }
  return wr_text_string(&text);
}

static const char *describe_resource(wr_arena *arena, const wr_resource *resource) {
  const char *words = resource_words(arena, resource);
  const char *element =
      resource->array_element ? wr_arena_format(arena, "[%u]", resource->array_element) : "";
  const char *kind =
      wr_message_enum_name(arena, &wringer__resource__kind__descriptor, resource->kind);
  if (resource->kind == WR_RESOURCE(PUSH_CONSTANTS))
    return wr_arena_format(arena, "%s=u32:%s", kind, words);
  if (resource->kind != WR_RESOURCE(BUFFER) && resource->kind != WR_RESOURCE(IMAGE))
    return wr_arena_format(arena, "%s %u%s=u32:%s", kind, resource->binding, element, words);
  return wr_arena_format(arena, "%s %u:%u%s=u32:%s", kind, resource->set, resource->binding,
                         element, words);
}

void wr_cli_print_input(const wr_input *input, const char *indentation) {
  WR_SCOPED_ARENA(arena);
  for (size_t i = 0; i < input->n_resources; i++)
    printf("%s%s\n", indentation, describe_resource(&arena, input->resources[i]));
  if (!input->n_workgroups) return;
  printf("%sworkgroups", indentation);
  for (size_t i = 0; i < input->n_workgroups; i++) printf(" %u", input->workgroups[i]);
  putchar('\n');
}

static void print_field(const char *label, const char *text) {
  WR_SCOPED_ARENA(arena);
  if (*text) printf("  %-10s%s\n", label, wr_string_printable(&arena, text));
}

static void print_evidence(wr_arena *arena, const wr_verdict *verdict) {
  print_field("passes", wr_pass_flags_print(arena, WR_FIELD_STRINGS(verdict, passes)));
  for (size_t i = 0; i < WR_MIN(verdict->n_stack, MOST_FRAMES_SHOWN); i++)
    print_field(i ? "" : "stack", verdict->stack[i]);
  wr_strings lines = wr_string_split(arena, verdict->log, "\n");
  for (size_t i = 0; i < lines.count; i++) {
    if (strcmp(lines.items[i], verdict->reason)) print_field("", lines.items[i]);
  }
  const wr_witness *witness = verdict->witness;
  if (!witness) return;
  print_field("place", witness->place);
  print_field("expected", witness->expected);
  print_field("actual", witness->actual);
  if (!witness->input || !witness->input->n_resources) return;
  puts("  input");
  wr_cli_print_input(witness->input, "    ");
}

void wr_cli_print_verdict(const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  const char *reason = wr_string_printable(&arena, verdict->reason);
  if (wr_verdict_is_finding(verdict)) {
    printf("finding: %s in %s: %s\n", wr_kind_name(&arena, wr_verdict_kind(verdict)),
           wr_string_printable(&arena, wr_verdict_culprit(verdict)), reason);
    print_evidence(&arena, verdict);
    return;
  }
  printf("%s%s%s\n", wr_outcome_name(&arena, verdict->outcome), *reason ? ": " : "", reason);
  if (verdict->compared_share > 0)
    printf("  compared %.0f%% of the results; the inputs reached %.0f%% of the blocks\n",
           verdict->compared_share * 100, verdict->reached_share * 100);
}

cJSON *wr_cli_input_json(const wr_input *input) {
  WR_SCOPED_ARENA(arena);
  cJSON *resources = cJSON_CreateArray();
  for (size_t i = 0; input && i < input->n_resources; i++)
    cJSON_AddItemToArray(resources,
                         cJSON_CreateString(describe_resource(&arena, input->resources[i])));
  return resources;
}

static void add_witness(cJSON *object, const wr_witness *witness) {
  wr_json_add_text(object, "place", witness->place);
  wr_json_add_text(object, "expected", witness->expected);
  wr_json_add_text(object, "actual", witness->actual);
  cJSON_AddItemToObject(object, "input", wr_cli_input_json(witness->input));
}

cJSON *wr_cli_verdict_json(const wr_verdict *verdict, const char *signature) {
  WR_SCOPED_ARENA(arena);
  cJSON *object = cJSON_CreateObject();
  wr_json_add_text(object, "verdict", wr_outcome_name(&arena, verdict->outcome));
  if (wr_verdict_is_finding(verdict)) {
    wr_json_add_text(object, "kind", wr_kind_name(&arena, wr_verdict_kind(verdict)));
    wr_json_add_text(object, "signature", signature);
    wr_json_add_text(object, "culprit", wr_verdict_culprit(verdict));
    wr_json_add_texts(object, "passes", WR_FIELD_STRINGS(verdict, passes));
    wr_json_add_texts(object, "frames", WR_FIELD_STRINGS(verdict, stack));
  } else {
    cJSON_AddNullToObject(object, "kind");
    cJSON_AddNullToObject(object, "signature");
  }
  wr_json_add_text(object, "reason", verdict->reason);
  cJSON_AddNumberToObject(object, "compared_share", verdict->compared_share);
  cJSON_AddNumberToObject(object, "reached_share", verdict->reached_share);
  if (verdict->witness) add_witness(cJSON_AddObjectToObject(object, "witness"), verdict->witness);
  return object;
}
