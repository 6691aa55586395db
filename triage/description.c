#include "triage/description.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/passes/passes.h"
#include "core/tools/toolchain.h"
#include "triage/amber_case.h"
#include "triage/citation.h"
#include "triage/compiler_release.h"
#include "triage/json.h"
#include "triage/store.h"
#include "triage/title.h"

enum { LONGEST_LOG = 16384 };

static void describe_input(wr_arena *arena, cJSON *json, const wr_input *input) {
  cJSON *workgroups = cJSON_AddArrayToObject(json, "workgroups");
  for (size_t i = 0; i < input->n_workgroups; i++)
    cJSON_AddItemToArray(workgroups, cJSON_CreateNumber(input->workgroups[i]));
  if (input->subgroup_size) cJSON_AddNumberToObject(json, "subgroup_size", input->subgroup_size);
  cJSON *base = input->n_base_workgroup ? cJSON_AddArrayToObject(json, "base_workgroup") : NULL;
  for (size_t i = 0; i < input->n_base_workgroup; i++)
    cJSON_AddItemToArray(base, cJSON_CreateNumber(input->base_workgroup[i]));
  cJSON *resources = cJSON_AddArrayToObject(json, "resources");
  for (size_t i = 0; i < input->n_resources; i++) {
    const wr_resource *resource = input->resources[i];
    cJSON *item = wr_json_append_object(resources);
    wr_json_add_text(
        item, "kind",
        wr_message_enum_name(arena, &wringer__resource__kind__descriptor, (int)resource->kind));
    cJSON_AddNumberToObject(item, "set", resource->set);
    cJSON_AddNumberToObject(item, "binding", resource->binding);
    cJSON_AddNumberToObject(item, "array_element", resource->array_element);
    cJSON_AddNumberToObject(item, "memory", resource->memory);
    cJSON_AddNumberToObject(item, "offset", resource->offset);
    wr_json_add_hex(item, "hex", wr_field_bytes(resource->data));
  }
}

// JSON's numbers are doubles, which cannot hold 64 bits.
static void add_bits(wr_arena *arena, cJSON *json, const char *name, uint64_t bits) {
  wr_json_add_text(json, name, wr_arena_format(arena, "0x%llx", (unsigned long long)bits));
}

static void describe_witness(wr_arena *arena, cJSON *json, const wr_witness *witness) {
  wr_json_add_text(json, "place", witness->place);
  wr_json_add_text(json, "expected", witness->expected);
  wr_json_add_text(json, "actual", witness->actual);
  if (witness->input) describe_input(arena, json, witness->input);
  if (!witness->in_buffer) return;
  cJSON *buffer = cJSON_AddObjectToObject(json, "buffer");
  cJSON_AddNumberToObject(buffer, "set", witness->set);
  cJSON_AddNumberToObject(buffer, "binding", witness->binding);
  cJSON_AddNumberToObject(buffer, "byte_offset", witness->byte_offset);
  cJSON_AddNumberToObject(buffer, "byte_size", witness->byte_size);
  add_bits(arena, buffer, "expected_bits", witness->expected_bits);
  add_bits(arena, buffer, "actual_bits", witness->actual_bits);
  add_bits(arena, buffer, "defined_mask", witness->defined_mask);
  cJSON_AddNumberToObject(buffer, "tolerance", witness->tolerance);
}

static void describe_verdict(wr_arena *arena, cJSON *json, const wr_verdict *verdict) {
  wr_json_add_text(json, "kind", wr_kind_name(arena, wr_verdict_kind(verdict)));
  wr_json_add_text(json, "key", wr_verdict_key(arena, verdict));
  wr_json_add_text(json, "culprit", wr_verdict_culprit(verdict));
  const wr_pass *pass = wr_pass_find(wr_verdict_culprit(verdict));
  wr_json_add_text(json, "pass_class", pass && pass->class_name ? pass->class_name : "");
  wr_json_add_text(json, "reason", verdict->reason);
  cJSON_AddBoolToObject(json, "memory_unsafe", verdict->memory_unsafe);
  wr_json_add_texts(json, "frames", WR_FIELD_STRINGS(verdict, stack));
  wr_json_add_text(json, "log",
                   wr_arena_substring(arena, verdict->log, strnlen(verdict->log, LONGEST_LOG)));
  if (verdict->witness)
    describe_witness(arena, cJSON_AddObjectToObject(json, "witness"), verdict->witness);
}

