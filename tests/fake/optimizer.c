#include "tests/fake/optimizer.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "core/base/text.h"
#include "core/spirv/builder.h"
#include "core/tools/passes/passes.h"

// Their names are the frames that tell crashes apart.
__attribute__((noinline)) static void fake_crash(void) { raise(SIGSEGV); }
__attribute__((noinline)) static void fake_assert(void) { abort(); }

static void fake_run_away(wr_arena *arena, bool hogs) {
  enum { MEBIBYTE = 1 << 20 };
  for (volatile bool goes_on = true; goes_on;) {
    if (hogs) memset(wr_arena_allocate(arena, MEBIBYTE, 1), 1, MEBIBYTE);
  }
}

static void speculate(wr_module *module, wr_instruction *at) {
  wr_builder builder = wr_builder_create(module);
  builder.cursor = at;
  uint32_t one = wr_builder_declare(&builder, SpvOpConstant, at->type, WR_WORDS(1));
  uint32_t divisor = wr_builder_emit(&builder, SpvOpISub, at->type, WR_WORDS(at->operands[0], one));
  wr_builder_emit(&builder, SpvOpUDiv, at->type, WR_WORDS(one, divisor));
}

static void move_descriptors(wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpDecorate && each->operands[1] == SpvDecorationDescriptorSet)
      each->operands[2] = 3;
  }
}

static void fake_misbehave(wr_arena *arena, const char *behaviour, wr_module *module,
                           wr_instruction *at) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (!strcmp(behaviour, "crashes")) fake_crash();
  if (!strcmp(behaviour, "asserts")) fake_assert();
  if (!strcmp(behaviour, "hangs") || !strcmp(behaviour, "hogs"))
    fake_run_away(arena, behaviour[1] == 'o');
  if (!strcmp(behaviour, "breaks")) at->operands[0] = module->bound++;
  if (!strcmp(behaviour, "miscompiles")) at->opcode = SpvOpISub;
  if (!strcmp(behaviour, "repairs")) at->opcode = SpvOpIMul;
  if (!strcmp(behaviour, "speculates")) speculate(module, at);
  if (!strcmp(behaviour, "moves")) move_descriptors(module);
  if (!strcmp(behaviour, "wavers")) module->generator = (uint32_t)now.tv_nsec;
}

static wr_instruction *find_trigger(const wr_module *module, wr_strings bug, wr_strings earlier) {
  if (bug.count == 4 && !wr_strings_contain(earlier, bug.items[3])) return NULL;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (!strcmp(wr_opcode_name(each->opcode), bug.count == 3 ? bug.items[2] : "OpIMul"))
      return each;
  }
  return NULL;
}

static wr_tool_result fake_run_pass(wr_arena *arena, wr_strings bug, wr_words words,
                                    wr_strings earlier) {
  wr_module *module = wr_module_parse(arena, words, NULL);
  wr_instruction *trigger = module ? find_trigger(module, bug, earlier) : NULL;
  if (!trigger) return (wr_tool_result){.module = words};
  if (!strcmp(bug.items[1], "declines"))
    return (wr_tool_result){WR_ENDING(DECLINED), .log = "Run dead branch elimination before this"};
  fake_misbehave(arena, bug.items[1], module, trigger);
  return (wr_tool_result){.module = wr_module_write(arena, module)};
}

wr_tool_result wr_fake_optimize(wr_arena *arena, const char *bugs, const wr_tool_request *request) {
  wr_strings flags = {0}, recipe = wr_string_split(arena, WR_FAKE_RECIPE, " ");
  WR_FOREACH(flag, &request->passes) {
    WR_PUSH(arena, &flags, *flag);
    for (size_t i = 0; wr_pass_has(*flag, WR_PASS_RECIPE) && i < recipe.count; i++)
      WR_PUSH(arena, &flags, wr_arena_format(arena, "--%s", recipe.items[i]));
  }
  wr_strings lines = wr_string_split(arena, bugs, ";\n");
  wr_tool_result result = {.module = request->module};
  for (size_t i = 0; i < flags.count; i++) {
    WR_FOREACH(line, &lines) {
      wr_strings bug = wr_string_split(arena, *line, " ");
      if (bug.count < 2 || strcmp(bug.items[0], wr_pass_name(arena, flags.items[i]))) continue;
      result = fake_run_pass(arena, bug, result.module, (wr_strings){flags.items, i});
      if (result.status != WR_ENDING(SUCCEEDED)) return result;
    }
  }
  return result;
}
