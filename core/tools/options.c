#include "core/tools/options.h"

#include "core/base/text.h"
#include "core/tools/stock.h"

enum {
  AS = WR_OPTIONS_ASSEMBLER,
  DIS = WR_OPTIONS_DISASSEMBLER,
  VAL = WR_OPTIONS_VALIDATOR,
  OPT = WR_OPTIONS_OPTIMIZER,
  LINK = WR_OPTIONS_LINKER,
  GLSLANG = WR_OPTIONS_GLSLANG,
};

const wr_tool_option wr_tool_options[] = {
    {"--before-hlsl-legalization", VAL | OPT, "allow what HLSL legalisation repairs"},
    {"--relax-logical-pointer", VAL | OPT, "allow pointers in variables and as return values"},
    {"--relax-struct-store", VAL | OPT, "allow stores between structs of one layout"},
    {"--relax-block-layout", VAL | OPT, "use VK_KHR_relaxed_block_layout"},
    {"--scalar-block-layout", VAL | OPT, "use VK_EXT_scalar_block_layout"},
    {"--workgroup-scalar-block-layout", VAL | OPT, "the same for Workgroup blocks"},
    {"--skip-block-layout", VAL | OPT, "do not check block layouts"},
    {"--uniform-buffer-standard-layout", VAL, "use VK_KHR_uniform_buffer_standard_layout"},
    {"--allow-localsizeid", VAL, "allow LocalSizeId in any environment"},
    {"--allow-offset-texture-operand", VAL, "allow any texel offset (maintenance8)"},
    {"--allow-vulkan-32-bit-bitwise", VAL, "allow bit operations of any width (maintenance9)"},
    {"--preserve-bindings", OPT, "keep unused bindings"},
    {"--preserve-spec-constants", OPT, "keep unused specialisation constants"},
    {"--max-id-bound=", VAL | OPT, "the largest id bound"},
    {"--preserve-numeric-ids", AS, "assemble %12 as id 12"},
    {"--raw-id", DIS, "disassemble ids as numbers"},
    {"--no-indent", DIS, "disassemble without indentation"},
    {"--no-header", DIS, "disassemble without the header comment"},
    {"--offsets", DIS, "disassemble with byte offsets"},
    {"--comment", DIS, "disassemble with comments"},
    {"--nested-indent", DIS, "indent blocks by nesting"},
    {"--reorder-blocks", DIS, "disassemble blocks in structured order"},
    {"--create-library", LINK, "link into a library"},
    {"--verify-ids", LINK, "check that linked ids are unique"},
    {"--allow-partial-linkage", LINK, "allow unresolved imports"},
    {"--hlsl-enable-16bit-types", GLSLANG, "compile half and min16 types as 16 bits"},
    {"--hlsl-version=", 0, "the year of the language in which HLSL source is written"},
    {"--auto-map-bindings", GLSLANG,
     "number the resources that have no binding, as GLSL always has"},
    {"--auto-map-locations", GLSLANG, "number the inputs and outputs that have no location"},
    {"-R", GLSLANG, "take GLSL that was written for OpenGL"},
    {"-g", GLSLANG, "keep the source's lines in the module"},
};
const size_t wr_tool_option_count = WR_COUNT_OF(wr_tool_options);

const wr_tool_option *wr_tool_option_find(const char *flag) {
  for (size_t i = 0; i < wr_tool_option_count; i++) {
    const char *known = wr_tool_options[i].flag;
    if (wr_string_ends_with(known, "=") ? wr_string_starts_with(flag, known) : !strcmp(flag, known))
      return &wr_tool_options[i];
  }
  return NULL;
}

wr_strings wr_tool_options_for(wr_arena *arena, unsigned group, wr_strings options) {
  wr_strings accepted = {0};
  WR_FOREACH(flag, &options) {
    const wr_tool_option *option = wr_tool_option_find(*flag);
    if (option && option->groups & group) WR_PUSH(arena, &accepted, *flag);
  }
  return accepted;
}

wr_strings wr_options_command(wr_arena *arena, const wr_tool_request *request,
                              const char *target_env) {
  wr_strings words = {0};
  WR_PUSH(arena, &words, request->tool->name);
  if (target_env) wr_command_add(arena, &words, WR_STRINGS("--target-env", target_env));
  wr_strings options = wr_tool_options_for(arena, request->tool->option_group, request->options);
  WR_FOREACH(option, &options) wr_command_add(arena, &words, wr_string_split(arena, *option, "="));
  return words;
}
