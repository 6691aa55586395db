#include "triage/causes/suppressions.h"

#include "core/base/encoding.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "core/tools/described/compiler.h"
#include "core/tools/passes/passes.h"
#include "triage/causes/cause.h"
#include "triage/causes/needs.h"
#include "triage/causes/rewrite.h"
#include "triage/causes/upgrade.h"

// With `is_open`, the text may go on in any way.
static bool covers(const char *pattern, const char *text, bool is_open) {
  const char *after_star = NULL, *resume = NULL;
  for (;;) {
    if (*pattern == '*') {
      after_star = ++pattern;
      resume = text;
    } else if (*pattern ? !*text && is_open
                        : !*text || wr_string_starts_with(text, WR_KEY_SEPARATOR)) {
      return true;
    } else if (*pattern && *pattern == *text) {
      pattern++, text++;
    } else if (resume && *resume) {
      pattern = after_star;
      text = ++resume;
    } else {
      return false;
    }
  }
}

// What stands between the bars, each with single spaces and none at its ends.
static wr_strings parts_of(wr_arena *arena, const char *line) {
  wr_strings parts = wr_string_split(arena, line, "|");
  WR_FOREACH(part, &parts)
    *part = wr_strings_join(arena, wr_string_split(arena, *part, " \t"), " ");
  return parts;
}

static const char *tidy(wr_arena *arena, const char *line) {
  return wr_strings_join(arena, parts_of(arena, line), WR_KEY_SEPARATOR);
}

// The first kind that the line can cover, or NONE.
static wr_kind kind_of(wr_arena *arena, const char *line) {
  const ProtobufCEnumDescriptor *kinds = &wringer__symptom__kind__descriptor;
  for (unsigned i = 1; i < kinds->n_values; i++) {
    wr_kind kind = (wr_kind)kinds->values[i].value;
    if (covers(line, wr_arena_format(arena, "%s" WR_KEY_SEPARATOR, wr_kind_name(arena, kind)),
               true))
      return kind;
  }
  return WR_KIND(NONE);
}

static bool skip(const char **text, const char *prefix) {
  bool is_there = wr_string_starts_with(*text, prefix);
  if (is_there) *text += strlen(prefix);
  return is_there;
}

// A miscompile has a detail only where no value is wrong. Returns false if the part is none.
static bool parse_detail(wr_arena *arena, wr_symptom *symptom, const char *part) {
  const char *second_frame = strstr(part, WR_FRAME_SEPARATOR);
  if (symptom->kind == WR_KIND(MISCOMPILE)) {
    symptom->difference = !strcmp(part, WR_EFFECTS_DETAIL)   ? WR_DIFFERENCE(EFFECTS)
                          : skip(&part, WR_INTERFACE_PREFIX) ? WR_DIFFERENCE(INTERFACE)
                                                             : WR_DIFFERENCE(VALUES);
    if (symptom->difference == WR_DIFFERENCE(INTERFACE)) symptom->complaint = (char *)part;
    return symptom->difference != WR_DIFFERENCE(VALUES);
  }
  if (symptom->kind == WR_KIND(CRASH) && second_frame) {
    WR_FIELD_APPEND(arena, symptom, frames,
                    wr_arena_substring(arena, part, (size_t)(second_frame - part)));
    WR_FIELD_APPEND(arena, symptom, frames, (char *)second_frame + strlen(WR_FRAME_SEPARATOR));
  } else {
    symptom->is_recursion = skip(&part, WR_RECURSION_PREFIX);
    symptom->complaint = (char *)part;
  }
  return true;
}

wr_signature *wr_suppression_parse(wr_arena *arena, const char *line) {
  wr_strings parts = parts_of(arena, line);
  wr_symptom *symptom = wr_message_create(arena, &wringer__symptom__descriptor);
  wr_signature *signature = wr_signature_create(arena, symptom, (wr_strings){0});
  symptom->kind = kind_of(arena, tidy(arena, line));
  if (parts.count < 2) return signature;
  bool names_pass = parts.items[1][0] == '-';
  symptom->tool = (char *)(names_pass ? wr_optimizer.name : parts.items[1]);
  symptom->pass = (char *)(names_pass ? parts.items[1] : "");
  wr_strings rest = {parts.items + 2, parts.count - 2};
  const char *last = parts.items[parts.count - 1];
  if (rest.count && skip(&last, WR_SIGNATURE_AFTER)) {
    signature->after_pass = (char *)last;
    rest.count--;
  } else if (rest.count && !names_pass && skip(&last, WR_SIGNATURE_IN)) {
    signature->is_of_source = true;
    rest.count--;
  }
  bool has_detail = rest.count && parse_detail(arena, symptom, rest.items[0]);
  wr_strings evidence = {rest.items + has_detail, rest.count - has_detail};
  evidence = wr_string_split(
      arena, signature->is_of_source ? last : wr_strings_join(arena, evidence, WR_KEY_SEPARATOR),
      " ");
  signature->evidence = (char **)evidence.items;
  signature->n_evidence = evidence.count;
  return signature;
}

