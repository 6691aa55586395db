#include "core/oracle/external.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/oracle/external/crash.h"
#include "core/oracle/external/via.h"
#include "core/oracle/pipeline.h"
#include "core/oracle/source.h"
#include "core/oracle/validity.h"
#include "core/spirv/module.h"

wr_language wr_compiler_language(const wr_compiler *compiler) {
  switch (compiler->takes) {
  case WR_TAKES_HLSL: return WR_LANGUAGE(HLSL);
  case WR_TAKES_GLSL: return WR_LANGUAGE(GLSL);
  case WR_TAKES_OPENCL: return WR_LANGUAGE(OPENCL_C);
  default: return WR_LANGUAGE(SPIRV);
  }
}

// A compiler may do anything with a module of a sort that it was not made for.
static bool takes_module(const wr_compiler *compiler, const wr_case *test_case) {
  WR_SCOPED_ARENA(arena);
  const wr_module *module = wr_module_parse(&arena, wr_case_words(test_case), NULL);
  const wr_instruction *entry =
      module ? wr_module_entry_point(module, test_case->entry_point) : NULL;
  if (compiler->takes == WR_TAKES_SPIRV) return true;
  if (!entry) return false;
  uint32_t model = wr_instruction_operand(entry, 0);
  if (compiler->takes == WR_TAKES_KERNEL) return model == SpvExecutionModelKernel;
  return model == SpvExecutionModelGLCompute &&
         wr_string_starts_with(test_case->target_env, "vulkan");
}

// NULL when all its steps succeeded.
static wr_verdict *judge_exit(wr_arena *arena, const wr_compiler *compiler,
                              const wr_compiler_result *run) {
  if (run->result.status == WR_TOOL_UNAVAILABLE)
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s", run->result.log);
  if (run->result.status == WR_TOOL_SUCCEEDED) return NULL;
  if (run->result.status != WR_TOOL_DECLINED) return wr_external_death(arena, compiler, run);
  const char *complaint = wr_external_complaint(arena, run->result.log);
  wr_verdict *verdict =
      run->meaning == WR_EXIT_MEANS_REFUSED
          ? wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE), "%s declined: %s",
                              run->last_step->is_way_back ? run->last_step->arguments.items[0]
                                                          : compiler->name,
                              complaint)
      : run->meaning == WR_EXIT_MEANS_WRONG
          ? wr_verdict_create_finding(arena, WR_KIND(MISCOMPILE), compiler->name, "", complaint)
          : wr_verdict_create_finding(arena, WR_KIND(INVALID_OUTPUT), compiler->name,
                                      wr_verdict_generalize(arena, complaint), complaint);
  verdict->log = (char *)run->result.log;
  return verdict;
}

wr_bytes wr_external_case_file(wr_arena *arena, const wr_case *test_case) {
  wr_case plain = *test_case;
  plain.compiler = "";
  return wr_case_encode(arena, &plain);
}

static wr_verdict *judge_output(wr_arena *arena, const wr_judge *judge, const wr_compiler *compiler,
                                const wr_case *test_case, const wr_compiler_result *run) {
  wr_case before = *test_case;
  before.n_passes = 0;
  if (compiler->has_reference || before.language != WR_LANGUAGE(SPIRV)) {
    before.language = WR_LANGUAGE(SPIRV);
    wr_case_set_words(&before, compiler->has_reference ? run->reference : run->result.module);
  }
  // A compiler is free to emit a later version of SPIR-V than it was given.
  wr_words input = wr_case_words(&before), output = run->result.module;
  if (input.count > 1 && output.count > 1 &&
      (output.items[1] > input.items[1] || test_case->language != WR_LANGUAGE(SPIRV)))
    before.target_env =
        (char *)wr_target_env_for_version(WR_MAX(input.items[1], output.items[1]), true);
  wr_verdict *verdict = wr_judge_pair(arena, judge, &before, output);
  if (verdict->outcome == WR_OUTCOME(BAD_INPUT))
    verdict = wr_validity_complaint(arena, verdict->log);
  // A language on the way may have no words for a single volatile access.
  if (wr_string_ends_with(verdict->key, " | effects"))
    return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE), "the results agree, but %s",
                             verdict->reason);
  if (verdict->outcome == WR_OUTCOME(OK) && test_case->language != WR_LANGUAGE(SPIRV) &&
      !compiler->has_reference)
    return wr_verdict_create(arena, WR_OUTCOME(INCONCLUSIVE),
                             "the output is valid, but there is no reference for its meaning");
  return verdict;
}

