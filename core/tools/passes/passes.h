// All that is known of spirv-opt's passes, over all supported releases. Ask the toolchain which of
// them it has.
#pragma once

#include "core/tools/passes/contract.h"

typedef enum {
  WR_PASS_RECIPE = 1 << 0,  // It stands for a list of passes.
  WR_PASS_SETTING = 1 << 1, // It is no pass, but tunes others, wherever in the list it is.
  WR_PASS_LEGALIZES = 1 << 2,
  WR_PASS_FOLDS = 1 << 3,          // With the rules that other passes use too.
  WR_PASS_RESHAPES_LOOPS = 1 << 4, // It splits, joins, copies or empties them.
  WR_PASS_RENUMBERS_IDS = 1 << 5,
  WR_PASS_NEEDS_SHADER = 1 << 6, // It adds what a kernel or its environment may not have.
  WR_PASS_NEEDS_REACHABLE_BLOCKS = 1 << 7,
  WR_PASS_INLINES = 1 << 8,
  // Inlining leaves pointers of the wrong type where a call had such an argument. Legalisation runs
  // passes that take them, and then one that repairs them.
  WR_PASS_TAKES_LOOSE_POINTERS = 1 << 9,
  WR_PASS_REPAIRS_POINTERS = 1 << 10,
} wr_pass_trait;

// Something that a pass asks of its input. A list of them ends with a zeroed one.
typedef struct {
  // What the pass, or the validator after it, says where that is not met; "" if it says nothing.
  const char *sign;
  const char *meaning;
  const char *exceptions[2]; // With one of these in it, the same message is a true failure.
} wr_precondition;

typedef struct {
  const char *flag;
  const char *class_name; // In SPIRV-Tools' source; NULL for no single class.
  unsigned recipes;       // A bit for each recipe that it is, or that holds it in some release.
  // Sample arguments, separated by '|'. An empty one means that the flag may stand alone, as does
  // NULL.
  const char *arguments;
  const char *shared_code; // Names the code that it shares with other passes; NULL for none.
  unsigned traits, clauses;
  const wr_precondition *preconditions;
} wr_pass;

extern const wr_pass wr_passes[];
extern const size_t wr_pass_count;

// A flag may have its argument attached. One that has no row has no traits and no clauses.
const wr_pass *wr_pass_find(const char *flag);
// Whether it has any of the traits.
bool wr_pass_has(const char *flag, unsigned traits);
bool wr_passes_have(wr_strings flags, unsigned traits);
unsigned wr_pass_clauses(const char *flag);
wr_contract wr_passes_contract(wr_strings flags);
// What the message shows the pass, or a pass of the recipe, to have been denied; or NULL.
const char *wr_pass_broken_precondition(const char *flag, const char *message);
// The flag without its argument.
const char *wr_pass_name(wr_arena *arena, const char *flag);
