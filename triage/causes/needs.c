#include "triage/causes/needs.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/spirv/builder.h"
#include "core/spirv/newer_names.h"
#include "core/spirv/operands.h"
#include "core/spirv/types.h"

// What the grammar has no one name for.
#define DEBUG_INFO "debug-info"
#define NON_SEMANTIC "non-semantic"

// "OpDecorationGroup" is "decoration-group".
static const char *in_lower_case(wr_arena *arena, const char *name) {
  wr_text text = {.arena = arena};
  if (wr_string_starts_with(name, "Op") && isupper((unsigned char)name[2])) name += 2;
  for (const char *c = name; *c; c++) {
    if (c > name && isupper((unsigned char)*c) && islower((unsigned char)c[-1]))
      wr_text_append(&text, "-");
    wr_text_format(&text, "%c", tolower((unsigned char)*c));
  }
  return wr_text_string(&text);
}

static const char *sort_of_set(const wr_instruction *import) {
  if (!import || import->opcode != SpvOpExtInstImport) return NULL;
  const char *name = wr_instruction_string(import, 0);
  if (wr_import_is_debug_info(name)) return DEBUG_INFO;
  return wr_string_starts_with(name, "NonSemantic.") ? NON_SEMANTIC : NULL;
}

// NULL unless the whole instruction can go, or for a null scalar be written as a number.
static const char *sort_of_instruction(wr_arena *arena, const wr_module *module,
                                       const wr_instruction *each) {
  const wr_instruction *first = wr_module_definition(module, wr_instruction_operand(each, 0));
  wr_opcode_class group = wr_opcode_class_of(each->opcode);
  if (each->opcode == SpvOpExtInst || each->opcode == WR_EXT_INST_WITH_FORWARD_REFS)
    return sort_of_set(first);
  if (group == WR_CLASS_ANNOTATION && first && first->opcode == SpvOpDecorationGroup)
    return in_lower_case(arena, wr_opcode_name(first->opcode));
  WR_FOREACH_OPERAND(operand, module, each) {
    if (!operand->kind) continue;
    if (!strcmp(operand->kind->name, "Decoration"))
      return in_lower_case(arena, wr_enumerant_name("Decoration", *operand->words));
    // It stands for that decoration on every operation.
    if (!strcmp(operand->kind->name, "ExecutionMode") &&
        *operand->words == SpvExecutionModeFPFastMathDefault)
      return in_lower_case(arena, "FPFastMathMode");
  }
  bool is_optional = group == WR_CLASS_ANNOTATION || (group == WR_CLASS_DEBUG && !each->result) ||
                     (each->opcode == SpvOpConstantNull && wr_type_is_scalar(module, each->type));
  return is_optional ? in_lower_case(arena, wr_opcode_name(each->opcode)) : sort_of_set(each);
}

// Lists the flags of its memory accesses, and clears those that are called `cleared`.
static void visit_flags(wr_arena *arena, const wr_module *module, const wr_instruction *each,
                        wr_strings *names, const char *cleared) {
  WR_FOREACH_OPERAND(operand, module, each) {
    if (!operand->kind || strcmp(operand->kind->name, "MemoryAccess")) continue;
    for (size_t i = 0; i < operand->kind->enumerant_count; i++) {
      const wr_enumerant *flag = &operand->kind->enumerants[i];
      if (flag->parameter_count || !(*operand->words & flag->value)) continue;
      const char *name = in_lower_case(arena, flag->name);
      wr_strings_add_once(arena, names, name);
      if (!strcmp(name, cleared)) *operand->words &= ~flag->value;
    }
  }
}

wr_strings wr_optional_parts_of(wr_arena *arena, const wr_module *module) {
  wr_strings names = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    const char *name = sort_of_instruction(arena, module, each);
    if (name) wr_strings_add_once(arena, &names, name);
    visit_flags(arena, module, each, &names, "");
  }
  return names;
}

