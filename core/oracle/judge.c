#include "core/oracle/judge.h"

#include "core/case/message.h"
#include "core/oracle/external.h"
#include "core/oracle/pipeline.h"
#include "core/oracle/source.h"
#include "core/oracle/tasks.h"
#include "core/toolchain/options.h"

static wr_verdict *check_settings(wr_arena *arena, const wr_case *test_case) {
  if (!wr_target_env_is_known(test_case->target_env))
    return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "unknown target environment '%s'",
                             test_case->target_env);
  for (size_t i = 0; i < test_case->n_options; i++) {
    if (!wr_tool_option_find(test_case->options[i]))
      return wr_verdict_create(arena, WR_OUTCOME(BAD_INPUT), "unknown option '%s'",
                               test_case->options[i]);
  }
  return NULL;
}

wr_verdict *wr_judge_case(wr_arena *arena, const wr_judge *judge, const wr_case *test_case) {
  wr_verdict *refusal = check_settings(arena, test_case);
  if (refusal) return refusal;
  if (test_case->task != WR_TASK(OPTIMIZE)) return wr_judge_task(arena, judge, test_case);
  if (*test_case->compiler) return wr_judge_external(arena, judge, test_case);
  switch (test_case->language) {
  case WR_LANGUAGE(SPIRV): return wr_judge_pipeline(arena, judge, test_case, NULL);
  case WR_LANGUAGE(HLSL):
  case WR_LANGUAGE(GLSL): return wr_judge_source(arena, judge, test_case);
  default:
    return wr_verdict_create(
        arena, WR_OUTCOME(INCONCLUSIVE), "this toolchain does not compile %s",
        wr_message_enum_name(arena, &wringer__language__descriptor, test_case->language));
  }
}
