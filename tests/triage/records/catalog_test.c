// The records that ship with wringer, on the real tools.
#include "triage/records/catalog.h"

#include "core/base/file.h"
#include "tests/support/fake.h"
#include "triage/reduction.h"
#include "triage/store.h"

#define QUICKLY "--out", "out", "--jobs", "1", "--reduce-time", "0.05"

// Writes the record's case into the scratch folder, under the record's own name.
static const char *write_record(wr_arena *arena, const char *name) {
  wr_records records = {0};
  assert_true(wr_records_read(arena, wr_test_source_path(arena, "tests/findings"), &records, NULL));
  WR_FOREACH(record, &records) {
    if (strcmp(record->name, name)) continue;
    const char *version = wr_toolchain_version(arena, &(wr_toolchain){0});
    if (!wr_record_kind_in(arena, record, wr_record_release(arena, record, version))) skip();
    return wr_test_write(arena, name, wr_case_encode(arena, wr_record_case(arena, record)));
  }
  fail_msg("there is no record %s", name);
  return NULL;
}

static wr_store_entries findings(wr_arena *arena) {
  return wr_store_list(arena, wr_test_scratch_path(arena, "out"));
}

WR_TEST(two_records_with_one_signature_stay_two_findings) {
  wr_strings names = WR_STRINGS("fusion_fixed_address", "fusion_work_in_continue"), known = {0};
  WR_FOREACH(name, &names)
    assert_exit(WR_RUN_WRINGER("triage", write_record(arena, *name), QUICKLY), 1);
  wr_store_entries found = findings(arena);
  WR_FOREACH(finding, &found) WR_PUSH(arena, &known, finding->known_as);
  wr_strings_sort(known);
  assert_string_equal(wr_strings_join(arena, known, " "), wr_strings_join(arena, names, " "));

  // The folder's own cases give the same findings again.
  assert_exit(
      WR_RUN_WRINGER("triage", found.items[1].folder, found.items[0].folder, "--out", "again"), 1);
  wr_store_entries again = wr_store_list(arena, wr_test_scratch_path(arena, "again"));
  assert_int_equal(again.count, 2);
  for (size_t i = 0; i < 2; i++) assert_string_equal(again.items[i].id, found.items[i].id);
}

WR_TEST(a_known_bug_is_hidden_only_on_request) {
  const char *path = write_record(arena, "fold_max_signedness");
  assert_exit(WR_RUN_WRINGER("check", path), 1);
  wr_process_result result = WR_RUN_WRINGER("triage", path, "--fail-on", "new", QUICKLY);
  assert_exit(result, 0);
  assert_contains(result.output, "record fold_max_signedness");
  assert_string_equal(findings(arena).items[0].status, "known");
  wr_test_write(arena, "lines", wr_string_as_bytes("known\n"));
  result = WR_RUN_WRINGER("check", path, "--suppressions", "lines");
  assert_exit(result, 0);
  assert_contains(result.output, "as fold_max_signedness");
}

// The record fails with these tools too, and with the same signature.
WR_TEST(a_planted_fault_that_strikes_a_record_is_new) {
  write_record(arena, "fold_max_signedness");
  wr_fake_toolchain(arena, "crashing", "--simplify-instructions crashes OpMemoryModel");
  wr_fake_toolchain(arena, "moving", "--code-sink miscompiles OpIAdd;--ccp moves OpMemoryModel");
  wr_test_write(arena, "lines", wr_string_as_bytes("known\n"));
  wr_strings passes = WR_STRINGS("--simplify-instructions", "--code-sink", "--ccp");
  for (size_t i = 0; i < passes.count; i++)
    assert_exit(WR_RUN_WRINGER("check", wr_fake_case_file(arena, "case", "OpIAdd", passes.items[i]),
                               "--suppressions", "lines", "--toolchain", i ? "moving" : "crashing"),
                1);
}

// With only the first in the catalogue, it is known and the second is new.
static void assert_told_apart(wr_arena *arena, wr_strings names, const char *signature) {
  const char *folder = wr_test_scratch_path(arena, "records");
  const char *path = wr_test_source_path(
      arena, wr_arena_format(arena, "tests/findings/miscompiles/%s.spvasm", names.items[0]));
  assert_true(wr_folder_create(folder, NULL));
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", path, folder)), 0);
  wr_catalog *catalog = wr_catalog_open(arena, folder, NULL);
  wr_worker_settings tested = {0};
  WR_FOREACH(name, &names) {
    write_record(arena, *name);
    const wr_case *test_case = wr_import_file(arena, wr_test_scratch_path(arena, *name),
                                              &(wr_import_options){0}, NULL, NULL);
    const wr_finding *finding = wr_finding_create(arena, &tested, test_case, test_case,
                                                  wr_judge_safely(arena, &tested, test_case));
    assert_string_equal(wr_signature_text(arena, finding->signature), signature);
    assert_int_equal(wr_catalog_find(catalog, &tested, finding).record != NULL,
                     name == names.items);
  }
}

WR_TEST(a_miscompile_with_a_records_signature_is_new_without_what_the_record_needs) {
  assert_told_apart(arena, WR_STRINGS("upgrade_pointer_in_cycle", "upgrade_workgroup_volatile"),
                    "miscompile | --upgrade-memory-model | effects | volatile");
}

WR_TEST(a_lost_load_does_not_explain_a_lost_store) {
  assert_told_apart(arena, WR_STRINGS("dead_code_volatile_load", "dead_code_volatile_store"),
                    "miscompile | --eliminate-dead-code-aggressive | effects | volatile");
}

