// The checker that compares what a pipeline sees of two modules, without running them.
#include "core/refinement/interface/interface.h"

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/interpreter/clspv.h"
#include "core/refinement/sampling/sampling.h"

enum { MOST_DOUBTS = 8 };

typedef struct {
  const wr_module *module;
  wr_decorations decorations;
  wr_cfg cfg;
  WR_VECTOR(const wr_instruction *) entries;
} side;

void wr_interfaces_report(wr_interfaces *pair, wr_certainty certainty, const char *complaint,
                          const char *format, ...) {
  // Another compiler may say the same in other ways, or by way of a language that cannot say it.
  if (wr_interfaces_allow(pair, WR_CLAUSE_TRANSLATES)) certainty = WR_SUSPECT;
  if (pair->complaint || (certainty == WR_SUSPECT && pair->doubts.count == MOST_DOUBTS)) return;
  va_list values;
  va_start(values, format);
  const char *reason = wr_arena_format(pair->arena, "%s: %s", complaint,
                                       wr_arena_format_list(pair->arena, format, values));
  va_end(values);
  if (certainty == WR_SUSPECT) {
    wr_strings_add_once(pair->arena, &pair->doubts, reason);
    return;
  }
  pair->complaint = complaint;
  pair->reason = reason;
}

static bool read_side(wr_arena *arena, const wr_artifact *artifact, side *read) {
  *read = (side){wr_module_parse(arena, wr_case_words(artifact), NULL)};
  if (!read->module) return false;
  read->decorations = wr_decorations_collect(arena, read->module);
  read->cfg = wr_cfg_build(arena, read->module);
  WR_FOREACH_INSTRUCTION(each, read->module) {
    if (wr_section_of(each->opcode) > WR_SECTION_ENTRY_POINTS) break;
    if (each->opcode == SpvOpEntryPoint) WR_PUSH(arena, &read->entries, each);
  }
  return true;
}

static const char *name_of(const wr_instruction *entry) { return wr_instruction_string(entry, 2); }
static uint32_t stage_of(const wr_instruction *entry) { return wr_instruction_operand(entry, 0); }

static const char *describe(wr_arena *arena, const wr_instruction *entry) {
  return wr_arena_format(arena, "the %s entry point \"%s\"",
                         wr_enumerant_name("ExecutionModel", stage_of(entry)),
                         wr_string_printable_line(arena, name_of(entry)));
}

static const wr_instruction *counterpart(const side *other, const wr_instruction *entry,
                                         bool may_be_renamed) {
  WR_FOREACH(each, &other->entries) {
    if (stage_of(*each) == stage_of(entry) &&
        (!strcmp(name_of(*each), name_of(entry)) || (may_be_renamed && other->entries.count == 1)))
      return *each;
  }
  return NULL;
}

static wr_flow trace(wr_arena *arena, const side *of, const wr_instruction *entry,
                     wr_contract contract) {
  wr_flow flow = {arena,    of->module, &of->decorations,
                  &of->cfg, entry,      contract.clauses & WR_CLAUSE_CHANGES_DESCRIPTORS};
  wr_flow_trace(&flow);
  return flow;
}

static void compare_entry(wr_interfaces *pair, const side *before, const wr_instruction *old,
                          const side *after, const wr_instruction *new) {
  WR_SCOPED_ARENA(scratch);
  pair->before = trace(&scratch, before, old, pair->contract);
  pair->after = trace(&scratch, after, new, pair->contract);
  wr_compare_stage_variables(pair);
  wr_compare_modes(pair);
  wr_compare_descriptors(pair);
  wr_compare_synchronization(pair);
  wr_compare_non_uniform(pair);
  wr_compare_liberties(pair);
  wr_compare_coordinates(pair);
  wr_compare_reconvergence(pair);
}

static wr_verdict *finding(wr_arena *arena, const char *complaint, const char *reason) {
  wr_verdict *verdict = wr_verdict_finding(arena, WR_KIND(MISCOMPILE), complaint, reason);
  verdict->symptom->difference = WR_DIFFERENCE(INTERFACE);
  return verdict;
}