static void describe_cases(wr_arena *arena, cJSON *json, const wr_finding *finding) {
  const wr_case *reduced = finding->reduced;
  wr_json_add_texts(json, "passes", wr_case_passes(reduced));
  wr_json_add_texts(json, "options", wr_case_options(reduced));
  wr_json_add_text(json, "language",
                   wr_message_enum_name(arena, &wringer__language__descriptor, reduced->language));
  wr_json_add_text(json, "task",
                   wr_message_enum_name(arena, &wringer__task__descriptor, reduced->task));
  wr_json_add_text(json, "target_env", reduced->target_env);
  wr_json_add_text(json, "entry_point", reduced->entry_point);
  wr_json_add_text(json, "shader_file",
                   wr_arena_format(arena, "reduced.%s", wr_export_text_extension(reduced)));
  const char *unit;
  cJSON_AddNumberToObject(json, "original_size",
                          (double)wr_store_case_size(finding->original, &unit));
  cJSON_AddNumberToObject(json, "size", (double)wr_store_case_size(reduced, &unit));
  wr_json_add_text(json, "size_unit", unit);
}

static void describe_amber_case(wr_arena *arena, cJSON *json, wr_amber_case amber) {
  if (!amber.witness) return;
  wr_tool_request request = {&wr_disassembler, "spv1.6", .module = amber.module};
  json = cJSON_AddObjectToObject(json, "amber");
  wr_json_add_text(json, "shader", wr_toolchain_run(arena, &(wr_toolchain){0}, &request).text);
  wr_json_add_texts(json, "passes", amber.passes);
  describe_witness(arena, cJSON_AddObjectToObject(json, "witness"), amber.witness);
}

void wr_description_add_reproduction(cJSON *json, wr_reproduction reproduction) {
  cJSON *files = cJSON_AddArrayToObject(json, "files");
  WR_FOREACH(file, &reproduction.files) {
    cJSON *item = wr_json_append_object(files);
    wr_json_add_text(item, "name", file->name);
    if (file->text)
      wr_json_add_text(item, "text", file->text);
    else
      wr_json_add_hex(item, "hex", file->data);
  }
  cJSON *commands = cJSON_AddArrayToObject(json, "commands");
  WR_FOREACH(step, &reproduction.steps) {
    cJSON *item = wr_json_append_object(commands);
    wr_json_add_texts(item, "arguments", step->arguments);
    wr_json_add_text(item, "remark", step->remark);
  }
}

static void describe_compiler(wr_arena *arena, cJSON *json, const char *name) {
  const wr_compiler *compiler = *name ? wr_compiler_find(arena, name, NULL) : NULL;
  const char *release = compiler ? wr_compiler_release(arena, compiler) : NULL;
  wr_json_add_text(json, "compiler", name);
  wr_json_add_text(json, "compiler_release", release ? release : "");
}

cJSON *wr_description_create(const char *id, const wr_finding *finding,
                             const wr_worker_settings *tested) {
  WR_SCOPED_ARENA(arena);
  cJSON *json = cJSON_CreateObject();
  cJSON_AddNumberToObject(json, "format_version", WR_FORMAT_VERSION);
  wr_json_add_text(json, "id", id);
  wr_json_add_text(json, "signature", wr_signature_text(&arena, finding->signature));
  wr_json_add_text(json, "toolchain", finding->toolchain);
  wr_json_add_text(json, "sanitizers", tested->toolchain_prefix ? "" : WRINGER_SANITIZERS);
  describe_compiler(&arena, json, finding->reduced->compiler);
  describe_verdict(&arena, json, finding->verdict);
  describe_cases(&arena, json, finding);
  describe_amber_case(&arena, json, wr_amber_case_of(&arena, tested, finding));
  return json;
}

// The lower, the sooner it is to be read: first what users can hit, last what changes no value.
static int rank_of(const wr_symptom *symptom, const wr_assessment *assessment) {
  bool is_miscompile = symptom->kind == WR_KIND(MISCOMPILE);
  bool changes_no_value = symptom->kind == WR_KIND(INTRODUCED_UB) ||
                          symptom->kind == WR_KIND(NONDETERMINISM) ||
                          (is_miscompile && symptom->difference == WR_DIFFERENCE(EFFECTS));
  int tier = changes_no_value ? 4 : !assessment->n_reach ? 3 : is_miscompile ? 1 : 2;
  return tier * 100 + !*assessment->confirmed_by * 10 + !is_miscompile;
}

void wr_description_update(cJSON *json, const wr_finding *finding, const wr_history *history) {
  WR_SCOPED_ARENA(arena);
  const wr_signature *signature = finding->signature;
  wr_json_replace_text(json, "title", wr_title_of(&arena, signature));
  wr_json_replace_text(json, "detail", wr_symptom_detail(&arena, signature->symptom));
  wr_json_replace_text(json, "evidence", wr_signature_evidence_text(&arena, signature));
  wr_json_replace_text(json, "cause", wr_cause_of(&arena, signature));
  wr_citation citation = wr_citation_of(&arena, signature->symptom);
  wr_json_replace_text(json, "rule_source", citation.source ? citation.source : "");
  wr_json_replace_text(json, "rule", citation.source ? citation.rule : "");
  wr_json_replace(json, "rank",
                  cJSON_CreateNumber(rank_of(signature->symptom, history->assessment)));
  wr_history_describe(json, history);
}
