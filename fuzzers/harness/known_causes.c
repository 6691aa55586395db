#include "fuzzers/harness/known_causes.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/case/message.h"
#include "fuzzers/harness/diagnosis.h"
#include "triage/causes/cause.h"
#include "triage/causes/kinship.h"
#include "triage/causes/likeness.h"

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
      WR_PUSH(arena, known, {name, wr_cause_of(arena, finding->signature), finding});
  }
  return true;
}

// A limit strikes anywhere inside the loop, so only the outer frames are the same each time: the
// pass's own, and the one that this calls.
static wr_strings way_in(const wr_verdict *verdict) {
  enum { FRAMES_IN_PASS = 2 };
  size_t end = 0;
  while (end < verdict->n_stack && strcmp(verdict->stack[end], "Pass::Run")) end++;
  size_t count = WR_MIN(end, FRAMES_IN_PASS);
  return (wr_strings){count ? (const char **)verdict->stack + end - count : NULL, count};
}

static bool has_same_way_in(const wr_verdict *first, const wr_verdict *second) {
  WR_SCOPED_ARENA(arena);
  return way_in(first).count && !strcmp(wr_strings_join(&arena, way_in(first), " "),
                                        wr_strings_join(&arena, way_in(second), " "));
}

// The failed assertion or the signal, without the frames that follow.
static const char *last_words(wr_arena *arena, const wr_verdict *verdict) {
  const char *end =
      strstr(verdict->reason, wr_arena_format(arena, " in %s", *verdict->symptom->frames));
  return wr_verdict_generalize(
      arena,
      end ? wr_arena_substring(arena, verdict->reason, (size_t)(end - verdict->reason)) : "");
}

static bool is_same_crash(const wr_verdict *first, const wr_verdict *second) {
  WR_SCOPED_ARENA(arena);
  if (first->symptom->n_frames < 2 || second->symptom->n_frames < 2) return false;
  wr_signature *one = wr_signature_create(&arena, first->symptom, (wr_strings){0});
  wr_signature *other = wr_signature_create(&arena, second->symptom, (wr_strings){0});
  return !strcmp(wr_cause_of(&arena, one), wr_cause_of(&arena, other)) &&
         !strcmp(last_words(&arena, first), last_words(&arena, second));
}

// A memory error may be a vulnerability, so no lesser bug stands for it.
static bool is_as_grave(const wr_known_cause *known, const wr_verdict *verdict) {
  return known->finding->verdict->memory_unsafe || !verdict->memory_unsafe;
}

const char *wr_known_causes_by_stack(wr_known_causes known, const wr_verdict *verdict) {
  WR_FOREACH(each, &known) {
    const wr_verdict *recorded = each->finding->verdict;
    if (wr_verdict_ran_away(verdict)
            ? wr_verdict_ran_away(recorded) && has_same_way_in(verdict, recorded)
            : is_as_grave(each, verdict) && is_same_crash(verdict, recorded))
      return each->name;
  }
  return NULL;
}

const char *wr_known_causes_by_case(wr_known_causes known, const wr_finding *finding) {
  bool has_evidence = finding->signature->n_evidence || *finding->signature->after_pass;
  const char *name = NULL;
  double best = 0;
  WR_FOREACH(each, &known) {
    wr_kinship kinship = wr_kinship_of(each->finding->signature, finding);
    if (!kinship || !is_as_grave(each, finding->verdict)) continue;
    double likeness = wr_likeness(each->finding->reduced, finding->reduced);
    bool is_enough = (kinship == WR_SAME_CAUSE && has_evidence) || likeness >= LEAST_LIKENESS;
    if (!is_enough || kinship + likeness <= best) continue;
    best = kinship + likeness;
    name = each->name;
  }
  return name;
}

const char *wr_known_causes_by_guess(wr_known_causes known, const wr_verdict *verdict) {
  WR_SCOPED_ARENA(arena);
  wr_signatures guesses = wr_signature_guesses(&arena, verdict);
  WR_FOREACH(guess, &guesses) {
    const char *cause = wr_cause_of(&arena, *guess);
    WR_FOREACH(each, &known) {
      if (!strcmp(each->cause, cause) && is_as_grave(each, verdict)) return each->name;
    }
  }
  return NULL;
}
