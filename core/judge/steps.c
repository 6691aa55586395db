#include "core/judge/steps.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/hlsl/profile.h"
#include "core/spirv/module.h"
#include "core/tools/described/compiler.h"
#include "core/tools/options.h"
#include "core/tools/passes/passes.h"

#define LEGALIZE "--legalize-hlsl"

// The tasks other than OPTIMIZE. The text of an invalid module need not assemble, so a round trip
// ends where the validator declines.
#define SURVIVES(tool) \
  { &(tool), .reference = WR_NO_ARTIFACT, .under_test = true, .may_refuse = true }
static const struct {
  wr_step steps[3];
  bool validates;
} TASKS[] = {
    [WR_TASK(VALIDATE)] = {{SURVIVES(wr_validator)}},
    [WR_TASK(PARSE)] = {{SURVIVES(wr_parser)}},
    [WR_TASK(ASSEMBLE)] = {{SURVIVES(wr_assembler)}},
    [WR_TASK(PARSE_FLAGS)] = {{SURVIVES(wr_pass_lister)}},
    [WR_TASK(LINK)] = {{SURVIVES(wr_linker)}, .validates = true},
    [WR_TASK(DISASSEMBLE)] = {{SURVIVES(wr_disassembler),
                               SURVIVES(wr_validator),
                               {&wr_assembler, .contract = {WR_CLAUSE_KEEPS_INSTRUCTIONS},
                                .input = 1, .author = "spirv-dis", .under_test = true}}},
};

static void add_task(wr_arena *arena, const wr_case *test_case, wr_steps *steps) {
  const wr_step *row = TASKS[test_case->task].steps;
  for (size_t i = 0; i < WR_COUNT_OF(TASKS->steps) && row[i].tool; i++)
    WR_PUSH(arena, &steps->list, row[i]);
  if (test_case->task == WR_TASK(PARSE_FLAGS))
    steps->list.items->passes = wr_case_passes(test_case);
  steps->validates = TASKS[test_case->task].validates;
}

// Settings come first, because they act from anywhere in the list. Returns how many there are.
static size_t order_flags(wr_arena *arena, const wr_judge *judge, const wr_tool *optimizer,
                          wr_strings given, wr_grain grain, wr_strings *flags,
                          size_t *legal_after) {
  WR_FOREACH(flag, &given) {
    if (wr_pass_has(*flag, WR_PASS_SETTING)) WR_PUSH(arena, flags, *flag);
  }
  size_t setting_count = flags->count;
  WR_FOREACH(flag, &given) {
    if (wr_pass_has(*flag, WR_PASS_SETTING)) continue;
    wr_strings passes = grain == WR_BY_PASS && wr_pass_has(*flag, WR_PASS_RECIPE)
                            ? optimizer->split(arena, &judge->toolchain, *flag)
                            : WR_STRINGS(*flag);
    WR_APPEND(arena, flags, passes.items, passes.count);
    if (!*legal_after && wr_pass_has(*flag, WR_PASS_LEGALIZES)) *legal_after = flags->count;
  }
  return setting_count;
}

// Each step runs the list from its start, because passes share cached analyses. A pass with a
// contract of its own is a step of its own, and is compared with the module just before it.
static void add_passes(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                       wr_strings given, wr_grain grain, wr_steps *steps) {
  const wr_tool *optimizer = judge->optimizer ? judge->optimizer : &wr_optimizer;
  wr_strings flags = {0};
  size_t legal_after = 0;
  size_t checked = order_flags(arena, judge, optimizer, given, grain, &flags, &legal_after);
  int input = (int)steps->list.count, reference = input;
  steps->legalizes = legal_after;
  for (size_t count = checked + 1; count <= flags.count; count++) {
    const char **flag = &flags.items[count - 1];
    bool ends_contract =
        count == flags.count || wr_pass_clauses(flag[0]) || wr_pass_clauses(flag[1]);
    if (!ends_contract && grain == WR_BY_CONTRACT) continue;
    WR_PUSH(arena, &steps->list,
            {optimizer,
             {flags.items, count},
             wr_passes_contract((wr_strings){flag, 1}),
             input,
             reference,
             .under_test = true,
             .holds_several = grain == WR_BY_CONTRACT &&
                              (count > checked + 1 || wr_pass_has(*flag, WR_PASS_RECIPE)),
             .repeats_last = (int)steps->list.count > input,
             .legalizes = checked < legal_after && legal_after <= count,
             .runs_twice = test_case->run_twice,
             .is_observed = judge->observer.optimized && grain == WR_BY_CONTRACT,
             .sole_flag = count == checked + 1 ? *flag : NULL});
    checked = count;
    if (ends_contract) reference = (int)steps->list.count;
  }
}

// The same source means something else in an older version.
static bool check_version(const char *name, const char *profile, const wr_case *test_case,
                          wr_error *error) {
  unsigned version = wr_hlsl_stated_version(wr_case_options(test_case));
  return version <= wr_hlsl_version_of(profile) ||
         WR_FAIL(error, "%s does not take HLSL %u", name, version);
}

