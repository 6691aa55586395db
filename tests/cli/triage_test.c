#include "core/base/file.h"
#include "core/tools/toolchain.h"
#include "tests/support/fake.h"
#include "triage/store.h"

#define CRASH "unroll_no_preheader"
#define INVALID "unroll_phi_in_body"
#define MISCOMPILE "unroll_header_store"
// The bugs are small already, and these tests are not about the reducer.
#define QUICKLY "--out", "out", "--jobs", "1", "--reduce-time", "0.05"
#define BAD "--toolchain", "bad"

static wr_case *bug(wr_arena *arena, const char *name) {
  return wr_test_case(arena, wr_test_shader_path(arena, name), "--loop-unroll");
}

static const char *write_bug(wr_arena *arena, const char *path, const char *name) {
  return wr_test_write(arena, path, wr_case_encode(arena, bug(arena, name)));
}

static wr_store_entry only_finding(wr_arena *arena) {
  wr_store_entries findings = wr_store_list(arena, wr_test_scratch_path(arena, "out"));
  assert_int_equal(findings.count, 1);
  return findings.items[0];
}

static const char *finding_file(wr_arena *arena, const char *name) {
  return wr_path_join(arena, only_finding(arena).folder, name);
}

static const char *stock_prefix(void) { return wr_toolchain_prefix(&(wr_toolchain){0}); }

// Runs the commands of the report in the scratch folder.
static wr_process_result paste_report(wr_arena *arena) {
  const char *report = wr_test_read_text(arena, finding_file(arena, "report.md"));
  assert_contains(report, "```sh\n");
  const char *smallest = strstr(report, "## The smallest case");
  const char *start = strstr(smallest ? smallest : report, "```sh\n") + strlen("```sh\n");
  const char *script = wr_arena_substring(arena, start, (size_t)(strstr(start, "\n```") - start));
  return wr_test_run(arena,
                     WR_STRINGS("sh", "-c", wr_arena_format(arena, "PATH=$1/bin:$PATH\n%s", script),
                                "sh", stock_prefix()));
}

// A file that crashes the toolchain "bad", and no other.
static const char *write_fake_crash(wr_arena *arena) {
  wr_fake_toolchain(arena, "bad", "--ccp crashes;--ccp breaks OpIAdd");
  wr_fake_toolchain(arena, "fixed", "");
  return wr_fake_case_file(arena, "crash-1", "OpIMul", "--ccp");
}

WR_TEST(an_afl_folder_gives_one_finding_for_one_cause_and_lists_the_rest) {
  write_fake_crash(arena);
  wr_fake_case_file(arena, "afl/default/crashes/id:000000,sig:06", "OpIMul", "--strip-debug --ccp");
  wr_fake_case_file(arena, "afl/default/crashes/id:000001,sig:06", "OpIMul", "--ccp");
  wr_fake_case_file(arena, "afl/default/crashes/id:000002,sig:06", "OpISub", "--ccp");
  wr_test_write(arena, "afl/default/crashes/README.txt", wr_string_as_bytes("Command line"));
  wr_fake_case_file(arena, "afl/default/queue/id:000000", "OpIAdd", "--ccp");

  wr_process_result result = WR_RUN_WRINGER("triage", "afl", BAD, QUICKLY);
  assert_exit(result, 1);
  assert_contains(result.output, "not reproduced: afl/default/crashes/id:000002,sig:06: no bug\n");
  assert_contains(result.output, "Cases: 1 added, 1 duplicate, 1 not reproduced.\n1 finding: ");
  assert_string_equal(only_finding(arena).confirmed_by, "stock tools");
  assert_int_equal(only_finding(arena).case_count, 2);
  assert_contains(wr_test_read_text(arena, wr_test_scratch_path(arena, "out/report.html")),
                  "id:000002,sig:06");
  assert_exit(WR_RUN_WRINGER("check", finding_file(arena, "reduced.case"), BAD), 1);
}

WR_TEST(the_commands_of_a_real_crash_show_it) {
  assert_exit(WR_RUN_WRINGER("triage", write_bug(arena, "crash-1", CRASH), QUICKLY), 1);
  assert_contains(wr_test_read_text(arena, finding_file(arena, "report.md")),
                  "These come from the stack");
  wr_process_result pasted = paste_report(arena);
  assert_true(pasted.signal || pasted.exit_status > 128 || strstr(pasted.errors, "runtime error"));
}

WR_TEST(each_file_without_a_bug_is_listed_once_with_what_was_tried) {
  wr_test_write(arena, "files/empty", wr_string_as_bytes(""));
  wr_test_write(arena, "files/plain.spv", wr_case_shader(bug(arena, "double")));
  wr_test_write(arena, "files/typo.spvasm", wr_string_as_bytes("OpCapability Shader\nOpFoo\n"));
  wr_process_result result = WR_RUN_WRINGER("triage", "files", QUICKLY);
  assert_exit(result, 2);
  assert_contains(result.output, "no shader: files/typo.spvasm:2:");
  assert_contains(result.output, "not tested: files/empty: the file is empty\n");
  assert_contains(result.output, "files/plain.spv: no bug with -O, -Os, --legalize-hlsl (");
}