wr_case *wr_without_optional_part(wr_arena *arena, const wr_case *test_case, const char *name) {
  wr_case *plain = wr_case_clone(arena, test_case);
  wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  if (!module) return plain;
  WR_VECTOR(wr_instruction *) parts = {0};
  WR_FOREACH_INSTRUCTION(each, module) {
    const char *sort = sort_of_instruction(arena, module, each);
    if (sort && !strcmp(sort, name)) WR_PUSH(arena, &parts, each);
    visit_flags(arena, module, each, &(wr_strings){0}, name);
  }
  wr_builder builder = wr_builder_create(module);
  WR_FOREACH(part, &parts) {
    if ((*part)->opcode != SpvOpConstantNull)
      wr_instruction_remove(*part);
    else if (wr_type_is_bool(module, (*part)->type))
      (*part)->opcode = SpvOpConstantFalse;
    else
      wr_instruction_rewrite(module, *part, SpvOpConstant,
                             wr_builder_literal(&builder, (*part)->type, 0));
  }
  wr_case_set_shader(plain, wr_words_as_bytes(wr_module_write(arena, module)));
  return plain;
}

bool wr_optional_part_exists(const char *name) {
  WR_SCOPED_ARENA(arena);
  bool exists = !strcmp(name, DEBUG_INFO) || !strcmp(name, NON_SEMANTIC);
  wr_strings kinds = WR_STRINGS("Decoration", "MemoryAccess");
  WR_FOREACH(kind_name, &kinds) {
    const wr_operand_kind *kind = wr_operand_kind_find(*kind_name);
    for (size_t i = 0; i < kind->enumerant_count && !exists; i++)
      exists = !strcmp(name, in_lower_case(&arena, kind->enumerants[i].name));
  }
  for (size_t i = 0; i < wr_core_set.opcode_count && !exists; i++) {
    const wr_opcode_info *info = &wr_core_set.opcodes[i];
    exists = (info->opcode_class == WR_CLASS_ANNOTATION || info->opcode_class == WR_CLASS_DEBUG ||
              info->opcode == SpvOpConstantNull) &&
             !strcmp(name, in_lower_case(&arena, info->name));
  }
  return exists;
}

// A module that is invalid without a decoration has it as any module would. But what holds
// decorations, as a group does, has been flattened by reduction unless the bug needs it.
static bool shows_need(const wr_verdict *without, const wr_verdict *verdict, bool holds_others) {
  if (without->outcome == WR_OUTCOME(BAD_INPUT) || without->doubt == WR_DOUBT(BREAKS_RULE))
    return holds_others;
  if (wr_verdict_is_finding(without))
    return without->symptom->difference != verdict->symptom->difference &&
           wr_verdict_kind(without) == wr_verdict_kind(verdict);
  return without->outcome == WR_OUTCOME(OK) || without->outcome == WR_OUTCOME(INCONCLUSIVE);
}

// Without one of these a witness's data lies elsewhere, and so shows nothing whatever the bug
// needs.
static bool places_data(const char *name) {
  return wr_strings_contain(WR_STRINGS("binding", "descriptor-set", "location", "block",
                                       "buffer-block", "offset", "array-stride", "matrix-stride"),
                            name);
}

wr_strings wr_needs_of(wr_arena *arena, const wr_worker_settings *tested, const wr_case *test_case,
                       const wr_verdict *verdict, bool must_stay_valid) {
  const wr_module *module = wr_module_parse(arena, wr_case_words(test_case), NULL);
  wr_strings parts = module ? wr_optional_parts_of(arena, module) : (wr_strings){0}, needs = {0};
  const char *holder = in_lower_case(arena, wr_opcode_name(SpvOpDecorationGroup));
  wr_worker_settings settings = wr_worker_impatient(tested);
  if (!verdict->witness || !verdict->witness->from_solver) settings.effort.prover = NULL;
  settings.ignores_meaning = !wr_kind_is_about_meaning(wr_verdict_kind(verdict));
  wr_worker *worker = wr_worker_create(&settings);
  WR_FOREACH(name, &parts) {
    WR_SCOPED_ARENA(scratch);
    if (verdict->witness && verdict->witness->input && places_data(*name)) continue;
    const wr_case *plain = wr_without_optional_part(&scratch, test_case, *name);
    if (shows_need(wr_worker_judge(&scratch, worker, plain), verdict,
                   !must_stay_valid && !strcmp(*name, holder)))
      WR_PUSH(arena, &needs, *name);
  }
  wr_worker_destroy(worker);
  return needs;
}
