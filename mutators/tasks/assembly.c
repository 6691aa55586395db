// Text for the assembler: printed modules, changed by token, by line and by byte.
#include <ctype.h>

#include "core/base/text.h"
#include "mutators/tasks/grammar_walk.h"
#include "mutators/tasks/tasks.h"

static const char *pick_keyword(wr_random *random) {
  const wr_operand_kind *kind = &wr_operand_kinds[wr_random_below(random, wr_operand_kind_count)];
  if (kind->enumerant_count)
    return kind->enumerants[wr_random_below(random, kind->enumerant_count)].name;
  return wr_core_set.opcodes[wr_random_below(random, wr_core_set.opcode_count)].name;
}

static const char *make_token(const wr_task_context *context, const char *old) {
  wr_arena *arena = context->arena;
  wr_random *random = context->random;
  bool was_number = isdigit((unsigned char)old[old[0] == '-']);
  switch (was_number && wr_random_percent(random, 70) ? 0 : wr_random_below(random, 9)) {
  case 0: return wr_tricky_number(context);
  case 1: return wr_arena_format(arena, "%%%u", wr_random_below(random, 20));
  case 2: return wr_arena_format(arena, "%%%s", wr_tricky_number(context));
  case 3: return wr_arena_format(arena, "!%s", wr_tricky_number(context));
  case 4: return wr_arena_format(arena, "\"%s\"", wr_tricky_string(random));
  case 5: return wr_arena_format(arena, "%s|%s", old, pick_keyword(random));
  case 6: return wr_arena_format(arena, "%s ; %s\n", old, wr_tricky_string(random));
  case 7: return "";
  default: return pick_keyword(random);
  }
}

static const char *change_token(const wr_task_context *context, const char *line) {
  wr_random *random = context->random;
  wr_strings tokens = wr_string_split(context->arena, line, " ");
  if (!tokens.count) return line;
  // Literals stand last.
  size_t index =
      wr_random_percent(random, 40) ? tokens.count - 1 : wr_random_below(random, tokens.count);
  const char *token = make_token(context, tokens.items[index]);
  if (wr_random_percent(random, 20))
    WR_INSERT_AT(context->arena, &tokens, index + 1, token);
  else
    tokens.items[index] = token;
  return wr_strings_join(context->arena, tokens, " ");
}

// A type of any width, and a literal that is read by that type.
static const char *make_literal_lines(const wr_task_context *context) {
  static const unsigned WIDTHS[] = {8, 16, 16, 32, 32, 64, 64, 0, 1, 7, 33, 48, 63, 65, 128};
  static const char *const TYPES[][2] = {
      {"Float", ""}, {"Float", ""}, {"Int", " 0"}, {"Int", " 1"}};
  wr_random *random = context->random;
  unsigned id = wr_random_below(random, 1000), width = WR_RANDOM_PICK(random, WIDTHS);
  const char *const *type = WR_RANDOM_PICK(random, TYPES);
  wr_text text = {.arena = context->arena};
  wr_text_format(&text, "%%type%u = OpType%s %u%s\n", id, type[0], width, type[1]);
  wr_text_format(&text, "%%value%u = OpConstant %%type%u %s", id, id, wr_tricky_number(context));
  if (wr_random_percent(random, 15))
    wr_text_format(&text, "\nOpSwitch %%value%u %%1 %s %%1", id, wr_tricky_number(context));
  return wr_text_string(&text);
}

// One instruction from the grammar, with ids that mean something else here.
static const char *make_grammar_line(const wr_task_context *context) {
  wr_module *module = wr_module_create(context->arena, WR_SPIRV_VERSION(1, 6));
  module->bound = 1 + wr_random_below(context->random, 5000);
  wr_grammar_add_instruction(module, context->random);
  return wr_print_assembly(context->arena, module);
}

void wr_mutate_assembly(const wr_task_context *context, wr_case *test_case) {
  wr_arena *arena = context->arena;
  wr_random *random = context->random;
  wr_bytes old = wr_case_shader(test_case);
  wr_strings lines = wr_string_split(arena, wr_string_from_bytes(arena, old), "\n");
  if (!lines.count || wr_random_percent(random, 15)) {
    wr_case_set_shader(test_case, wr_damage_bytes(context, old));
    return;
  }
  size_t index = wr_random_below(random, lines.count);
  switch (wr_random_below(random, 10)) {
  case 0: WR_REMOVE_AT(&lines, index); break;
  case 1:
    WR_INSERT_AT(arena, &lines, index, lines.items[wr_random_below(random, lines.count)]);
    break;
  case 2:
  case 3: WR_INSERT_AT(arena, &lines, index, make_literal_lines(context)); break;
  case 4: WR_INSERT_AT(arena, &lines, index, make_grammar_line(context)); break;
  default: lines.items[index] = change_token(context, lines.items[index]);
  }
  wr_case_set_shader(test_case, wr_string_as_bytes(wr_strings_join(arena, lines, "\n")));
}

void wr_generate_assembly(const wr_task_context *context, wr_case *test_case) {
  wr_generate_nearly_valid(context, test_case);
  const wr_module *module = wr_module_parse(context->arena, wr_case_words(test_case), NULL);
  test_case->language = WR_LANGUAGE(SPIRV_ASSEMBLY);
  wr_case_set_shader(test_case,
                     wr_string_as_bytes(module ? wr_print_assembly(context->arena, module) : ""));
  wr_strings options = {0};
  if (wr_random_percent(context->random, 30))
    WR_PUSH(context->arena, &options, "--preserve-numeric-ids");
  wr_case_set_options(test_case, options);
  if (wr_random_percent(context->random, 50)) wr_mutate_assembly(context, test_case);
}