WR_TEST(the_commands_of_a_raw_module_show_its_invalid_output) {
  wr_test_write(arena, "clusterfuzz-testcase-1", wr_case_shader(bug(arena, INVALID)));
  assert_exit(WR_RUN_WRINGER("triage", "clusterfuzz-testcase-1", "--passes=--loop-unroll", QUICKLY),
              1);
  assert_string_equal(only_finding(arena).kind, "invalid-output");
  wr_process_result pasted = paste_report(arena);
  assert_exit(pasted, 1);
  assert_contains(pasted.errors, "OpPhi");
  assert_contains(wr_test_read_text(arena, finding_file(arena, "regression_test.cpp")),
                  "SinglePassRunAndDisassemble<LoopUnroller>(");
}

WR_TEST(a_miscompile_is_confirmed_on_a_device_and_has_an_amber_script) {
  assert_exit(WR_RUN_WRINGER("triage", write_bug(arena, "crash-1", MISCOMPILE), QUICKLY), 1);
  assert_string_not_equal(only_finding(arena).confirmed_by, "");
  assert_contains(wr_test_read_text(arena, finding_file(arena, "report.md")),
                  "```diff\n--- before");
  assert_exit(paste_report(arena), 0);
  assert_exit(WR_RUN_WRINGER("check", "shader.spv", "optimized.spv"), 1);
  const char *script = finding_file(arena, "reproduce.amber");
  assert_exit(WR_RUN_WRINGER("check", script, "--passes=--loop-unroll"), 1);
}

WR_TEST(a_miscompile_that_no_device_has_seen_is_unconfirmed_everywhere) {
  wr_fake_toolchain(arena, "bad", "--ccp miscompiles");
  wr_process_result result =
      WR_RUN_WRINGER("triage", wr_fake_case_file(arena, "crash-1", "OpIMul", "--ccp"), BAD,
                     "--device=no such device", QUICKLY);
  assert_exit(result, 1);
  assert_contains(result.output, "UNCONFIRMED");
  assert_contains(wr_test_read_text(arena, finding_file(arena, "report.md")), "**Unconfirmed:**");
  assert_contains(wr_test_read_text(arena, wr_test_scratch_path(arena, "out/report.html")),
                  "Unconfirmed: only");
}

WR_TEST(the_commands_of_an_hlsl_finding_show_it) {
  const char *source = "RWStructuredBuffer<uint> b;\n[numthreads(1, 1, 1)] void main() {\n"
                       "  b[0] = mad(b[1], b[2], b[3]);\n}";
  wr_test_write(arena, "mad.hlsl", wr_string_as_bytes(source));
  assert_exit(WR_RUN_WRINGER("triage", "mad.hlsl", QUICKLY), 1);
  assert_contains(wr_test_read_text(arena, finding_file(arena, "report.md")), "deprecated");
  assert_contains(wr_test_read_text(arena, finding_file(arena, "reduced.hlsl")), "mad(");
  assert_contains(paste_report(arena).errors, "Fma");
}

WR_TEST(suppressed_findings_are_not_reported) {
  const char *crash = write_fake_crash(arena);
  wr_test_write(arena, "known", wr_string_as_bytes("# Filed.\ncrash | --ccp\n"));
  wr_process_result result =
      WR_RUN_WRINGER("triage", crash, "--suppressions", "known", BAD, QUICKLY);
  assert_exit(result, 0);
  assert_string_equal(result.output, "Cases: 1 suppressed.\n0 findings.\n");
  assert_exit(WR_RUN_WRINGER("check", crash, "--suppressions", "known", BAD), 0);
  const char *other = wr_fake_case_file(arena, "other", "OpIAdd", "--ccp");
  assert_exit(WR_RUN_WRINGER("check", other, "--suppressions", "known", BAD), 1);
  assert_exit(WR_RUN_WRINGER("check", crash, "--suppressions", "missing"), 2);
}

WR_TEST(only_what_the_baseline_lacks_is_reported) {
  const char *crash = write_fake_crash(arena);
  assert_exit(WR_RUN_WRINGER("check", crash, "--baseline", "bad", BAD), 0);
  assert_exit(WR_RUN_WRINGER("triage", crash, "--baseline", "bad", BAD, QUICKLY), 0);
  assert_exit(WR_RUN_WRINGER("check", crash, "--baseline", "fixed", BAD), 1);
  assert_exit(WR_RUN_WRINGER("triage", crash, "--baseline", "fixed", BAD, QUICKLY), 1);
  assert_exit(WR_RUN_WRINGER("triage", crash, "--baseline", "nowhere", QUICKLY), 2);
}