static wr_verdict *conclude(const wr_interfaces *pair, const wr_instruction *entry, bool has_others,
                            wr_verdict *verdict) {
  wr_arena *arena = pair->arena;
  const char *where = has_others ? wr_arena_format(arena, ", in %s", describe(arena, entry)) : "";
  if (pair->complaint)
    return finding(arena, pair->complaint, wr_arena_format(arena, "%s%s", pair->reason, where));
  WR_FOREACH(doubt, &pair->doubts) {
    wr_place *place = wr_message_create(arena, &wringer__place__descriptor);
    place->description = wr_arena_format(arena, "%s%s", *doubt, where);
    place->doubt = WR_DOUBT(EXCUSED);
    place->entry_point = wr_arena_string(arena, name_of(entry));
    place->execution_model = stage_of(entry);
    if (!verdict || verdict->outcome == WR_OUTCOME(OK)) {
      const wr_verdict *ok = verdict;
      verdict = wr_verdict_inconclusive(arena, WR_DOUBT(EXCUSED), "%s", place->description);
      verdict->compared_share = ok ? ok->compared_share : 0;
      verdict->reached_share = ok ? ok->reached_share : 0;
    }
    WR_FIELD_APPEND(arena, verdict, unchecked, place);
  }
  return verdict;
}

static wr_verdict *compare_sides(wr_arena *arena, const wr_question *question, const side *before,
                                 const side *after, wr_verdict *verdict) {
  const char *only = question->before->entry_point;
  bool translates = question->contract.clauses & WR_CLAUSE_TRANSLATES;
  bool is_single = before->entries.count == 1 || *only;
  bool may_be_renamed = is_single && (translates || !question->contract.passes.count);
  WR_FOREACH(old, &before->entries) {
    if (*only && before->entries.count > 1 && strcmp(only, name_of(*old))) continue;
    wr_interfaces pair = {arena, .contract = question->contract,
                          .origins = wr_sampling_origins(question, name_of(*old), stage_of(*old))};
    const wr_instruction *new = counterpart(after, *old, may_be_renamed);
    if (new)
      compare_entry(&pair, before, *old, after, new);
    else if (translates && after->entries.count)
      wr_interfaces_report(&pair, WR_SUSPECT, "an entry point is lost", "%s",
                           describe(arena, *old));
    else
      return finding(arena, "an entry point is lost",
                     wr_arena_format(arena, "%s is lost", describe(arena, *old)));
    verdict = conclude(&pair, *old, new && !is_single, verdict);
    if (pair.complaint) return verdict;
  }
  WR_FOREACH(new, &after->entries) {
    if (*only || translates || counterpart(before, *new, after->entries.count == 1)) continue;
    wr_interfaces pair = {arena};
    wr_interfaces_report(&pair, WR_SUSPECT, "an entry point is new", "%s", describe(arena, *new));
    verdict = conclude(&pair, *new, false, verdict);
  }
  return verdict;
}

static wr_verdict *check(wr_arena *arena, const wr_question *question, wr_verdict *so_far) {
  if (question->before->language != WR_LANGUAGE(SPIRV) ||
      question->after->language != WR_LANGUAGE(SPIRV) ||
      question->contract.clauses & WR_CLAUSE_KEEPS_INSTRUCTIONS ||
      wr_bytes_equal(wr_case_shader(question->before), wr_case_shader(question->after)))
    return so_far;
  WR_SCOPED_ARENA(scratch);
  side before, after;
  if (!read_side(&scratch, question->before, &before) ||
      !read_side(&scratch, question->after, &after))
    return so_far;
  wr_question asked = *question;
  // An OpenCL runtime finds each compilation's bindings and SpecIds in its reflection.
  if (!asked.contract.passes.count && wr_clspv_has_reflection(before.module) &&
      wr_clspv_has_reflection(after.module))
    asked.contract.clauses |= WR_CLAUSE_MOVES_BINDINGS | WR_CLAUSE_FIXES_SPEC_CONSTANTS;
  // A compiler that translates gives a whole program, and no library.
  const char *lost = asked.contract.clauses & WR_CLAUSE_TRANSLATES
                         ? NULL
                         : wr_lost_export(&scratch, before.module, after.module);
  if (lost)
    return finding(
        arena, "an export is lost",
        wr_arena_format(arena, "the export \"%s\" is lost", wr_string_printable_line(arena, lost)));
  return compare_sides(arena, &asked, &before, &after, so_far);
}

const wr_checker wr_interface_checker = {check};