// A compiler may do anything with a module of a sort that it was not made for.
static bool check_takes(wr_arena *arena, const wr_compiler *compiler, const wr_case *test_case,
                        wr_error *error) {
  if (test_case->language != compiler->language)
    return WR_FAIL(error, "%s takes only %s", compiler->name,
                   wr_message_enum_name(arena, &wringer__language__descriptor, compiler->language));
  if (!check_version(compiler->name, compiler->hlsl_profile, test_case, error)) return false;
  if (compiler->takes != WR_TAKES_KERNEL && compiler->takes != WR_TAKES_COMPUTE) return true;
  const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  const wr_instruction *entry =
      module ? wr_module_entry_point(module, test_case->entry_point) : NULL;
  uint32_t model = entry ? wr_instruction_operand(entry, 0) : SpvExecutionModelMax;
  if (compiler->takes == WR_TAKES_KERNEL)
    return model == SpvExecutionModelKernel ||
           WR_FAIL(error, "%s takes only Kernel modules", compiler->name);
  if (compiler->device)
    return wr_string_starts_with(test_case->target_env, "vulkan") ||
           WR_FAIL(error, "%s takes only shaders for Vulkan", compiler->name);
  return (model == SpvExecutionModelGLCompute &&
          wr_string_starts_with(test_case->target_env, "vulkan")) ||
         WR_FAIL(error, "%s takes only compute shaders for Vulkan", compiler->name);
}

// All of a compiler's steps are given the case's shader, and only the last is compared.
static bool add_compiler(wr_arena *arena, const wr_case *test_case, wr_steps *steps,
                         wr_error *error) {
  const wr_compiler *compiler = wr_compiler_find(arena, test_case->compiler, error);
  if (!compiler || !wr_compiler_check(compiler, error) ||
      !check_takes(arena, compiler, test_case, error))
    return false;
  int reference = 0;
  WR_FOREACH(each, &compiler->steps) {
    WR_PUSH(arena, &steps->list,
            {each->tool, .contract = {each->tool->clauses}, .reference = WR_NO_ARTIFACT,
             .compiler = compiler, .under_test = each->under_test});
    if (each->gives_reference) reference = (int)steps->list.count;
  }
  bool gives_module = wr_compiler_gives_module(compiler);
  if (gives_module) steps->list.items[steps->list.count - 1].reference = reference;
  return gives_module || !test_case->n_passes ||
         WR_FAIL(error, "%s gives no module for the passes to work on", compiler->name);
}

// What a front end makes of HLSL is legal only after this recipe.
static wr_strings passes_after(wr_arena *arena, const wr_case *test_case, const wr_steps *steps) {
  wr_strings own = wr_case_passes(test_case), passes = {0};
  if (test_case->language == WR_LANGUAGE(HLSL) &&
      !steps->list.items[steps->list.count - 1].reference &&
      !(own.count && wr_pass_has(own.items[0], WR_PASS_LEGALIZES)))
    WR_PUSH(arena, &passes, LEGALIZE);
  WR_APPEND(arena, &passes, own.items, own.count);
  return passes;
}

static bool add_translation(wr_arena *arena, const wr_judge *judge, const wr_case *test_case,
                            wr_grain grain, wr_steps *steps, wr_error *error) {
  steps->validates = steps->keeps_meaning = true;
  if (test_case->given_output.len) {
    wr_contract contract = wr_passes_contract(wr_case_passes(test_case));
    steps->legalizes = wr_passes_have(contract.passes, WR_PASS_LEGALIZES);
    WR_PUSH(
        arena, &steps->list,
        {&wr_given_tool, .contract = contract, .under_test = true, .legalizes = steps->legalizes});
    return true;
  }
  if (*test_case->compiler) {
    if (!add_compiler(arena, test_case, steps, error)) return false;
  } else if (test_case->language != WR_LANGUAGE(SPIRV)) {
    if (!check_version(wr_glslang.name, NULL, test_case, error)) return false;
    WR_PUSH(arena, &steps->list,
            {&wr_glslang, .contract = {wr_glslang.clauses}, .under_test = true});
  }
  int last = (int)steps->list.count;
  add_passes(arena, judge, test_case, passes_after(arena, test_case, steps), grain, steps);
  // Without passes, the verdict says whether the module could be compared with anything.
  if (!*test_case->compiler && (int)steps->list.count == last)
    WR_PUSH(arena, &steps->list,
            {&wr_given_tool, .input = last, .reference = last, .under_test = true});
  return true;
}

bool wr_case_steps(wr_arena *arena, const wr_judge *judge, const wr_case *test_case, wr_grain grain,
                   wr_steps *steps, wr_error *error) {
  *steps = (wr_steps){0};
  if (!wr_target_env_is_known(test_case->target_env))
    return WR_FAIL(error, "unknown target environment '%s'", test_case->target_env);
  for (size_t i = 0; i < test_case->n_options; i++) {
    if (!wr_tool_option_find(test_case->options[i]))
      return WR_FAIL(error, "unknown option '%s'", test_case->options[i]);
  }
  if (test_case->task == WR_TASK(OPTIMIZE))
    return add_translation(arena, judge, test_case, grain, steps, error);
  add_task(arena, test_case, steps);
  return true;
}
