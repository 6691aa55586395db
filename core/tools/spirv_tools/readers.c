// The assembler, disassembler and parser as tools.
#include "core/tools/options.h"
#include "core/tools/spirv_tools/shim.h"
#include "core/tools/stock.h"
#include "core/tools/toolchain.h"

static wr_strings print_command(wr_arena *arena, const wr_tool_request *request, const char *input,
                                const char *output) {
  wr_strings words = wr_options_command(arena, request, NULL);
  wr_command_add(arena, &words, WR_STRINGS(input, "-o", output ? output : "/dev/null"));
  return words;
}

static wr_strings assemble_command(wr_arena *arena, const wr_tool_request *request,
                                   const char *input, const char *output) {
  wr_strings words = wr_options_command(arena, request, request->target_env);
  wr_command_add(arena, &words, output ? WR_STRINGS(input, "-o", output) : WR_STRINGS(input));
  return words;
}

#define SHIM(function) .call = (function), .namespaces = WR_SPIRV_TOOLS_NAMESPACES

const wr_tool wr_assembler = {"spirv-as",
                              .takes = WR_LANGUAGE(SPIRV_ASSEMBLY),
                              .output_file = "shader.spv",
                              .option_group = WR_OPTIONS_ASSEMBLER,
                              SHIM(wr_shim_assemble),
                              .command = assemble_command};
const wr_tool wr_disassembler = {"spirv-dis",
                                 .gives = WR_LANGUAGE(SPIRV_ASSEMBLY),
                                 .output_file = "text.spvasm",
                                 .option_group = WR_OPTIONS_DISASSEMBLER,
                                 SHIM(wr_shim_disassemble),
                                 .command = print_command};
const wr_tool wr_parser = {"spirv-dis", SHIM(wr_shim_parse), .command = print_command};
