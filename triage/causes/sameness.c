#include "triage/causes/sameness.h"

#include "core/case/message.h"
#include "core/spirv/module.h"

bool wr_replay_is_same_bug(const wr_verdict *verdict, const wr_verdict *replayed) {
  // Which limit an endless loop meets first depends on the build's speed.
  bool same_kind = wr_verdict_kind(replayed) == wr_verdict_kind(verdict) ||
                   (wr_kind_is_runaway(wr_verdict_kind(replayed)) &&
                    wr_kind_is_runaway(wr_verdict_kind(verdict)));
  return wr_verdict_is_finding(replayed) && same_kind &&
         !strcmp(wr_verdict_culprit(replayed), wr_verdict_culprit(verdict));
}

bool wr_replay_has_same_witness(const wr_verdict *verdict, const wr_verdict *replayed) {
  const wr_witness *first = verdict->witness, *second = replayed->witness;
  if (verdict->symptom->difference != replayed->symptom->difference) return false;
  if (!first || !second || wr_verdict_kind(verdict) != WR_KIND(MISCOMPILE))
    return wr_verdict_kind(verdict) != WR_KIND(MISCOMPILE) ||
           wr_symptom_equal(verdict->symptom, replayed->symptom);
  return !strcmp(first->place, second->place) && !strcmp(first->actual, second->actual);
}

wr_case wr_replay_case(const wr_case *test_case, const wr_verdict *verdict) {
  wr_case on_witness = *test_case;
  if (verdict->witness && verdict->witness->input) {
    on_witness.n_inputs = 1;
    on_witness.inputs = &verdict->witness->input;
  }
  return on_witness;
}

bool wr_replay_has_output(const wr_verdict *verdict, wr_words module) {
  wr_words own = wr_field_words(verdict->after);
  return own.count > WR_HEADER_WORDS && own.count == module.count &&
         !memcmp(own.items + WR_HEADER_WORDS, module.items + WR_HEADER_WORDS,
                 (own.count - WR_HEADER_WORDS) * sizeof *own.items);
}
