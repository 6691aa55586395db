// spirv-val as a tool. Older releases lack the options for some of Vulkan's optional features, so
// for all releases alike, what such an option allows is hidden from the rules for Vulkan.
#include "core/base/text.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"
#include "core/tools/options.h"
#include "core/tools/spirv_tools/features.h"
#include "core/tools/spirv_tools/shim.h"
#include "core/tools/stock.h"
#include "core/tools/toolchain.h"

static void hide_bit_operation(wr_module *module, wr_instruction *instruction) {
  if (instruction->opcode >= SpvOpBitFieldInsert && instruction->opcode <= SpvOpBitCount &&
      wr_type_width(module, wr_type_of(module, wr_instruction_operand(instruction, 0))) != 32)
    wr_instruction_rewrite(module, instruction, SpvOpUndef, WR_NO_WORDS);
}

static void hide_offset(wr_module *module, wr_instruction *instruction) {
  WR_FOREACH_OPERAND(operand, module, instruction) {
    if (!operand->kind || strcmp(operand->kind->name, "ImageOperands")) continue;
    uint32_t mask = *operand->words;
    size_t offset = operand->index + 1 +
                    (size_t)__builtin_popcount(mask & (SpvImageOperandsOffsetMask - 1)) +
                    !!(mask & SpvImageOperandsGradMask);
    if (!(mask & SpvImageOperandsOffsetMask) || offset >= instruction->operand_count) return;
    *operand->words &= ~(uint32_t)SpvImageOperandsOffsetMask;
    wr_instruction_splice(module, instruction, offset, 1, WR_NO_WORDS);
    return;
  }
}

static const struct {
  const char *option;
  void (*hide)(wr_module *module, wr_instruction *instruction);
} FEATURES[] = {{WR_ANY_BIT_WIDTH, hide_bit_operation}, {WR_ANY_TEXEL_OFFSET, hide_offset}};

static wr_strings without_features(wr_arena *arena, wr_strings options) {
  wr_strings others = {0};
  WR_FOREACH(option, &options) {
    size_t row = 0;
    while (row < WR_COUNT_OF(FEATURES) && strcmp(*option, FEATURES[row].option)) row++;
    if (row == WR_COUNT_OF(FEATURES)) WR_PUSH(arena, &others, *option);
  }
  return others;
}

// A NULL toolchain is the linked library.
static wr_tool_result ask(wr_arena *arena, const wr_toolchain *toolchain,
                          const wr_tool_request *request) {
  return toolchain ? wr_stock_run(arena, toolchain, request) : wr_shim_validate(arena, request);
}

static wr_tool_result run(wr_arena *arena, const wr_toolchain *toolchain,
                          const wr_tool_request *request) {
  wr_tool_request plain = *request;
  plain.options = without_features(arena, request->options);
  wr_module *module = plain.options.count < request->options.count &&
                              wr_string_starts_with(request->target_env, "vulkan")
                          ? wr_module_parse(arena, request->module, NULL)
                          : NULL;
  if (!module) return ask(arena, toolchain, &plain);
  // What will be hidden must still follow SPIR-V's own rules.
  wr_tool_request universal = plain;
  universal.target_env = wr_target_env_for_version(module->version, false);
  universal.options = without_features(arena, request->options);
  WR_PUSH(arena, &universal.options, "--skip-block-layout");
  wr_tool_result result = ask(arena, toolchain, &universal);
  if (result.status != WR_ENDING(SUCCEEDED)) return result;
  for (size_t i = 0; i < WR_COUNT_OF(FEATURES); i++) {
    if (!wr_strings_contain(request->options, FEATURES[i].option)) continue;
    WR_FOREACH_INSTRUCTION(each, module) FEATURES[i].hide(module, each);
  }
  plain.module = wr_module_write(arena, module);
  return ask(arena, toolchain, &plain);
}

static wr_tool_result call(wr_arena *arena, const wr_tool_request *request) {
  return run(arena, NULL, request);
}

static wr_strings command(wr_arena *arena, const wr_tool_request *request, const char *input,
                          const char *output) {
  (void)output;
  wr_strings words = wr_options_command(arena, request, request->target_env);
  WR_PUSH(arena, &words, input);
  return words;
}

const wr_tool wr_validator = {"spirv-val",        .option_group = WR_OPTIONS_VALIDATOR,
                              .call = call,       .namespaces = WR_SPIRV_TOOLS_NAMESPACES,
                              .command = command, .run = run};
