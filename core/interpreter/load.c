// Decodes the parts of a module that come before its functions.
#include "core/base/text.h"
#include "core/interpreter/program.h"
#include "core/spirv/types.h"

void wr_program_refuse(wr_program *program, const char *format, ...) {
  if (program->unsupported) return;
  va_list arguments;
  va_start(arguments, format);
  program->unsupported = wr_arena_format_list(program->arena, format, arguments);
  va_end(arguments);
}

uint32_t wr_program_allocate(wr_program *program, uint32_t count) {
  if (program->register_count + count > WR_INTERPRETER_SCALAR_LIMIT) {
    wr_program_refuse(program, "its values and variables hold more than %d scalars",
                      WR_INTERPRETER_SCALAR_LIMIT);
    return 0;
  }
  program->register_count += count;
  return program->register_count - count;
}

uint32_t wr_program_allocate_global(wr_program *program, uint32_t count) {
  uint32_t slot = wr_program_allocate(program, count);
  if (program->unsupported) return 0;
  WR_RESERVE(program->arena, &program->globals, count + WR_REGISTER_MARGIN);
  memset(program->globals.items + slot, 0, count * sizeof(wr_scalar));
  program->globals.count = program->register_count;
  return slot;
}

uint64_t wr_program_constant(const wr_program *program, uint32_t id) {
  uint32_t slot = wr_program_id(program, id)->slot;
  return slot < program->globals.count ? program->globals.items[slot].bits : 0;
}

static wr_import import_named(const char *name) {
  static const struct {
    const char *prefix;
    wr_import import;
  } imports[] = {
      {"GLSL.std.450", WR_IMPORT_GLSL},
      {"OpenCL.std", WR_IMPORT_OPENCL},
      {"NonSemantic.", WR_IMPORT_NON_SEMANTIC},
      {"SPV_AMD_shader_trinary_minmax", WR_IMPORT_AMD_MIN_MAX},
      {"SPV_AMD_gcn_shader", WR_IMPORT_AMD_GCN},
      {"SPV_AMD_shader_ballot", WR_IMPORT_AMD_BALLOT},
      {"SPV_AMD_shader_explicit_vertex_parameter", WR_IMPORT_AMD_VERTEX},
  };
  for (size_t i = 0; i < WR_COUNT_OF(imports); i++)
    if (wr_string_starts_with(name, imports[i].prefix)) return imports[i].import;
  return wr_import_is_debug_info(name) ? WR_IMPORT_NON_SEMANTIC : WR_IMPORT_UNKNOWN;
}

static bool is_block_or_blocks(const wr_program *program, uint32_t type) {
  for (int depth = 0; depth < WR_INTERPRETER_NESTING_LIMIT &&
                      wr_module_opcode_of(program->module, type) == SpvOpTypeArray;
       depth++)
    type = wr_type_element(program->module, type, 0);
  return wr_program_decorates(program, type, SpvDecorationBlock);
}

// Either all Workgroup variables are blocks or none is. Without blocks, their strides mean nothing.
static bool has_workgroup_blocks(const wr_program *program) {
  const wr_module *module = program->module;
  if (!wr_module_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR) &&
      !wr_module_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR) &&
      !wr_module_has_capability(module, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR))
    return false;
  for (const wr_instruction *each = module->first; each && each->opcode != SpvOpFunction;
       each = each->next) {
    bool is_untyped = each->opcode == SpvOpUntypedVariableKHR;
    if ((each->opcode == SpvOpVariable || is_untyped) &&
        wr_instruction_operand(each, 0) == SpvStorageClassWorkgroup &&
        is_block_or_blocks(program, is_untyped ? wr_instruction_operand(each, 1)
                                               : wr_type_pointee(module, each->type)))
      return true;
  }
  return false;
}

static void decode_execution_mode(wr_program *program, const wr_instruction *instruction) {
  uint32_t mode = wr_instruction_operand(instruction, 1);
  uint32_t value = wr_instruction_operand(instruction, 2);
  uint32_t *size = program->interface.workgroup_size;
  wr_decode_float_mode(program, instruction);
  program->reconverges_maximally |= mode == SpvExecutionModeMaximallyReconvergesKHR;
  if (mode == SpvExecutionModeDerivativeGroupQuadsNV ||
      mode == SpvExecutionModeDerivativeGroupLinearNV)
    program->derivative_group = mode;
  if (mode == SpvExecutionModeInvocations) program->geometry_invocations = value;
  if (mode == SpvExecutionModeOutputVertices &&
      program->interface.stage == SpvExecutionModelTessellationControl)
    size[0] = value;
  for (uint32_t axis = 0; axis < 3; axis++) {
    uint32_t word = wr_instruction_operand(instruction, 2 + axis);
    if (mode == SpvExecutionModeLocalSize) size[axis] = word;
    if (mode == SpvExecutionModeLocalSizeId)
      size[axis] = (uint32_t)wr_program_constant(program, word);
  }
}

static void decode_global(wr_program *program, const wr_instruction *instruction) {
  uint32_t opcode = instruction->opcode;
  if (opcode == SpvOpExtInstImport) {
    wr_program_id(program, instruction->result)->index =
        import_named(wr_instruction_string(instruction, 0));
  } else if (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) {
    wr_decode_variable(program, instruction);
  } else if (opcode == SpvOpTypeForwardPointer || wr_opcode_is_type(opcode)) {
    wr_decode_type(program, instruction);
  } else if (opcode == SpvOpUndef || wr_opcode_is_constant(opcode)) {
    wr_decode_constant(program, instruction);
  } else if (!wr_opcode_find(opcode) && opcode != WR_EXT_INST_WITH_FORWARD_REFS) {
    wr_program_refuse(program, "opcode %u is newer than this build's SPIR-V grammar", opcode);
  }
}

