// Reads NonSemantic.ClspvReflection.
#include <ctype.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/interpreter/clspv.h"
#include "core/interpreter/program.h"
#include "core/spirv/types.h"

#define SET_NAME "NonSemantic.ClspvReflection."

// It only tells a runtime how much local memory is in use. Older grammars lack its name.
enum { WORKGROUP_VARIABLE_SIZE = 42 };
enum { FIRST_OPERAND = 2, LARGEST_BLOCK = 1 << 20 };

// The operands, a letter each: kernel, ordinal, descriptor set, binding, position, size, data, and
// x, y and z for other numbers. What has no binding is in the push constants.
static const struct form {
  const char *name;
  wr_clspv_role role;
  const char *operands;
} FORMS[] = {
    {"ArgumentStorageBuffer", WR_CLSPV_BUFFER, "kodb"},
    {"ArgumentUniform", WR_CLSPV_BUFFER, "kodb"},
    {"ArgumentPodStorageBuffer", WR_CLSPV_VALUE, "kodbps"},
    {"ArgumentPodUniform", WR_CLSPV_VALUE, "kodbps"},
    {"ArgumentPodPushConstant", WR_CLSPV_VALUE, "kops"},
    {"ArgumentPointerUniform", WR_CLSPV_VALUE, "kodbps"},
    {"ArgumentPointerPushConstant", WR_CLSPV_VALUE, "kops"},
    {"ArgumentSampledImage", WR_CLSPV_IMAGE, "kodb"},
    {"ArgumentStorageImage", WR_CLSPV_IMAGE, "kodb"},
    {"ArgumentSampler", WR_CLSPV_IMAGE, "kodb"},
    {"ArgumentStorageTexelBuffer", WR_CLSPV_IMAGE, "kodb"},
    {"ArgumentUniformTexelBuffer", WR_CLSPV_IMAGE, "kodb"},
    {"ArgumentWorkgroup", WR_CLSPV_LOCAL, "koxs"},
    {"SpecConstantWorkgroupSize", WR_CLSPV_WORKGROUP_SIZE_IDS, "xyz"},
    {"PropertyRequiredWorkgroupSize", WR_CLSPV_REQUIRED_SIZE, "kxyz"},
    {"SpecConstantGlobalOffset", WR_CLSPV_OFFSET_IDS, "xyz"},
    {"SpecConstantWorkDim", WR_CLSPV_DIMENSIONS_ID, "x"},
    {"SpecConstantSubgroupMaxSize", WR_CLSPV_SUBGROUP_SIZE_ID, "x"},
    {"PushConstantGlobalOffset", WR_CLSPV_OFFSET, "ps"},
    {"PushConstantRegionOffset", WR_CLSPV_OFFSET, "ps"},
    {"PushConstantRegionGroupOffset", WR_CLSPV_OFFSET, "ps"},
    {"PushConstantEnqueuedLocalSize", WR_CLSPV_LOCAL_SIZE, "ps"},
    {"PushConstantGlobalSize", WR_CLSPV_GLOBAL_SIZE, "ps"},
    {"PushConstantNumWorkgroups", WR_CLSPV_GROUP_COUNT, "ps"},
    {"ConstantDataStorageBuffer", WR_CLSPV_DATA, "dba"},
    {"ConstantDataUniform", WR_CLSPV_DATA, "dba"},
    {"ProgramScopeVariablesStorageBuffer", WR_CLSPV_DATA, "dba"},
    {"ConstantDataPointerPushConstant", WR_CLSPV_DATA_POINTER, "psa"},
    {"ProgramScopeVariablePointerPushConstant", WR_CLSPV_DATA_POINTER, "psa"},
    {"LiteralSampler", WR_CLSPV_SAMPLER, "dbx"},
};

typedef struct {
  wr_arena *arena;
  const wr_module *module;
  uint32_t kernel; // The id of its Kernel instruction.
} reader;

static bool is_reflection(const wr_module *module, const wr_instruction *instruction) {
  const wr_instruction *set = wr_module_definition(module, wr_instruction_operand(instruction, 0));
  return instruction->opcode == SpvOpExtInst && set && set->opcode == SpvOpExtInstImport &&
         wr_string_starts_with(wr_instruction_string(set, 0), SET_NAME);
}

bool wr_clspv_has_reflection(const wr_module *module) {
  WR_FOREACH_INSTRUCTION(instruction, module) {
    if (instruction->opcode == SpvOpMemoryModel) break;
    if (instruction->opcode == SpvOpExtInstImport &&
        wr_string_starts_with(wr_instruction_string(instruction, 0), SET_NAME))
      return true;
  }
  return false;
}