static bool is_of_records(const char *line) { return covers(WR_SUPPRESS_RECORDS, line, false); }

bool wr_suppressions_read(wr_arena *arena, const char *path, wr_suppressions *suppressions,
                          wr_error *error) {
  const char *rest = wr_file_read_text(arena, path, error);
  if (!rest) return false;
  for (size_t number = 1; *rest; number++) {
    size_t length = strcspn(rest, "\n");
    const char *pattern = tidy(arena, wr_arena_substring(arena, rest, length));
    rest += length + (rest[length] == '\n');
    if (!*pattern || *pattern == '#') continue;
    if (!kind_of(arena, pattern) && !is_of_records(pattern))
      return WR_FAIL(error,
                     "%s:%zu: a suppression starts with a kind of finding, as in "
                     "'crash | --loop-unroll'",
                     path, number);
    WR_PUSH(arena, suppressions,
            {pattern,
             parts_of(arena, pattern).count > 2 ? wr_suppression_parse(arena, pattern) : NULL,
             wr_arena_format(arena, "%s:%zu", path, number)});
  }
  return true;
}

static bool has_cause(wr_arena *arena, const wr_signature *line, const wr_signature *signature,
                      wr_strings evidence) {
  wr_signature narrowed = wr_signature_with(signature, evidence);
  return !strcmp(wr_cause_of(arena, line), wr_cause_of(arena, &narrowed));
}

// A line may also give only optional parts that the bug needs, or only its rewrite.
static bool names_cause(wr_arena *arena, const wr_signature *line, const wr_signature *signature) {
  wr_strings all = WR_FIELD_STRINGS(signature, evidence), needs = wr_signature_needs(signature);
  if (has_cause(arena, line, signature, all)) return true;
  wr_strings named = wr_signature_needs(line);
  if (named.count)
    return wr_signature_has_all(signature, named) && has_cause(arena, line, signature, named);
  WR_FOREACH(name, &needs) {
    if (wr_upgrade_knew_part(*name)) return false;
  }
  return needs.count && has_cause(arena, line, signature,
                                  (wr_strings){all.items + needs.count, all.count - needs.count});
}

const char *wr_suppressions_match(wr_suppressions suppressions, const wr_signature *signature) {
  if (!suppressions.count) return NULL;
  WR_SCOPED_ARENA(arena);
  // A complaint may hold bars of its own, which are spaced as they are in the lines.
  const char *text = tidy(&arena, wr_signature_text(&arena, signature));
  WR_FOREACH(each, &suppressions) {
    if (covers(each->line, text, false) ||
        (each->fields && names_cause(&arena, each->fields, signature)))
      return each->line;
  }
  // A line for a translator also covers what may be the fault of its way back.
  wr_symptom symptom = *signature->symptom;
  const char *either = strstr(symptom.tool, WR_EITHER_TOOL);
  if (!either) return NULL;
  symptom.tool = wr_arena_substring(&arena, symptom.tool, (size_t)(either - symptom.tool));
  wr_signature translators = *signature;
  translators.symptom = &symptom;
  return wr_suppressions_match(suppressions, &translators);
}

const char *wr_suppressions_match_exactly(wr_suppressions suppressions,
                                          const wr_signature *signature) {
  WR_SCOPED_ARENA(arena);
  const char *text = tidy(&arena, wr_signature_text(&arena, signature));
  WR_FOREACH(each, &suppressions) {
    if (!strcmp(each->line, text)) return each->line;
  }
  return NULL;
}

bool wr_suppressions_have_records(wr_suppressions suppressions) {
  WR_FOREACH(each, &suppressions) {
    if (!strcmp(each->line, WR_SUPPRESS_RECORDS)) return true;
  }
  return false;
}

// NULL unless the line has a word that only the first release's signatures had.
static const char *records_of_retired_word(const wr_suppression *suppression) {
  const wr_signature *fields = suppression->fields;
  return fields && fields->n_evidence ? wr_upgrade_records_of(fields->evidence[0]) : NULL;
}

bool wr_suppressions_need_records(wr_suppressions suppressions) {
  WR_FOREACH(each, &suppressions) {
    if (is_of_records(each->line) || records_of_retired_word(each)) return true;
  }
  return false;
}

