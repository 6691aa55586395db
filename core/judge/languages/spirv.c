// Whether the validator passes a module, given the options that the module may have.
#include "core/judge/languages/spirv.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/module.h"
#include "core/tools/options.h"
#include "core/tools/spirv_tools/features.h"
#include "core/tools/stock.h"

// What a module may use although it does not say so, and the validator's words for the lack of it.
static const struct {
  unsigned clause;
  const char *sign, *option;
} ALLOWANCES[] = {
    {WR_CLAUSE_USES_OPTIONAL_FEATURES, "in Workgroup storage class must follow",
     "--workgroup-scalar-block-layout"},
    {WR_CLAUSE_USES_OPTIONAL_FEATURES, "layout rules", "--scalar-block-layout"},
    {WR_CLAUSE_USES_OPTIONAL_FEATURES, "LocalSizeId mode is not allowed", "--allow-localsizeid"},
    {WR_CLAUSE_USES_OPTIONAL_FEATURES, "32-bit int type for Base operand", WR_ANY_BIT_WIDTH},
    {WR_CLAUSE_USES_OPTIONAL_FEATURES, "Offset can only be used with", WR_ANY_TEXEL_OFFSET},
    {WR_CLAUSE_CHANGES_LAYOUT, "", "--skip-block-layout"},
};

wr_verdict *wr_ask_validator(wr_trace *trace, const wr_artifact *artifact, const char *file) {
  wr_arena *arena = trace->arena;
  wr_tool_request request = wr_case_tool_request(artifact, &wr_validator);
  wr_tool_result result = wr_trace_call(trace, request, file, NULL, true);
  if (result.status != WR_ENDING(DECLINED)) return wr_trace_death(trace, &request, &result);
  wr_verdict *verdict =
      wr_verdict_finding(arena, WR_KIND(INVALID_OUTPUT), wr_verdict_generalize(arena, result.log),
                         wr_string_first_line(arena, result.log));
  verdict->log = (char *)result.log;
  return verdict;
}

// The new call takes the last one's place in the trace.
static wr_verdict *ask_again(wr_trace *trace, const wr_artifact *artifact, const char *file) {
  trace->runs.count--;
  return wr_ask_validator(trace, artifact, file);
}

static bool is_allowed(size_t row, wr_validation validation) {
  const wr_artifact *input = validation.previous;
  // A user's own module asks for a feature by using it.
  unsigned clauses = input ? validation.clauses : WR_CLAUSE_USES_OPTIONAL_FEATURES;
  // Before legalisation the validator takes any offset, so the input may have had this one.
  return clauses & ALLOWANCES[row].clause ||
         (input && !strcmp(ALLOWANCES[row].option, WR_ANY_TEXEL_OFFSET) &&
          wr_strings_contain(wr_case_options(input), WR_BEFORE_LEGALIZATION));
}

// The validator names only the first thing that is missing, so each answer starts the search again.
static wr_verdict *allow_features(wr_trace *trace, wr_artifact *artifact, wr_validation validation,
                                  wr_verdict *verdict) {
  for (size_t i = 0; i < WR_COUNT_OF(ALLOWANCES) && wr_is_complaint(verdict);) {
    const char *sign = ALLOWANCES[i].sign, *option = ALLOWANCES[i].option;
    if (!is_allowed(i++, validation) || !strstr(verdict->log, sign) ||
        wr_strings_contain(wr_case_options(artifact), option))
      continue;
    wr_case_add_option(trace->arena, artifact, option);
    wr_verdict *again = ask_again(trace, artifact, validation.file);
    // Of two complaints about one thing, the first is in the terms that the user asked for.
    if (!wr_is_complaint(again) || !*sign || !strstr(again->log, sign)) verdict = again;
    i = 0;
  }
  return verdict;
}

static wr_verdict *try_allowances(wr_trace *trace, wr_artifact *artifact, wr_validation validation,
                                  wr_verdict *verdict) {
  wr_words words = wr_case_words(artifact);
  if (wr_is_complaint(verdict) && validation.clauses & WR_CLAUSE_TRANSLATES && words.count > 1 &&
      strstr(verdict->log, "Invalid SPIR-V binary version")) {
    const wr_artifact *input = validation.previous;
    bool is_for_vulkan =
        input->language != WR_LANGUAGE(SPIRV) || wr_string_starts_with(input->target_env, "vulkan");
    artifact->target_env = (char *)wr_target_env_for_version(words.items[1], is_for_vulkan);
    verdict = ask_again(trace, artifact, validation.file);
  }
  verdict = allow_features(trace, artifact, validation, verdict);
  if (!wr_is_complaint(verdict) || !validation.may_be_illegal) return verdict;
  wr_case_add_option(trace->arena, artifact, WR_BEFORE_LEGALIZATION);
  return allow_features(trace, artifact, validation, ask_again(trace, artifact, validation.file));
}

// A module's attachments are the other modules to link.
static wr_verdict *validate_attachments(wr_trace *trace, const wr_artifact *artifact) {
  wr_tool_request request = wr_case_tool_request(artifact, &wr_validator);
  wr_tool_files files = wr_request_files(trace->arena, &request);
  for (size_t i = 1; i < files.count; i++) {
    wr_artifact part = *artifact;
    wr_case_set_shader(&part, files.items[i].data);
    wr_verdict *verdict = wr_ask_validator(trace, &part, files.items[i].name);
    if (wr_is_complaint(verdict))
      verdict->reason = wr_arena_format(trace->arena, "in module %zu: %s", i + 1, verdict->reason);
    if (verdict) return verdict;
  }
  return NULL;
}

// Source does not say whether its compiler makes a shader or a kernel of it.
static void move_kernel_off_vulkan(wr_arena *arena, wr_artifact *artifact) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(artifact), NULL);
  const wr_instruction *model = module ? wr_module_find(module, SpvOpMemoryModel) : NULL;
  if (wr_instruction_operand(model, 1) == SpvMemoryModelOpenCL &&
      !wr_string_starts_with(artifact->target_env, "opencl"))
    artifact->target_env = (char *)wr_target_env_for_version(module->version, false);
}

static wr_verdict *validate(wr_trace *trace, wr_artifact *artifact, wr_validation validation) {
  if (validation.previous && validation.previous->language == WR_LANGUAGE(OPENCL_C))
    move_kernel_off_vulkan(trace->arena, artifact);
  wr_verdict *verdict = try_allowances(trace, artifact, validation,
                                       wr_ask_validator(trace, artifact, validation.file));
  wr_verdict *excuse = wr_is_complaint(verdict) && validation.previous
                           ? wr_spirv_excuse_old_breach(trace->arena, validation.previous, verdict)
                           : NULL;
  if (excuse) return excuse;
  return !verdict && artifact->n_attachments ? validate_attachments(trace, artifact) : verdict;
}

const wr_language_rules wr_spirv_rules = {validate, wr_spirv_check_rules, .name = "SPIR-V"};