static const char *name_of(const wr_module *module, const wr_instruction *instruction) {
  const wr_opcode_info *info = wr_instruction_extended_info(module, instruction, NULL);
  return info ? info->name : "an instruction of a later revision";
}

static bool read_hex(const reader *state, uint32_t id, wr_bytes *data) {
  const wr_instruction *string = wr_module_definition(state->module, id);
  if (!string || string->opcode != SpvOpString) return false;
  const char *digits = wr_instruction_string(string, 0);
  size_t length = strlen(digits);
  uint8_t *bytes = WR_NEW_ARRAY(state->arena, uint8_t, length / 2 + 1);
  for (size_t i = 0; i < length; i += 2) {
    char pair[3] = {digits[i], digits[i + 1]};
    if (!isxdigit((unsigned char)pair[0]) || !isxdigit((unsigned char)pair[1])) return false;
    bytes[i / 2] = (uint8_t)strtoul(pair, NULL, 16);
  }
  *data = (wr_bytes){bytes, length / 2};
  return true;
}

static bool read_operand(const reader *state, char letter, uint32_t id, wr_clspv_item *item) {
  static const char letters[] = "odbpsxyz";
  uint32_t *places[] = {&item->ordinal, &item->set,        &item->binding,    &item->offset,
                        &item->size,    &item->numbers[0], &item->numbers[1], &item->numbers[2]};
  if (letter == 'k') return true;
  if (letter == 'a') return read_hex(state, id, &item->data);
  uint64_t bits = 0;
  if (!wr_constant_bits(state->module, id, &bits)) return false;
  *places[strchr(letters, letter) - letters] = (uint32_t)bits;
  return (letter != 'p' && letter != 's') || bits <= LARGEST_BLOCK;
}

static bool read_item(const reader *state, const struct form *form,
                      const wr_instruction *instruction, wr_clspv_kernel *kernel) {
  bool is_image = form->role == WR_CLSPV_IMAGE || form->role == WR_CLSPV_SAMPLER;
  wr_clspv_item item = {form->role, .kind = is_image ? WR_RESOURCE(IMAGE)
                                            : strchr(form->operands, 'b')
                                                ? WR_RESOURCE(BUFFER)
                                                : WR_RESOURCE(PUSH_CONSTANTS)};
  for (size_t i = 0; form->operands[i]; i++) {
    if (!read_operand(state, form->operands[i],
                      wr_instruction_operand(instruction, FIRST_OPERAND + i), &item))
      return false;
  }
  if (item.role == WR_CLSPV_LOCAL && !item.size) return false;
  WR_PUSH(state->arena, &kernel->items, item);
  return true;
}

static bool is_about_another_kernel(const reader *state, const wr_instruction *instruction) {
  const wr_instruction *subject =
      wr_module_definition(state->module, wr_instruction_operand(instruction, FIRST_OPERAND));
  return subject && subject->opcode == SpvOpExtInst && subject->result != state->kernel;
}

static void read_instruction(const reader *state, const wr_instruction *instruction,
                             wr_clspv_kernel *kernel) {
  const char *name = name_of(state->module, instruction);
  if (wr_strings_contain(WR_STRINGS("Kernel", "ArgumentInfo"), name) ||
      wr_instruction_operand(instruction, 1) == WORKGROUP_VARIABLE_SIZE ||
      is_about_another_kernel(state, instruction))
    return;
  for (size_t i = 0; i < WR_COUNT_OF(FORMS); i++) {
    if (strcmp(FORMS[i].name, name)) continue;
    if (!read_item(state, &FORMS[i], instruction, kernel))
      kernel->unsupported =
          wr_arena_format(state->arena, "clspv's %s has an operand that is out of range", name);
    return;
  }
  kernel->unsupported = wr_arena_format(state->arena, "clspv's reflection has %s", name);
}

wr_clspv_kernel *wr_clspv_read(wr_arena *arena, wr_program *program) {
  reader state = {arena, program->module};
  if (!program->entry || !wr_clspv_has_reflection(state.module)) return NULL;
  WR_FOREACH_INSTRUCTION(instruction, state.module) {
    if (is_reflection(state.module, instruction) &&
        !strcmp(name_of(state.module, instruction), "Kernel") &&
        wr_instruction_operand(instruction, FIRST_OPERAND) ==
            wr_instruction_operand(program->entry, 1))
      state.kernel = instruction->result;
  }
  if (!state.kernel) return NULL;
  wr_clspv_kernel *kernel = WR_NEW(arena, wr_clspv_kernel);
  kernel->program = program;
  WR_FOREACH_INSTRUCTION(instruction, state.module) {
    if (is_reflection(state.module, instruction)) read_instruction(&state, instruction, kernel);
  }
  return kernel;
}