WR_TEST(a_bug_that_depends_on_the_numbers_of_ids_shows_in_the_assembly_too) {
  assert_exit(WR_RUN_WRINGER("triage", write_record(arena, "fission_literal_as_merge_id"), QUICKLY),
              1);
  wr_store_entry finding = findings(arena).items[0];
  const wr_case *reduced =
      wr_store_load(arena, wr_test_scratch_path(arena, "out"), finding.id)->reduced;
  wr_process_result result =
      WR_RUN_WRINGER("check", wr_path_join(arena, finding.folder, "reduced.spvasm"), "--passes",
                     reduced->passes[0], "--target-env", reduced->target_env, "--json");
  assert_exit(result, 1);
  assert_contains(result.output, finding.key);
}

WR_TEST(the_released_campaign_is_taken_up_whole) {
  const char *released = wr_test_shared_path(arena, "released/b5e80d7");
  assert_exit(wr_test_run(arena, WR_STRINGS("cp", "-r", "--no-preserve=mode", released, "out")), 0);
  wr_store_entries before = findings(arena);
  assert_exit(WR_RUN_WRINGER("triage", "out", QUICKLY), 1);
  WR_FOREACH(old, &before) {
    const char *name = wr_arena_format(arena, "findings/%s/reduced.case", old->id);
    assert_true(
        wr_bytes_equal(wr_test_read(arena, wr_path_join(arena, released, name)),
                       wr_test_read(arena, wr_path_join(arena, old->folder, "reduced.case"))));
  }
  assert_contains(
      wr_test_read_text(
          arena, wr_test_scratch_path(arena, "out/findings/crash-loop-islcssa-dcd4cc61/report.md")),
      "crashes in Loop::IsLCSSA");
  wr_process_result result =
      WR_RUN_WRINGER("report", "out", "--suppressions",
                     wr_test_shared_path(arena, "released/b5e80d7.suppressions"), "--all");
  assert_string_equal(result.errors, "");
  // The lines name the frames of the tools that they were written for.
  if (!wr_test_toolchain_is("2023.1")) return;
  WR_FOREACH(old, &before) assert_null(strstr(result.output, old->id));
}

WR_TEST(an_installation_has_the_records) {
  const char *path = write_record(arena, "fold_max_signedness");
  assert_exit(wr_test_run(arena, WR_STRINGS("cmake", "--install", wr_test_build_path(arena, "."),
                                            "--prefix", wr_test_scratch_path(arena, "installed"))),
              0);
  wr_test_write(arena, "lines", wr_string_as_bytes("known\n"));
  assert_exit(wr_test_run(arena, WR_STRINGS(wr_test_scratch_path(arena, "installed/bin/wringer"),
                                            "check", path, "--suppressions", "lines")),
              0);
}

WR_TEST(a_line_can_name_one_record) {
  const char *path = write_record(arena, "fold_max_signedness");
  wr_test_write(arena, "own", wr_string_as_bytes("known | fold_max_*\n"));
  assert_exit(WR_RUN_WRINGER("check", path, "--suppressions", "own"), 0);
  wr_test_write(arena, "other", wr_string_as_bytes("known | fold_min_signedness\nknown | fold\n"));
  wr_process_result result = WR_RUN_WRINGER("check", path, "--suppressions", "other");
  assert_exit(result, 1);
  assert_null(strstr(result.errors, "other:1:"));
  assert_contains(result.errors, "other:2: this line can match nothing");
}

WR_TEST(a_released_line_with_a_retired_word_suppresses_its_bug_alone_and_warns) {
  wr_test_write(arena, "lines",
                wr_string_as_bytes("miscompile | --loop-unroll | work-before-test\n"));
  wr_process_result result =
      WR_RUN_WRINGER("check", write_record(arena, "unroll_last_test"), "--suppressions", "lines");
  assert_exit(result, 0);
  assert_contains(result.errors, "lines:1: signatures no longer have 'work-before-test'");
  assert_contains(result.errors, "To upgrade it");
  assert_exit(WR_RUN_WRINGER("check", write_record(arena, "unroll_bound_signedness"),
                             "--suppressions", "lines"),
              1);
}

WR_TEST(the_report_of_a_broken_rule_cites_it) {
  assert_exit(WR_RUN_WRINGER("triage", write_record(arena, "inline_parts_image_from_use"),
                             write_record(arena, "vector_dce_volatile_load"), QUICKLY),
              1);
  wr_store_entries found = findings(arena);
  assert_int_equal(found.count, 2);
  WR_FOREACH(each, &found) {
    const char *report = wr_test_read_text(arena, wr_path_join(arena, each->folder, "report.md"));
    assert_contains(report, strcmp(each->kind, "miscompile")
                                ? "## The rule\n\nSPIR-V, Universal Validation Rules"
                                : "## The rule\n\nSPIR-V, Volatile");
    assert_null(strstr(report, "interpreter"));
  }
}

WR_TEST(check_reduces_a_released_case_to_the_signature_that_its_line_has) {
  if (!wr_test_toolchain_is("2023.1")) skip();
  const char *path = "released/b5e80d7/findings/invalid-output-glslang-0de9c7ad/original.case";
  assert_exit(WR_RUN_WRINGER("check", wr_test_shared_path(arena, path), "--suppressions",
                             wr_test_shared_path(arena, "released/b5e80d7.suppressions")),
              0);
}
