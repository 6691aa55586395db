// Runs Amber scripts, and makes cases of them.
#pragma once

#include "core/import/amber/contents.h"
#include "core/import/import.h"

// Runs the case's only input somewhere else than in the interpreter, and returns what became of it.
typedef wr_input *wr_amber_dispatcher(wr_arena *arena, void *context, const wr_case *dispatch,
                                      wr_error *error);

typedef struct {
  wr_import_options import;
  wr_strings passes;               // For every shader, after the script's own.
  wr_run_options run;              // Its step limit, which must be set, is for the whole script.
  wr_amber_dispatcher *dispatcher; // May be NULL.
  void *context;
} wr_amber_options;

typedef struct {
  // OK: every expectation is met. FINDING: one is not. Otherwise `reason` says what stood in the
  // way.
  wr_exit_status status;
  wr_run_status run_status; // Of the dispatch that ended the script, or OK.
  const char *reason;
  size_t met_count;
  wr_strings failures;               // "LINE: what was expected and found"
  const wr_amber_contents *contents; // By buffer, at the end.
} wr_amber_result;

wr_amber_result wr_amber_run(wr_arena *arena, const wr_amber_script *script,
                             const wr_amber_options *options);

// The shader of the first dispatch, or of the first whose shader or entry point has the name in
// `options`, with the inputs that the script gives it.
wr_case *wr_amber_import(wr_arena *arena, const char *path, const char *text,
                         const wr_import_options *options, wr_error *error);
// For each piece of code that a script dispatches, a name that picks it there.
wr_strings wr_amber_shader_names(wr_arena *arena, const char *path, const char *text);
