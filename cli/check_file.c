#include "cli/check_file.h"

#include "cli/check_includes.h"
#include "cli/check_load.h"
#include "cli/check_tally.h"
#include "cli/check_witness.h"
#include "cli/device.h"
#include "cli/judging.h"
#include "cli/known.h"
#include "cli/output.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "triage/causes/signature.h"

wr_checking wr_cli_checking(const wr_invocation *invocation) {
  wr_checking checking = {wr_cli_worker_settings(invocation),
                          wr_cli_import_options(invocation),
                          .flags = wr_cli_case_flags(invocation),
                          .known = wr_cli_known(invocation),
                          .seed = wr_flag_number(invocation, "--seed", 0, 0, UINT64_MAX),
                          .has_seed = wr_flag_given(invocation, "--seed"),
                          .runs_twice = wr_flag_given(invocation, "--twice"),
                          .wants_json = wr_flag_given(invocation, "--json"),
                          .device = wr_cli_device(invocation)};
  wr_error error;
  if (!wr_import_check_options(invocation->arena, &checking.import, &error))
    wr_cli_fail(invocation, WR_EXIT_BAD_INPUT, "%s", error.message);
  checking.after_import = checking.import;
  if (invocation->operands.count == 2 && !wr_flag_given(invocation, "--each"))
    wr_check_pair_include_folders(invocation->arena, invocation->operands,
                                  &checking.import.include_folders,
                                  &checking.after_import.include_folders);
  if (wr_flag_given(invocation, "--trace")) checking.trace = checking.wants_json ? stderr : stdout;
  return checking;
}

void wr_checking_release(wr_checking *checking) {
  wr_worker_destroy(checking->worker);
  wr_device_destroy(checking->device);
  checking->worker = NULL;
  checking->device = NULL;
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

static wr_file_report *report_verdict(wr_arena *arena, const wr_verdict *verdict,
                                      const wr_shown_witness *shown) {
  wr_file_report *report = wr_message_create(arena, &wringer__file_report__descriptor);
  report->outcome = verdict->outcome;
  if (wr_verdict_is_finding(verdict))
    report->kind = (char *)wr_kind_name(arena, wr_verdict_kind(verdict));
  report->headline = wr_arena_format(arena, "%s%s", wr_cli_verdict_headline(arena, verdict),
                                     shown ? wr_shown_witness_remark(arena, shown) : "");
  report->text = (char *)wr_cli_verdict_text(arena, verdict, shown);
  return report;
}

wr_file_report *wr_check_refusal(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                                 wr_outcome outcome, const char *message) {
  const wr_verdict *verdict = wr_verdict_create(arena, outcome, "%s", message);
  wr_file_report *report = report_verdict(arena, verdict, NULL);
  report->is_refusal = true;
  cJSON *object = start_json(checking, item);
  wr_cli_add_verdict(object, verdict, NULL, "");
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
  const char *signature = "";
  if (checking->wants_json && wr_verdict_is_finding(verdict))
    signature =
        wr_signature_text(arena, wr_signature_find(arena, &checking->settings, test_case, verdict));
  const wr_shown_witness *shown = wr_check_explain(arena, checking, item, test_case, &verdict);
  if (checking->trace && shown) wr_check_trace(arena, checking->trace, test_case, verdict);
  wr_file_report *report = report_verdict(arena, verdict, shown);
  cJSON *object = start_json(checking, item);
  wr_cli_add_verdict(object, verdict, shown, signature);
  if (checking->device && wr_verdict_kind(verdict) == WR_KIND(MISCOMPILE))
    add_opinion(arena, wr_device_confirm(arena, checking->device, test_case, verdict), report,
                object);
  report->json = (char *)wr_json_line(arena, object);
  return report;
}

static wr_file_report *judge_case(wr_arena *arena, wr_checking *checking, wr_check_item item) {
  wr_error error;
  wr_case *test_case = wr_check_load(arena, checking, item, &error);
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

static wr_file_report *judge(wr_arena *arena, wr_checking *checking, wr_check_item item) {
  wr_error error;
  if (!wr_check_read(arena, checking, &item, &error))
    return wr_check_refusal(arena, checking, item, wr_import_outcome(&error), error.message);
  wr_strings names = wr_import_shader_choices(arena, &item.file, &checking->import);
  if (names.count < 2) return judge_case(arena, checking, item);
  wr_file_report *gravest = NULL;
  WR_FOREACH(name, &names) {
    checking->import.entry_point = checking->after_import.entry_point = *name;
    wr_file_report *report = judge_case(arena, checking, item);
    if (report->outcome != WR_OUTCOME(OK) && !report->is_refusal)
      report->text = wr_arena_format(arena, "%s  %-10s%s\n", report->text, "shader",
                                     wr_string_printable_line(arena, *name));
    if (!gravest || wr_outcome_is_worse(report->outcome, gravest->outcome)) gravest = report;
  }
  checking->import.entry_point = checking->after_import.entry_point = NULL;
  return gravest;
}

// A pair is passed over only if neither side is a shader.
static const char *find_objection(const wr_checking *checking, wr_check_item item) {
  const char *objection = NULL;
  wr_strings paths = WR_STRINGS(item.path, item.after_path);
  WR_FOREACH(path, &paths) {
    if (!*path || (item.after_path && !wr_file_exists(*path))) continue;
    objection = wr_survey_objection(
        checking->survey, *path, path == paths.items ? &checking->import : &checking->after_import);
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