static wr_verdict *judge_steps(wr_arena *arena, const wr_judge *judge, const wr_compiler *compiler,
                               const wr_case *test_case) {
  bool is_module = test_case->language == WR_LANGUAGE(SPIRV);
  wr_verdict *verdict = is_module ? wr_judge_input(arena, judge, test_case) : NULL;
  if (verdict) return verdict;
  if (is_module && !takes_module(compiler, test_case))
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s takes only %s", compiler->name,
                             compiler->takes == WR_TAKES_KERNEL ? "Kernel modules"
                                                                : "compute shaders for Vulkan");
  wr_tool_request request =
      wr_case_tool_request(arena, test_case, is_module ? WR_TOOL_OPTIMIZER : WR_TOOL_COMPILER);
  wr_tool_file stored = {WR_COMPILER_CASE_FILE};
  if (compiler->takes_case) {
    stored.data = wr_external_case_file(arena, test_case);
    request.files = &stored;
    request.file_count = 1;
  }
  wr_compiler_result run = wr_compiler_run(arena, compiler, &request, judge->toolchain.limits);
  verdict = judge_exit(arena, compiler, &run);
  if (!verdict && !compiler->emits_spirv)
    return wr_verdict_create(arena, WR_OUTCOME(OK),
                             "%s accepted it, and gives no output to compare", compiler->name);
  if (!verdict) {
    verdict = judge_output(arena, judge, compiler, test_case, &run);
    if (compiler->has_way_back)
      verdict = wr_external_apportion(arena, compiler, test_case, run.via, verdict);
  }
  if (wr_verdict_is_finding(verdict) &&
      strcmp(verdict->culprit, wr_tool_culprit(WR_TOOL_VALIDATOR))) {
    wr_verdict_blame(arena, verdict, compiler->name);
    if (is_module) verdict->before = test_case->shader;
  }
  return verdict;
}

// It takes glslang's place, so that the reference evaluator judges what it makes.
static wr_verdict *judge_front_end(wr_arena *arena, const wr_judge *judge,
                                   const wr_compiler *compiler, const wr_case *test_case) {
  wr_judge replaced = *judge;
  replaced.toolchain.compiler = compiler;
  // Generated source keeps to what glslang takes, which says nothing of another compiler.
  wr_case source = *test_case;
  source.valid_by_construction = false;
  wr_verdict *verdict = wr_judge_source(arena, &replaced, &source);
  const char *stand_in = wr_tool_culprit(WR_TOOL_COMPILER);
  if (wr_string_starts_with(verdict->reason, stand_in))
    verdict->reason =
        wr_arena_format(arena, "%s%s", compiler->name, verdict->reason + strlen(stand_in));
  if (strcmp(verdict->culprit, stand_in)) return verdict;
  wr_verdict_blame(arena, verdict, compiler->name);
  if (verdict->kind != WR_KIND(CRASH)) return verdict;
  // Only a run of our own gives the stack.
  wr_tool_request request = wr_case_tool_request(arena, test_case, WR_TOOL_COMPILER);
  wr_compiler_result run = wr_compiler_run(arena, compiler, &request, judge->toolchain.limits);
  return run.result.status == WR_TOOL_CRASHED ? wr_external_death(arena, compiler, &run) : verdict;
}

wr_verdict *wr_judge_external(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  wr_error error;
  const wr_compiler *compiler = wr_compiler_find(arena, test_case->compiler, &error);
  if (!compiler || !wr_compiler_check(compiler, &error))
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s", error.message);
  wr_language language = wr_compiler_language(compiler);
  if (test_case->language != language)
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "%s takes only %s", compiler->name,
                             wr_message_enum_name(arena, &wringer__language__descriptor, language));
  bool is_front_end = (language == WR_LANGUAGE(HLSL) || language == WR_LANGUAGE(GLSL)) &&
                      compiler->emits_spirv && !compiler->has_reference;
  return is_front_end ? judge_front_end(arena, judge, compiler, test_case)
                      : judge_steps(arena, judge, compiler, test_case);
}