WR_TEST(a_merged_folder_is_replayed_on_other_releases) {
  assert_exit(WR_RUN_WRINGER("triage", write_fake_crash(arena), BAD, QUICKLY, "--out", "old"), 1);
  write_bug(arena, "old/corpus/seed", "double");
  wr_process_result result = WR_RUN_WRINGER("triage", "old", "--toolchain", "fixed", BAD, QUICKLY);
  assert_exit(result, 1);
  assert_contains(result.output, "    fails with /");
  assert_contains(result.output, "/bad; passes with /");
  assert_contains(wr_test_read_text(arena, finding_file(arena, "report.md")), ": passes.\n");
  assert_true(wr_file_exists(wr_test_scratch_path(arena, "out/corpus/seed")));
}

WR_TEST(a_missing_python_loses_no_finding) {
  wr_process_result result =
      wr_test_run(arena, WR_STRINGS("env", "WRINGER_PYTHON=/nowhere/python",
                                    wr_test_build_path(arena, "wringer"), "triage",
                                    write_fake_crash(arena), BAD, QUICKLY));
  assert_exit(result, 1);
  assert_contains(result.errors, "cannot write the reports");
  assert_false(wr_file_exists(finding_file(arena, "report.md")));
  assert_exit(WR_RUN_WRINGER("report", "out"), 0);
  assert_true(wr_file_exists(finding_file(arena, "report.md")));
  assert_exit(WR_RUN_WRINGER("report", "nowhere"), 2);
}

WR_TEST(damaged_files_are_listed_and_missing_ones_refused) {
  wr_bytes whole = wr_case_encode(arena, bug(arena, CRASH));
  wr_test_write(arena, "crashes/cut", (wr_bytes){whole.data, whole.size / 2});
  wr_test_write(arena, "crashes/header", (wr_bytes){wr_case_shader(bug(arena, CRASH)).data, 23});
  wr_process_result result = WR_RUN_WRINGER("triage", "crashes", "--json", QUICKLY);
  assert_exit(result, 2);
  assert_contains(result.output, "{\"file\":\"crashes/cut\",\"outcome\":\"not reproduced\"");
  assert_contains(result.output, "{\"file\":\"crashes/header\",\"outcome\":\"not reproduced\"");
  assert_exit(WR_RUN_WRINGER("triage", "missing", QUICKLY), 2);
}

WR_TEST(bytes_that_crash_a_fuzz_target_as_choices_are_reproduced) {
  wr_strings command = WR_STRINGS(wr_test_build_path(arena, "wringer-fuzz-optimizer"));
  for (unsigned i = 0; i < 1000; i++) {
    const char *name = wr_arena_format(arena, "crash-%u", i);
    wr_test_write(arena, name, wr_string_as_bytes(wr_arena_format(arena, "\x81%u", i * 7919)));
    WR_PUSH(arena, &command, name);
  }
  wr_strings lines = wr_string_split(arena, wr_test_run(arena, command).errors, "\n");
  const char *last = NULL;
  WR_FOREACH(line, &lines) {
    if (wr_string_starts_with(*line, "Running: ")) last = *line + strlen("Running: ");
  }
  assert_non_null(last);
  assert_exit(WR_RUN_WRINGER("triage", last, QUICKLY), 1);
}

WR_TEST(a_bug_in_the_second_shader_of_a_script_is_found) {
  wr_fake_toolchain(arena, "bad", "--ccp crashes");
  const char *text =
      "#!amber\n"
      "SHADER compute one GLSL\n#version 450\nlayout(binding = 0) buffer B { uint w; };\n"
      "void main() { w = 1; }\nEND\n"
      "SHADER compute two GLSL\n#version 450\nlayout(binding = 0) buffer B { uint w; };\n"
      "void main() { w *= w; }\nEND\n"
      "BUFFER b DATA_TYPE uint32 DATA 0 END\n"
      "PIPELINE compute p\nATTACH one\nBIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n"
      "PIPELINE compute q\nATTACH two\nBIND BUFFER b AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n"
      "RUN p 1 1 1\nRUN q 1 1 1\n";
  wr_test_write(arena, "two.amber", wr_string_as_bytes(text));
  assert_exit(
      WR_RUN_WRINGER("triage", "two.amber", "--passes", "--ccp", "--entry", "one", BAD, QUICKLY),
      0);
  assert_exit(WR_RUN_WRINGER("triage", "two.amber", "--passes", "--ccp", BAD, QUICKLY), 1);
  assert_exit(WR_RUN_WRINGER("reduce", "two.amber", "--passes", "--ccp", BAD, "--step-limit", "1",
                             "-o", "a.spvasm"),
              0);
  assert_exit(WR_RUN_WRINGER("reduce", "two.amber", "--step-limit", "1", "-o", "b.spvasm",
                             "--prints", "IMul", "--", "spirv-dis"),
              0);
  wr_process_result seeded = WR_RUN_WRINGER("fuzz", "two.amber", "--passes", "--ccp", BAD, "--runs",
                                            "4", "--seed", "1", "--jobs", "1", "--out", "seeded");
  assert_exit(seeded, 1);
  assert_contains(
      wr_test_run(arena, WR_STRINGS("sh", "-c", "cat seeded/findings/*/finding.json")).output,
      "two.amber");
}