// A constant that is the WorkgroupSize built-in overrides the execution modes.
static void apply_workgroup_size(wr_program *program, const wr_instruction *constant) {
  if (wr_program_type(program, constant->type)->scalar_count != 3 ||
      wr_program_decoration(program, constant->result, SpvDecorationBuiltIn, SpvBuiltInMax) !=
          SpvBuiltInWorkgroupSize)
    return;
  const wr_scalar *size = program->globals.items + wr_program_id(program, constant->result)->slot;
  for (int axis = 0; axis < 3; axis++)
    program->interface.workgroup_size[axis] = (uint32_t)size[axis].bits;
}

static void decode_modes(wr_program *program) {
  uint32_t function = wr_instruction_operand(program->entry, 1);
  for (const wr_instruction *each = program->module->first; each && each->opcode != SpvOpFunction;
       each = each->next) {
    bool is_mode = each->opcode == SpvOpExecutionMode || each->opcode == SpvOpExecutionModeId;
    if (is_mode && wr_instruction_operand(each, 0) == function)
      decode_execution_mode(program, each);
    if (each->opcode == SpvOpConstantComposite || each->opcode == SpvOpSpecConstantComposite)
      apply_workgroup_size(program, each);
    uint32_t width = wr_instruction_operand(each, 0);
    if ((each->opcode == SpvOpTypeInt || each->opcode == SpvOpTypeFloat) && width >= 8)
      program->smallest_access = WR_MIN(program->smallest_access, width / 8);
  }
}

static void decode(wr_program *program) {
  program->interface.stage = wr_instruction_operand(program->entry, 0);
  program->interface.entry_point = wr_instruction_string(program->entry, 2);
  program->is_kernel = program->interface.stage == SpvExecutionModelKernel;
  program->decorations = wr_decorations_collect(program->arena, program->module);
  program->has_explicit_workgroups = has_workgroup_blocks(program);
  wr_program_allocate_global(program, WR_REGISTER_MARGIN);
  for (const wr_instruction *each = program->module->first;
       each && each->opcode != SpvOpFunction && !program->unsupported; each = each->next)
    decode_global(program, each);
  if (program->unsupported) return;
  decode_modes(program);
  wr_decode_functions(program);
}

static wr_program *decode_for(wr_arena *arena, const wr_module *module, const char *entry_point,
                              const wr_input *specialization, const wr_run_options *options,
                              uint32_t matrix_sharers) {
  wr_program *program = WR_NEW(arena, wr_program);
  *program = (wr_program){
      .arena = arena,
      .module = module,
      .entry = wr_module_entry_point(module, entry_point),
      .specialization = specialization,
      .options = *options,
      .id_count = (uint32_t)WR_MAX(module->definitions.count, 1),
      .no_type = {.width = 64, .element = &program->no_type, .alignment = 1},
      .interface = {.entry_point = wr_arena_string(arena, entry_point),
                    .workgroup_size = {1, 1, 1}},
      .smallest_access = 4,
      .matrix_sharers = matrix_sharers,
  };
  program->ids = WR_NEW_ARRAY(arena, wr_id, program->id_count);
  if (program->entry)
    decode(program);
  else if (*entry_point)
    wr_program_refuse(program, "the module has no entry point \"%s\"", entry_point);
  else
    wr_program_refuse(program, "the module has no entry point");
  return program;
}

uint32_t wr_matrix_sharers(const wr_program *program, const wr_input *input) {
  uint64_t count = input ? wr_input_subgroup_size(input) : WR_SUBGROUP_SIZE;
  const uint32_t *size = program->interface.workgroup_size;
  uint64_t volume = WR_MIN((uint64_t)size[0] * size[1], count) * size[2];
  return (uint32_t)WR_MAX(WR_MIN(volume, count), 1);
}

// The size of a cooperative matrix depends on that of the workgroup, which comes after the types.
wr_program *wr_program_decode(wr_arena *arena, const wr_module *module, const char *entry_point,
                              const wr_input *specialization, const wr_run_options *options) {
  uint32_t guess = specialization ? wr_input_subgroup_size(specialization) : WR_SUBGROUP_SIZE;
  wr_program *program = decode_for(arena, module, entry_point, specialization, options, guess);
  uint32_t sharers = wr_matrix_sharers(program, specialization);
  if (!program->has_cooperative_matrices || sharers == guess) return program;
  return decode_for(arena, module, entry_point, specialization, options, sharers);
}

wr_program *wr_program_load(wr_arena *arena, const wr_module *module, const char *entry_point) {
  return wr_program_decode(arena, module, entry_point ? entry_point : "", NULL,
                           &(wr_run_options){0});
}

bool wr_input_specializes(const wr_program *program, const wr_input *input) {
  for (size_t i = 0; input && program->specialization_constants.count && i < input->n_resources;
       i++)
    if (input->resources[i]->kind == WR_RESOURCE(SPECIALIZATION)) return true;
  return false;
}

wr_program *wr_program_specialize(wr_arena *arena, wr_program *program, const wr_input *input) {
  if (!wr_input_specializes(program, input)) return program;
  return wr_program_decode(arena, program->module, program->interface.entry_point, input,
                           &program->options);
}
