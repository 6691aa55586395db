// The list of steps that a case's task, compiler and passes stand for.
#pragma once

#include "core/judge/judge.h"

// Artifact 0 is the case's shader, and artifact N is what the Nth step gave.
enum { WR_NO_ARTIFACT = -1 };

typedef struct {
  const wr_tool *tool;
  wr_strings passes;
  wr_contract contract;
  int input;                          // The artifact that it reads.
  int reference;                      // The one that its output must refine, if any.
  const char *author;                 // Who answers for wrong output, if not its own tool.
  const struct wr_compiler *compiler; // NULL, or the one that it is a step of.
  bool under_test;
  bool may_refuse;    // Its input may be anything, so it is right to refuse.
  bool holds_several; // It adds more than one pass to the step before it.
  bool repeats_last;  // It does the last step's work again and more, and so takes its place.
  bool legalizes, runs_twice, is_observed;
  const char *sole_flag; // The one flag that it adds to the step before it; NULL if not just one.
} wr_step;

typedef struct {
  WR_VECTOR(wr_step) list;
  bool validates;     // The input must be valid, and so must each output.
  bool keeps_meaning; // So the input must also follow the rules that a validator leaves out.
  bool legalizes;     // Some step does.
} wr_steps;

// How finely the passes are cut into steps.
typedef enum {
  WR_BY_CONTRACT, // Only where the contract changes.
  WR_BY_FLAG,
  WR_BY_PASS, // Recipes are split too.
} wr_grain;

bool wr_case_steps(wr_arena *arena, const wr_judge *judge, const wr_case *test_case, wr_grain grain,
                   wr_steps *steps, wr_error *error);
