// Valid modules that export and import functions and variables, for the linker.
#include "core/case/message.h"
#include "core/spirv/builder.h"
#include "mutators/spirv/generator/generator.h"
#include "mutators/spirv/mutations/mutations.h"
#include "mutators/tasks/grammar_walk.h"
#include "mutators/tasks/tasks.h"

enum { SYMBOL_COUNT = 12, SMALL_CASE = 3000 };

// A symbol's number decides its sort and type, so that modules agree about them.
static uint32_t symbol_type(wr_builder *builder, uint32_t symbol) {
  uint32_t scalar =
      symbol % 3 ? wr_builder_type_integer(builder, 32, false) : wr_builder_type_float(builder, 32);
  switch (symbol / 2 % 4) {
  case 0: return scalar;
  case 1: return wr_builder_type_vector(builder, scalar, 3);
  case 2: return wr_builder_add_global(builder, SpvOpTypeStruct, 0, WR_WORDS(scalar, scalar));
  default:
    return wr_builder_add_global(builder, SpvOpTypeArray, 0,
                                 WR_WORDS(scalar, wr_builder_constant_u32(builder, 2)));
  }
}

static uint32_t add_variable(wr_builder *builder, uint32_t type, bool imports) {
  uint32_t storage = wr_module_has_capability(builder->module, SpvCapabilityKernel)
                         ? SpvStorageClassCrossWorkgroup
                         : SpvStorageClassPrivate;
  uint32_t pointer = wr_builder_type_pointer(builder, storage, type);
  wr_words operands =
      WR_WORDS(storage, wr_builder_declare(builder, SpvOpConstantNull, type, WR_NO_WORDS));
  operands.count -= imports;
  return wr_builder_add_global(builder, SpvOpVariable, pointer, operands);
}

static uint32_t add_function(wr_builder *builder, uint32_t type, bool imports) {
  uint32_t signature = wr_builder_declare(builder, SpvOpTypeFunction, 0, WR_WORDS(type, type));
  // Declarations come before definitions.
  builder->cursor = imports ? wr_module_find(builder->module, SpvOpFunction) : NULL;
  uint32_t function = wr_builder_emit(builder, SpvOpFunction, type, WR_WORDS(0, signature));
  uint32_t parameter = wr_builder_emit(builder, SpvOpFunctionParameter, type, WR_NO_WORDS);
  if (!imports) {
    wr_builder_emit(builder, SpvOpLabel, 0, WR_NO_WORDS);
    wr_builder_emit(builder, SpvOpReturnValue, 0, WR_WORDS(parameter));
  }
  wr_builder_emit(builder, SpvOpFunctionEnd, 0, WR_NO_WORDS);
  return function;
}

static void add_use(wr_builder *builder, uint32_t id, uint32_t type) {
  wr_module *module = builder->module;
  builder->cursor = wr_module_find(module, SpvOpReturn);
  if (!builder->cursor) return;
  if (wr_module_opcode_of(module, id) == SpvOpFunction) {
    uint32_t argument = wr_builder_declare(builder, SpvOpConstantNull, type, WR_NO_WORDS);
    wr_builder_emit(builder, SpvOpFunctionCall, type, WR_WORDS(id, argument));
    return;
  }
  wr_builder_emit(builder, SpvOpLoad, type, WR_WORDS(id));
  WR_FOREACH_INSTRUCTION(entry, module) {
    if (entry->opcode == SpvOpEntryPoint && module->version >= WR_SPIRV_VERSION(1, 4))
      wr_instruction_splice(module, entry, entry->operand_count, 0, WR_WORDS(id));
  }
}

static void add_symbol(wr_module *module, wr_random *random, uint32_t symbol, bool imports) {
  wr_builder builder = wr_builder_create(module);
  wr_builder_capability(&builder, SpvCapabilityLinkage);
  uint32_t type = symbol_type(&builder, wr_random_percent(random, 2) ? symbol + 2 : symbol);
  uint32_t id = (symbol % 2 ? add_variable : add_function)(&builder, type, imports);
  wr_words decoration = WR_WORDS(SpvDecorationLinkageAttributes);
  wr_words name = WR_WORDS(id);
  const char *text = wr_arena_format(module->arena, "symbol%u", symbol);
  wr_words_append_string(module->arena, &decoration, text);
  WR_PUSH(module->arena, &decoration, imports ? SpvLinkageTypeImport : SpvLinkageTypeExport);
  wr_builder_decorate(&builder, id, decoration);
  wr_words_append_string(module->arena, &name, text);
  if (wr_random_percent(random, 50)) wr_builder_declare(&builder, SpvOpName, 0, name);
  if (wr_random_percent(random, 75)) add_use(&builder, id, type);
}

