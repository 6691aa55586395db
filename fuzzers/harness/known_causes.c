#include "fuzzers/harness/known_causes.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "fuzzers/harness/diagnosis.h"
#include "triage/causes/cause.h"
#include "triage/causes/kinship.h"
#include "triage/causes/likeness.h"
#include "triage/causes/triggers.h"

#define EXTENSION ".pb"

// A signature that is only a symptom, or only akin to the record's, may be any bug's in the pass.
// The reduced cases of one cause nearly always have more than this in common.
static const double LEAST_LIKENESS = 0.5;

bool wr_known_causes_write(const char *folder, const char *name, const wr_finding *finding,
                           wr_error *error) {
  WR_SCOPED_ARENA(arena);
  return wr_file_write(wr_arena_format(&arena, "%s/%s" EXTENSION, folder, name),
                       wr_message_pack(&arena, "", &finding->base), error);
}

bool wr_known_causes_read(wr_arena *arena, const char *folder, wr_suppressions suppressions,
                          wr_known_causes *known, wr_error *error) {
  wr_strings paths = {0};
  if (!wr_suppressions_need_records(suppressions)) return true;
  if (!wr_folder_exists(folder))
    return !wr_suppressions_have_records(suppressions) ||
           WR_FAIL(error, "the suppression 'known' needs %s, which wringer-replay-records writes",
                   folder);
  if (!wr_folder_list(arena, folder, &paths, error)) return false;
  WR_FOREACH(path, &paths) {
    wr_bytes bytes;
    if (!wr_file_read(arena, *path, &bytes, error)) return false;
    const wr_finding *finding = wr_message_unpack(arena, &wringer__finding__descriptor, bytes);
    if (!finding || !finding->reduced || !finding->verdict || !finding->verdict->symptom ||
        !finding->signature || !finding->signature->symptom)
      return WR_FAIL(error, "%s: wringer-replay-records did not write this", *path);
    const char *file = wr_path_name(*path),
               *name = wr_arena_substring(arena, file, strcspn(file, "."));
    if (wr_suppressions_match_record(suppressions, finding->signature->symptom, name))
      WR_PUSH(arena, known, {name, finding});
  }
  return true;
}

size_t wr_shared_outer_frames(const wr_verdict *first, const wr_verdict *second) {
  size_t count = 0;
  while (
      count < WR_MIN(first->n_stack, second->n_stack) &&
      !strcmp(first->stack[first->n_stack - 1 - count], second->stack[second->n_stack - 1 - count]))
    count++;
  return count;
}

static bool is_in_same_loop(const wr_verdict *verdict, const wr_verdict *recorded) {
  return wr_verdict_ran_away(recorded) && recorded->n_stack &&
         wr_shared_outer_frames(verdict, recorded) == recorded->n_stack;
}

// The failed assertion or the signal, without the frames that follow.
static const char *last_words(wr_arena *arena, const wr_verdict *verdict) {
  const char *end =
      strstr(verdict->reason, wr_arena_format(arena, " in %s", *verdict->symptom->frames));
  return wr_verdict_generalize(
      arena,
      end ? wr_arena_substring(arena, verdict->reason, (size_t)(end - verdict->reason)) : "");
}

// "file.cpp:12:" for a failed assertion or one of UBSan's checks. A mere signal has none: "".
static const char *line_in_source(wr_arena *arena, const wr_verdict *verdict) {
  wr_strings lines = wr_string_split(arena, verdict->log, "\n");
  WR_FOREACH(line, &lines) {
    if (!strstr(*line, ": Assertion `") && !strstr(*line, ": runtime error: ")) continue;
    wr_strings words = wr_string_split(arena, *line, " ");
    WR_FOREACH(word, &words) {
      // The program's name may come first, with one colon.
      if (strchr(*word, ':') != strrchr(*word, ':')) return *word;
    }
  }
  return "";
}

static bool is_same_crash(const wr_verdict *first, const wr_verdict *second) {
  WR_SCOPED_ARENA(arena);
  if (first->symptom->n_frames < 2 || second->symptom->n_frames < 2) return false;
  wr_signature *one = wr_signature_create(&arena, first->symptom, (wr_strings){0});
  wr_signature *other = wr_signature_create(&arena, second->symptom, (wr_strings){0});
  const char *line = line_in_source(&arena, first);
  // At one line and column, a check of UBSan differs only in the values that it quotes.
  bool quotes_values = *line && strstr(first->log, ": runtime error: ");
  return !strcmp(wr_cause_of(&arena, one), wr_cause_of(&arena, other)) &&
         !strcmp(line, line_in_source(&arena, second)) &&
         (quotes_values || !strcmp(last_words(&arena, first), last_words(&arena, second)));
}

// One function may have several bugs that all end in the same signal.
static bool is_at_same_line(const wr_verdict *verdict, const wr_finding *recorded) {
  WR_SCOPED_ARENA(arena);
  return recorded->confirmed && *line_in_source(&arena, verdict) &&
         is_same_crash(verdict, recorded->verdict);
}

// A refusal's message is written in one place, whichever pass gets there first.
static bool is_same_refusal(const wr_verdict *first, const wr_verdict *second) {
  return wr_verdict_kind(first) == WR_KIND(REJECTS_VALID) &&
         wr_verdict_kind(second) == WR_KIND(REJECTS_VALID) && *first->symptom->complaint &&
         !strcmp(first->reason, second->reason);
}

