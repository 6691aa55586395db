#include "cli/check_file.h"

#include "cli/device.h"
#include "cli/judging.h"
#include "cli/known.h"
#include "cli/run_output.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/import/stage.h"
#include "core/spirv/module.h"
#include "triage/causes/signature.h"

wr_checking wr_cli_checking(const wr_invocation *invocation) {
  wr_checking checking = {wr_cli_worker_settings(invocation),
                          wr_cli_import_options(invocation),
                          wr_cli_case_flags(invocation),
                          wr_cli_known(invocation),
                          wr_flag_number(invocation, "--seed", 0, 0, UINT64_MAX),
                          .has_seed = wr_flag_given(invocation, "--seed"),
                          .runs_twice = wr_flag_given(invocation, "--twice"),
                          .wants_json = wr_flag_given(invocation, "--json"),
                          .device = wr_cli_device(invocation)};
  wr_error error;
  if (!wr_import_check_options(invocation->arena, &checking.import, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  if (wr_flag_given(invocation, "--trace")) checking.trace = checking.wants_json ? stderr : stdout;
  return checking;
}

void wr_checking_release(wr_checking *checking) {
  wr_worker_destroy(checking->worker);
  wr_device_destroy(checking->device);
  checking->worker = NULL;
  checking->device = NULL;
}

static wr_case *load_case(wr_arena *arena, const wr_checking *checking, const char *path,
                          wr_error *error) {
  wr_user_file file;
  if (!wr_format_read_file(arena, path, checking->import.language, &file, error)) return NULL;
  return wr_case_flags_import(arena, &checking->flags, &file, checking->import, error);
}

static wr_case *load_module(wr_arena *arena, const wr_checking *checking, const char *path,
                            wr_error *error) {
  wr_case *test_case = load_case(arena, checking, path, error);
  wr_words words;
  if (!test_case) return NULL;
  if (!wr_export_module(arena, &checking->import.toolchain, test_case, &words, error)) {
    wr_error_locate(error, "%s", path);
    return NULL;
  }
  test_case->language = WR_LANGUAGE(SPIRV);
  test_case->n_attachments = 0;
  wr_case_set_words(test_case, words);
  // Here --passes only names the contract under which the second module was made.
  if (!checking->flags.has_passes) test_case->n_passes = 0;
  return test_case;
}

static uint32_t version_of(const wr_case *test_case) {
  wr_words words = wr_case_words(test_case);
  return words.count > 1 ? words.items[1] : 0;
}

static const char *stage_of(const wr_instruction *entry_point) {
  uint32_t model = wr_instruction_operand(entry_point, 0);
  const char *stage = model == SpvExecutionModelKernel ? "kernel" : wr_stage_of_model(model);
  return *stage ? stage : "another";
}

// No tool changes a shader's stage, so such modules are not a before and an after. One that does
// not parse, or has lost an entry point, is left to the judge.
static bool check_stages(wr_arena *arena, const wr_case *before, const wr_case *after,
                         wr_error *error) {
  const wr_module *first = wr_module_parse(arena, wr_case_words(before), NULL);
  const wr_module *second = wr_module_parse(arena, wr_case_words(after), NULL);
  const wr_instruction *entry = first ? wr_module_entry_point(first, "") : NULL;
  const wr_instruction *other = second ? wr_module_entry_point(second, "") : NULL;
  if (!entry || !other) return true;
  WR_FOREACH_INSTRUCTION(each, first) {
    if (each->opcode == SpvOpEntryPoint &&
        wr_instruction_operand(each, 0) == wr_instruction_operand(other, 0))
      return true;
  }
  return WR_FAIL(error, "are of different stages: %s and %s", stage_of(entry), stage_of(other));
}

static wr_case *load_pair(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                          wr_error *error) {
  wr_case *before = load_module(arena, checking, item.path, error);
  wr_case *after = before ? load_module(arena, checking, item.after_path, error) : NULL;
  wr_error cause;
  if (!after) return NULL;
  if (!check_stages(arena, before, after, &cause))
    return WR_FAIL_NULL(error, "%s and %s %s", item.path, item.after_path, cause.message);
  if (version_of(after) > version_of(before)) before->target_env = after->target_env;
  before->given_output = after->shader;
  return before;
}

static void trace_module(wr_arena *arena, FILE *stream, const char *heading,
                         ProtobufCBinaryData bytes, const char *entry_point,
                         const wr_input *input) {
  wr_module *module =
      wr_module_parse(arena, wr_words_from_bytes(arena, wr_field_bytes(bytes)), NULL);
  if (!module) return;
  wr_run_options options = {.trace = wr_cli_print_trace, .trace_context = stream};
  fprintf(stream, "%s:\n", heading);
  wr_program_run(arena, wr_program_load(arena, module, entry_point), input, &options);
}

static void trace_witness(wr_arena *arena, FILE *stream, const wr_case *test_case,
                          const wr_verdict *verdict) {
  const wr_input *input = verdict->witness->input;
  trace_module(arena, stream, "before", verdict->before, test_case->entry_point, input);
  trace_module(arena, stream, "after", verdict->after, test_case->entry_point, input);
}

static cJSON *start_json(const wr_checking *checking, wr_check_item item) {
  cJSON *object = cJSON_CreateObject();
  if (!checking->survey) return object;
  wr_json_add_text(object, "file", item.name);
  if (!item.after_path) return object;
  wr_json_add_text(object, "before", item.path);
  wr_json_add_text(object, "after", item.after_path);
  return object;
}

static wr_file_report *report_verdict(wr_arena *arena, const wr_verdict *verdict) {
  wr_file_report *report = wr_message_create(arena, &wringer__file_report__descriptor);
  report->outcome = verdict->outcome;
  if (wr_verdict_is_finding(verdict))
    report->kind = (char *)wr_kind_name(arena, wr_verdict_kind(verdict));
  report->headline = (char *)wr_cli_verdict_headline(arena, verdict);
  report->text = (char *)wr_cli_verdict_text(arena, verdict);
  return report;
}

wr_file_report *wr_check_refusal(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                                 wr_outcome outcome, const char *message) {
  const wr_verdict *verdict = wr_verdict_create(arena, outcome, "%s", message);
  wr_file_report *report = report_verdict(arena, verdict);
  report->is_refusal = true;
  cJSON *object = start_json(checking, item);
  wr_cli_add_verdict(object, verdict, "");
  report->json = (char *)wr_json_line(arena, object);
  return report;
}

static void add_opinion(wr_arena *arena, wr_confirmation opinion, wr_file_report *report,
                        cJSON *object) {
  report->text = wr_arena_format(arena, "%s  %-10s%s\n", report->text, "device", opinion.summary);
  cJSON *member = cJSON_AddObjectToObject(object, "device");
  wr_json_add_text(member, "name", opinion.device_name);
  wr_json_add_text(member, "status", wr_confirmation_status_name(opinion.status));
  wr_json_add_text(member, "detail", opinion.summary);
}

static wr_file_report *report_on_case(wr_arena *arena, const wr_checking *checking,
                                      wr_check_item item, const wr_case *test_case,
                                      const wr_verdict *verdict) {
  if (checking->trace && verdict->witness)
    trace_witness(arena, checking->trace, test_case, verdict);
  wr_file_report *report = report_verdict(arena, verdict);
  cJSON *object = start_json(checking, item);
  const char *signature = "";
  if (checking->wants_json && wr_verdict_is_finding(verdict))
    signature =
        wr_signature_text(arena, wr_signature_find(arena, &checking->settings, test_case, verdict));
  wr_cli_add_verdict(object, verdict, signature);
  if (checking->device && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE))
    add_opinion(arena, wr_device_confirm(arena, checking->device, test_case, verdict), report,
                object);
  report->json = (char *)wr_json_line(arena, object);
  return report;
}

static wr_file_report *judge(wr_arena *arena, wr_checking *checking, wr_check_item item) {
  wr_error error;
  wr_case *test_case = item.after_path ? load_pair(arena, checking, item, &error)
                                       : load_case(arena, checking, item.path, &error);
  if (!test_case)
    return wr_check_refusal(arena, checking, item, wr_import_outcome(&error), error.message);
  if (checking->has_seed) test_case->input_seed = checking->seed;
  test_case->run_twice |= checking->runs_twice;
  if (!checking->worker) checking->worker = wr_worker_create(&checking->settings);
  wr_verdict *verdict = wr_worker_judge(arena, checking->worker, test_case);
  if (wr_verdict_is_finding(verdict))
    verdict = wr_known_look_past(arena, &checking->known, &checking->settings, test_case, verdict);
  if (verdict->outcome != WR_OUTCOME(BAD_INPUT) && verdict->outcome != WR_OUTCOME(INTERNAL_ERROR))
    return report_on_case(arena, checking, item, test_case, verdict);
  wr_file_report *report =
      wr_check_refusal(arena, checking, item, verdict->outcome,
                       wr_arena_format(arena, "%s: %s", item.path, verdict->reason));
  report->log = verdict->log;
  return report;
}

// A pair is passed over only if neither side is a shader.
static const char *find_objection(const wr_checking *checking, wr_check_item item) {
  const char *objection = NULL;
  wr_strings paths = WR_STRINGS(item.path, item.after_path);
  WR_FOREACH(path, &paths) {
    if (!*path || (item.after_path && !wr_file_exists(*path))) continue;
    objection = wr_survey_objection(checking->survey, *path, &checking->import);
    if (!objection) break;
  }
  return objection;
}

static wr_file_report *judge_if_shader(wr_arena *arena, wr_checking *checking, wr_check_item item) {
  const char *objection = find_objection(checking, item);
  if (objection) return wr_check_passed_over(arena, objection);
  if (!item.after_path || wr_file_exists(item.path) == wr_file_exists(item.after_path))
    return judge(arena, checking, item);
  const char *missing = wr_file_exists(item.path) ? item.after_path : item.path;
  return wr_check_refusal(arena, checking, item, WR_OUTCOME(BAD_INPUT),
                          wr_arena_format(arena, "it is on one side only: %s is missing", missing));
}

wr_file_report *wr_check_passed_over(wr_arena *arena, const char *reason) {
  wr_file_report *report = wr_message_create(arena, &wringer__file_report__descriptor);
  report->passed_over = (char *)reason;
  return report;
}

wr_file_report *wr_check_file(wr_arena *arena, wr_checking *checking, wr_check_item item) {
  double start = wr_clock_seconds();
  wr_file_report *report = (checking->survey ? judge_if_shader : judge)(arena, checking, item);
  report->seconds = wr_clock_seconds() - start;
  return report;
}
