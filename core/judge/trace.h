// Calls tools for the judge, and keeps the trace of those calls from which a verdict is made.
#pragma once

#include "core/judge/judge.h"

typedef struct {
  wr_arena *arena;
  const wr_judge *judge;
  WR_VECTOR(wr_step_run *) runs; // Shorten it to forget calls that turned out not to matter.
  const char *folder;            // Of described commands; NULL until one has run.
  // What a verdict says of the step that is under way.
  wr_strings passes;
  bool holds_several;
  wr_words before;
} wr_trace;

// `input` and `output` name the files in the recorded command. `output` may be NULL.
wr_tool_result wr_trace_call(wr_trace *trace, wr_tool_request request, const char *input,
                             const char *output, bool is_validation);
// NULL if the tool succeeded or declined.
wr_verdict *wr_trace_death(const wr_trace *trace, const wr_tool_request *request,
                           const wr_tool_result *result);
// Names the tool and the last of the passes in a finding that blames nobody yet.
wr_verdict *wr_trace_blame(const wr_trace *trace, wr_verdict *verdict, const char *tool,
                           wr_strings passes);
// Gives the verdict the calls so far, and what is known of the step.
wr_verdict *wr_trace_close(const wr_trace *trace, wr_verdict *verdict);
// The verdict on a worker that died in a tool, from the note that its last call left.
wr_verdict *wr_trace_recover(wr_arena *arena, const wr_sandbox_reply *reply);