// A memory error may be a vulnerability, so no lesser bug stands for it.
static bool is_as_grave(const wr_known_cause *known, const wr_verdict *verdict) {
  return known->finding->verdict->memory_unsafe || !verdict->memory_unsafe;
}

const char *wr_known_causes_at_sight(wr_known_causes known, const wr_verdict *verdict) {
  WR_FOREACH(each, &known) {
    const wr_verdict *recorded = each->finding->verdict;
    if (is_same_refusal(verdict, recorded)) return each->name;
    if (wr_verdict_ran_away(verdict)
            ? is_in_same_loop(verdict, recorded)
            : is_as_grave(each, verdict) && is_at_same_line(verdict, each->finding))
      return each->name;
  }
  return NULL;
}

// Only what an earlier pass left behind fails anywhere.
static bool is_told_by_stack(const wr_signature *signature) {
  return signature->symptom->n_frames > 1 && !*signature->after_pass;
}

// A macro puts one assertion in many functions, such as the folding rule of each operation.
static bool is_sibling_assertion(const wr_verdict *first, const wr_verdict *second) {
  const char *end = strstr(first->reason, "' failed");
  return end && first->symptom->n_frames > 1 && second->symptom->n_frames > 1 &&
         strcmp(first->symptom->frames[0], second->symptom->frames[0]) &&
         !strcmp(first->symptom->frames[1], second->symptom->frames[1]) &&
         !strncmp(first->reason, second->reason, (size_t)(end - first->reason) + 1);
}

static wr_kinship kinship_of(const wr_finding *recorded, const wr_finding *finding) {
  WR_SCOPED_ARENA(arena);
  wr_kinship kinship = wr_kinship_of(recorded->signature, finding);
  const wr_verdict *old = recorded->verdict, *new = finding->verdict;
  // Any of several passes may have built the analysis that the crashing one frees.
  if (old->memory_unsafe) return is_same_crash(old, new) ? WR_SAME_CAUSE : WR_UNRELATED;
  if (*finding->signature->after_pass) return kinship;
  if (!kinship && is_sibling_assertion(old, new)) return WR_AKIN;
  if (!kinship || !new->symptom->n_frames) return kinship;
  bool fails_alike =
      is_told_by_stack(finding->signature)
          ? is_same_crash(old, new)
          : !old->symptom->n_frames || !strcmp(last_words(&arena, old), last_words(&arena, new));
  return fails_alike ? kinship : WR_UNRELATED;
}

static bool says_enough(wr_kinship kinship, const wr_finding *record, const wr_signature *found) {
  const wr_signature *recorded = record->signature;
  if (is_told_by_stack(found)) return kinship == WR_SAME_CAUSE && record->confirmed;
  if (kinship == WR_SAME_CAUSE) return found->n_evidence || *found->after_pass;
  return (*found->symptom->complaint || found->symptom->n_frames) &&
         !strcmp(found->symptom->complaint, recorded->symptom->complaint) &&
         wr_signature_has_all(found, wr_signature_needs(recorded));
}

static bool needs_no_more(const wr_finding *other, const wr_finding *recorded) {
  wr_strings needs = wr_signature_needs(other->signature);
  return wr_verdict_kind(other->verdict) == wr_verdict_kind(recorded->verdict) &&
         (!needs.count || wr_signature_has_all(recorded->signature, needs));
}

// Reduction leaves a little that the bug does not need. Another case of the record shows that, if
// it does without it, and has that kind of failure with no optional part in its place.
static bool is_needed(wr_arena *arena, wr_known_causes known, const wr_known_cause *record,
                      const char *trigger) {
  WR_FOREACH(each, &known) {
    if (!strcmp(each->name, record->name) && needs_no_more(each->finding, record->finding) &&
        !wr_strings_contain(wr_triggers_at_fault(arena, each->finding), trigger))
      return false;
  }
  return true;
}

static const char *first_lack(wr_arena *arena, wr_known_causes known, const wr_known_cause *record,
                              const wr_finding *finding) {
  wr_strings triggers = wr_triggers_at_fault(arena, record->finding);
  wr_strings present = wr_triggers_at_fault(arena, finding);
  WR_FOREACH(trigger, &triggers) {
    if (!wr_strings_contain(present, *trigger) && is_needed(arena, known, record, *trigger))
      return *trigger;
  }
  return NULL;
}

wr_resemblance wr_known_causes_by_case(wr_arena *arena, wr_known_causes known,
                                       const wr_finding *finding) {
  wr_resemblance closest = {0};
  double best = 0;
  WR_FOREACH(each, &known) {
    const wr_finding *recorded = each->finding;
    wr_kinship kinship = kinship_of(recorded, finding);
    if (!kinship || !is_as_grave(each, finding->verdict)) continue;
    double likeness = wr_likeness(recorded->reduced, finding->reduced);
    const char *lack = first_lack(arena, known, each, finding);
    if (!lack && likeness < LEAST_LIKENESS && !says_enough(kinship, recorded, finding->signature))
      lack = "much other code";
    double score = (lack ? 0 : WR_SAME_CAUSE + 1) + kinship + likeness;
    if (score <= best) continue;
    best = score;
    closest = (wr_resemblance){each->name, lack};
  }
  return closest;
}