const char *wr_suppressions_match_record(wr_suppressions suppressions, const wr_symptom *symptom,
                                         const char *name) {
  WR_SCOPED_ARENA(arena);
  const char *text = wr_arena_format(&arena, WR_SUPPRESS_RECORDS WR_KEY_SEPARATOR "%s", name);
  WR_FOREACH(each, &suppressions) {
    const char *names = records_of_retired_word(each);
    if (is_of_records(each->line)
            ? covers(each->line, text, false)
            : names && wr_strings_contain(wr_string_split(&arena, names, " "), name) &&
                  !strcmp(wr_cause_code_of(wr_symptom_culprit(each->fields->symptom)),
                          wr_cause_code_of(wr_symptom_culprit(symptom))))
      return each->line;
  }
  return NULL;
}

static bool can_be_blamed(wr_arena *arena, const char *culprit) {
  for (size_t i = 0; i < wr_pass_count; i++) {
    if (covers(culprit, wr_passes[i].flag, false)) return true;
  }
  if (*culprit == '-') return false;
  for (const wr_tool *const *tool = wr_linked_tools; *tool; tool++) {
    if (!strcmp(culprit, (*tool)->name)) return true;
  }
  wr_strings others = WR_STRINGS(wr_optimizer.name, wr_glslang.name, wr_given_tool.name);
  return strpbrk(culprit, "*:") || strstr(culprit, WR_EITHER_TOOL) ||
         wr_strings_contain(others, culprit) || wr_compiler_find(arena, culprit, NULL) ||
         wr_process_find_program(arena, culprit);
}

static const char *why_nothing_matches(wr_arena *arena, const wr_suppression *suppression) {
  wr_strings parts = parts_of(arena, suppression->line);
  if (parts.count > 1 && !can_be_blamed(arena, parts.items[1]))
    return wr_arena_format(arena, "wringer knows no pass or tool '%s'", parts.items[1]);
  const wr_signature *fields = suppression->fields;
  // A complaint with bars of its own looks like evidence, but no miscompile has one.
  if (!fields || fields->is_of_source || strchr(suppression->line, '*') ||
      fields->symptom->kind != WR_KIND(MISCOMPILE) || !*fields->symptom->pass)
    return NULL;
  for (size_t i = 0; i < fields->n_evidence; i++) {
    if (!wr_rewrite_name_exists(fields->evidence[i]) &&
        !wr_optional_part_exists(fields->evidence[i]))
      return wr_arena_format(arena, "no signature has '%s'", fields->evidence[i]);
  }
  return NULL;
}

static const char *why_no_record_matches(wr_arena *arena, const char *line, wr_strings records) {
  WR_FOREACH(name, &records) {
    if (covers(line, wr_arena_format(arena, WR_SUPPRESS_RECORDS WR_KEY_SEPARATOR "%s", *name),
               false))
      return NULL;
  }
  return "no record has such a name";
}

const char *wr_suppression_warning(wr_arena *arena, const wr_suppression *suppression,
                                   wr_strings records) {
  const char *names = records_of_retired_word(suppression);
  if (names)
    return wr_arena_format(
        arena,
        "signatures no longer have '%s', so this line covers only stored findings%s%s. To upgrade "
        "it, run 'wringer check' on the finding's reduced.case, and write the signature that it "
        "prints",
        suppression->fields->evidence[0], *names ? " and these records: " : "", names);
  const char *reason = is_of_records(suppression->line)
                           ? why_no_record_matches(arena, suppression->line, records)
                           : why_nothing_matches(arena, suppression);
  return reason ? wr_arena_format(arena, "this line can match nothing: %s", reason) : NULL;
}

const char *wr_suppressions_match_symptom(wr_suppressions suppressions, const wr_symptom *symptom) {
  WR_SCOPED_ARENA(arena);
  return wr_suppressions_match(suppressions, wr_signature_create(&arena, symptom, (wr_strings){0}));
}

bool wr_suppressions_may_match(wr_suppressions suppressions, const wr_symptom *symptom) {
  WR_SCOPED_ARENA(arena);
  const char *start =
      wr_arena_format(&arena, "%s" WR_KEY_SEPARATOR, tidy(&arena, wr_symptom_key(&arena, symptom)));
  WR_FOREACH(each, &suppressions) {
    if (is_of_records(each->line) || covers(each->line, start, true)) return true;
    if (!each->fields) continue;
    wr_signature alike = *each->fields;
    alike.symptom = (wr_symptom *)symptom;
    if (!strcmp(wr_cause_of(&arena, &alike), wr_cause_of(&arena, each->fields))) return true;
  }
  return false;
}