// Two entry points of one name and model cannot be linked.
static void rename_entry_points(wr_module *module, uint32_t number) {
  WR_FOREACH_INSTRUCTION(entry, module) {
    if (entry->opcode != SpvOpEntryPoint) continue;
    const char *old = wr_instruction_string(entry, 2);
    wr_words name = {0};
    wr_words_append_string(module->arena, &name,
                           wr_arena_format(module->arena, "%s%u", old, number));
    wr_instruction_splice(module, entry, 2, wr_string_word_count(old), name);
  }
}

static wr_module *make_base(const wr_task_context *context) {
  const char *unused;
  if (wr_random_percent(context->random, 50))
    return wr_grammar_skeleton(context->arena, context->random, &unused);
  wr_mutation_settings small = {.size_limit = SMALL_CASE};
  const wr_case *generated = wr_generate_spirv_case(context->arena, context->random, &small);
  return wr_module_parse(context->arena, wr_case_words(generated), NULL);
}

static void choose_options(const wr_task_context *context, wr_case *test_case) {
  static const char *const FLAGS[] = {"--create-library", "--verify-ids",
                                      "--allow-partial-linkage"};
  // Vulkan has no Linkage capability, and the other environments have stricter layouts.
  wr_strings options = {0};
  WR_PUSH(context->arena, &options, "--skip-block-layout");
  for (size_t i = 0; i < WR_COUNT_OF(FLAGS); i++) {
    if (wr_random_percent(context->random, 30)) WR_PUSH(context->arena, &options, FLAGS[i]);
  }
  wr_case_set_options(test_case, options);
}

void wr_generate_link(const wr_task_context *context, wr_case *test_case) {
  wr_arena *arena = context->arena;
  wr_random *random = context->random;
  const wr_module *base = make_base(context);
  uint32_t count = 2 + wr_random_below(random, 2),
           symbols = wr_random_below(random, 1U << SYMBOL_COUNT);
  symbols &= wr_random_below(random, 1U << SYMBOL_COUNT);
  test_case->target_env = wr_arena_format(arena, "spv1.%u", base->version >> 8 & 0xff);
  for (uint32_t i = 0; i < count; i++) {
    wr_module *module = wr_module_clone(arena, base);
    rename_entry_points(module, i);
    for (uint32_t symbol = 0; symbol < SYMBOL_COUNT; symbol++) {
      if (symbols >> symbol & 1) add_symbol(module, random, symbol, symbol / 3 % count != i);
    }
    wr_mutate_module(module, random);
    wr_bytes bytes = wr_words_as_bytes(wr_module_write(arena, module));
    if (i)
      wr_case_attach(arena, test_case, wr_arena_format(arena, "linked%u.spv", i), bytes);
    else
      wr_case_set_shader(test_case, bytes);
  }
  choose_options(context, test_case);
}

void wr_mutate_link(const wr_task_context *context, wr_case *test_case) {
  wr_random *random = context->random;
  size_t index = wr_random_below(random, test_case->n_attachments + 1);
  ProtobufCBinaryData *field =
      index ? &test_case->attachments[index - 1]->data : &test_case->shader;
  wr_module *module = wr_module_parse(
      context->arena, wr_words_from_bytes(context->arena, wr_field_bytes(*field)), NULL);
  if (!module || !module->bound || wr_random_percent(random, 15)) {
    choose_options(context, test_case);
    return;
  }
  uint32_t symbol = wr_random_below(random, SYMBOL_COUNT), choice = wr_random_below(random, 10);
  if (choice < 3)
    add_symbol(module, random, symbol, choice);
  else if (choice < 5)
    wr_grammar_add_opcode(module, random, choice == 3 ? SpvOpDecorate : SpvOpName);
  else if (choice < 6)
    wr_grammar_add_instruction(module, random);
  else
    wr_mutate_module(module, random);
  *field = wr_field_of_words(wr_module_write(context->arena, module));
}
