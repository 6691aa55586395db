// One walk of the judge through a list of steps. judge.c has the loop, and the other files here
// each do one part of a step. Those return NULL where they have nothing to say.
#pragma once

#include "core/judge/steps.h"
#include "core/judge/trace.h"

typedef struct {
  wr_artifact artifact;
  const char *file;    // Its name in commands.
  size_t trace_length; // How many calls the trace had when it was ready for the next step.
} wr_state;

typedef struct {
  wr_trace trace;
  wr_steps steps;
  wr_state *states; // One for each artifact.
  size_t index;     // Of the step under way, whose output is state `index + 1`.
  wr_map *memos;    // By the hash of a reference, for all the trials of a case.
  const wr_input *hint;
  bool trusts_input; // It does not validate the case's own shader.
  const char *log;   // Of the last step that ran.
} wr_trial;

// run.c: calls the step's tool, and makes the next state of its output.
wr_verdict *wr_trial_run(wr_trial *trial);
// validity.c
wr_verdict *wr_trial_validate_input(wr_trial *trial);
wr_verdict *wr_trial_validate_output(wr_trial *trial);
// halfway.c: whether the validator's complaint is about what inlining leaves for a later pass to
// repair. The verdict is then NULL if that pass follows in time, and else inconclusive.
bool wr_trial_is_halfway(const wr_trial *trial, const wr_verdict *complaint);
wr_verdict *wr_trial_await_repair(const wr_trial *trial, const wr_verdict *complaint);
// Whether it is about what already made the step's input illegal, which no pass promises to mend.
bool wr_trial_inherits_illegality(const wr_trial *trial, const wr_verdict *complaint);
// meaning.c: compares the output with the step's reference.
wr_verdict *wr_trial_compare(wr_trial *trial);
// way_back.c: the step under way is not under test, and only brings the output back to SPIR-V.
// A difference that the question has shown stands only if what went into the way back has it too.
wr_verdict *wr_trial_clear_way_back(wr_trial *trial, wr_question question, wr_verdict *verdict);
// Where the way back leaves a case undecided, the verdict on what went into it, if that can be run
// and decides. Otherwise the given one.
wr_verdict *wr_trial_spare_way_back(wr_trial *trial, wr_verdict *verdict);
// Blames "TRANSLATOR or WAY-BACK", or "COMPILER or PEER".
void wr_trial_share_blame(const wr_trial *trial, wr_verdict *verdict);
