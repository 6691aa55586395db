#include "cli/check_witness.h"

#include "cli/check_load.h"
#include "cli/run_output.h"
#include "core/case/message.h"
#include "core/import/export.h"
#include "core/tools/described/compiler.h"
#include "core/tools/passes/passes.h"

static wr_artifact *as_module(wr_arena *arena, const wr_case *test_case,
                              ProtobufCBinaryData words) {
  wr_artifact *module = wr_arena_copy(arena, test_case, sizeof *test_case);
  module->language = WR_LANGUAGE(SPIRV);
  module->shader = words;
  module->n_attachments = 0;
  return module;
}

static wr_contract guilty_contract(wr_arena *arena, const wr_case *test_case,
                                   const wr_verdict *verdict) {
  if (test_case->given_output.len) return wr_passes_contract(wr_case_passes(test_case));
  if (verdict->n_passes)
    return wr_passes_contract(
        (wr_strings){(const char **)&verdict->passes[verdict->n_passes - 1], 1});
  const wr_compiler *compiler =
      *test_case->compiler ? wr_compiler_find(arena, test_case->compiler, NULL) : NULL;
  return (wr_contract){compiler ? compiler->steps.items[0].tool->clauses : wr_glslang.clauses};
}

const wr_verdict *wr_check_shrink_witness(wr_arena *arena, const wr_case *test_case,
                                          const wr_verdict *verdict) {
  ProtobufCBinaryData original = verdict->reference.len ? verdict->reference : verdict->before;
  if (!verdict->witness || !verdict->witness->input || !verdict->after.len ||
      !wr_verdict_is_finding(verdict) ||
      (!original.len && test_case->language != WR_LANGUAGE(HLSL)))
    return verdict;
  wr_question question = {original.len ? as_module(arena, test_case, original) : test_case,
                          as_module(arena, test_case, verdict->after),
                          guilty_contract(arena, test_case, verdict)};
  const wr_verdict *shrunk = wr_witness_shrink(arena, question, verdict);
  return shrunk ? shrunk : verdict;
}

// The files compiled once more, with their lines. NULL if that fails, or gives another interface
// than the witness has.
static const wr_case *with_lines(wr_arena *arena, const wr_checking *checking, wr_check_item item,
                                 const wr_case *test_case, const wr_verdict *verdict) {
  wr_strings earlier = {(const char **)verdict->passes, verdict->n_passes - !!verdict->n_passes};
  if (item.after_path) {
    wr_checking again = *checking;
    again.flags.options.capacity = 0;
    WR_PUSH(arena, &again.flags.options, "-g");
    return wr_check_load(arena, &again, item, &(wr_error){0});
  }
  if (test_case->language == WR_LANGUAGE(SPIRV) || *test_case->compiler ||
      wr_passes_contract(earlier).clauses &
          (WR_CLAUSE_MOVES_BINDINGS | WR_CLAUSE_CHANGES_LAYOUT | WR_CLAUSE_REPLACES_RESOURCES))
    return NULL;
  wr_case *source = wr_case_clone(arena, test_case);
  wr_case_add_option(arena, source, "-g");
  wr_words words;
  return wr_export_module(arena, &checking->import.toolchain, source, &words, NULL)
             ? as_module(arena, source, wr_field_of_words(words))
             : NULL;
}

const wr_shown_witness *wr_check_explain(wr_arena *arena, const wr_checking *checking,
                                         wr_check_item item, const wr_case *test_case,
                                         const wr_verdict **verdict) {
  if (!(*verdict)->witness || !(*verdict)->witness->input) return NULL;
  const wr_verdict *shrunk = *verdict = wr_check_shrink_witness(arena, test_case, *verdict);
  const wr_case *lined = with_lines(arena, checking, item, test_case, shrunk);
  wr_shown_witness *shown =
      wr_show_witness(arena, shrunk, lined ? lined->shader : (ProtobufCBinaryData){0}, item.path);
  if (item.after_path)
    shown->after_line =
        wr_show_witness(arena, shrunk, (lined ? lined : test_case)->given_output, item.after_path)
            ->line;
  return shown;
}

static void trace_module(wr_arena *arena, FILE *stream, const char *heading,
                         ProtobufCBinaryData bytes, const wr_witness *witness) {
  const wr_module *module =
      wr_module_parse(arena, wr_words_from_bytes(arena, wr_field_bytes(bytes)), NULL);
  if (!module) return;
  wr_run_options options = {.trace = wr_cli_print_trace, .trace_context = stream};
  fprintf(stream, "%s:\n", heading);
  wr_program_run(arena, wr_witness_program(arena, module, witness), witness->input, &options);
}

void wr_check_trace(wr_arena *arena, FILE *stream, const wr_case *test_case,
                    const wr_verdict *verdict) {
  wr_witness witness = *verdict->witness;
  if (!*witness.entry_point) witness.entry_point = test_case->entry_point;
  trace_module(arena, stream, "before", verdict->before, &witness);
  trace_module(arena, stream, "after", verdict->after, &witness);
}
