// spirv-link as a tool. Valid modules may be at odds in ways that a linker need not see, such as a
// stage and an imported function's opcodes, so only some faults of its output are surely its own.
#include "core/base/map.h"
#include "core/spirv/operands.h"
#include "core/tools/options.h"
#include "core/tools/spirv_tools/shim.h"
#include "core/tools/stock.h"
#include "core/tools/toolchain.h"

// Linking renames ids and merges like with like, so it makes no new pairs of user and definition.
static uint64_t use_key(const wr_module *module, const wr_instruction *user, uint32_t id) {
  return (uint64_t)user->opcode << 32 | wr_module_opcode_of(module, id);
}

static void note_uses(wr_arena *arena, wr_map *uses, const wr_module *module) {
  WR_FOREACH_INSTRUCTION(each, module) {
    WR_FOREACH_ID_OPERAND(operand, module, each)
      wr_map_insert(arena, uses, use_key(module, each, *operand->words));
  }
}

static const char *find_id_fault(const wr_module *module, const wr_map *known_uses,
                                 const wr_instruction *instruction) {
  if (instruction->result && wr_module_definition(module, instruction->result) != instruction)
    return "defines an id again";
  if (instruction->type && !wr_module_definition(module, instruction->type))
    return "uses an undefined id";
  // A group's decorations may be written out for its members.
  bool may_be_new = wr_opcode_class_of(instruction->opcode) == WR_CLASS_ANNOTATION;
  WR_FOREACH_ID_OPERAND(operand, module, instruction) {
    if (!wr_module_definition(module, *operand->words)) return "uses an undefined id";
    if (!may_be_new && !wr_map_find(known_uses, use_key(module, instruction, *operand->words)))
      return "refers to another kind of instruction than before";
  }
  return NULL;
}

static bool declares_after_defining(const wr_module *module) {
  bool defined_any = false, has_body = false;
  WR_FOREACH_INSTRUCTION(each, module) {
    if (each->opcode == SpvOpFunction) has_body = false;
    if (each->opcode == SpvOpLabel) has_body = defined_any = true;
    if (each->opcode == SpvOpFunctionEnd && defined_any && !has_body) return true;
  }
  return false;
}

static const char *find_own_fault(wr_arena *arena, wr_tool_files parts, wr_words linked) {
  wr_map known_uses = {0};
  WR_FOREACH(file, &parts) {
    const wr_module *part = wr_module_parse(arena, wr_words_from_bytes(arena, file->data), NULL);
    if (!part) return NULL;
    note_uses(arena, &known_uses, part);
  }
  if (linked.count >= WR_HEADER_WORDS && linked.items[3] > WR_ID_LIMIT) return NULL;
  const wr_module *module = wr_module_parse(arena, linked, NULL);
  if (!module) return "an instruction is malformed";
  WR_FOREACH_INSTRUCTION(each, module) {
    const char *fault = find_id_fault(module, &known_uses, each);
    if (fault) return wr_arena_format(arena, "%s %s", wr_opcode_name(each->opcode), fault);
  }
  return declares_after_defining(module) ? "a function is declared after a definition" : NULL;
}

static wr_verdict *review(wr_arena *arena, const wr_tool_request *request, wr_words output,
                          wr_verdict *invalid) {
  const char *fault = find_own_fault(arena, wr_request_files(arena, request), output);
  wr_verdict *verdict =
      fault ? wr_verdict_finding(arena, WR_KIND(INVALID_OUTPUT), fault,
                                 wr_arena_format(arena, "in the linked module, %s", fault))
            : wr_verdict_inconclusive(arena, WR_DOUBT(MISUSED),
                                      "the linked module is invalid, which its parts may cause: %s",
                                      invalid->symptom->complaint);
  verdict->log = invalid->log;
  return verdict;
}

static wr_strings command(wr_arena *arena, const wr_tool_request *request, const char *input,
                          const char *output) {
  wr_strings words = wr_options_command(arena, request, request->target_env);
  wr_tool_files parts = wr_request_files(arena, request);
  parts.items[0].name = input;
  WR_FOREACH(part, &parts) WR_PUSH(arena, &words, part->name);
  wr_command_add(arena, &words, WR_STRINGS("-o", output));
  return words;
}

const wr_tool wr_linker = {"spirv-link",
                           .output_file = "output.spv",
                           .option_group = WR_OPTIONS_LINKER,
                           .call = wr_shim_link,
                           .namespaces = WR_SPIRV_TOOLS_NAMESPACES,
                           .command = command,
                           .review = review};
