#include "core/judge/worker.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/case/message.h"
#include "core/judge/trace.h"

struct wr_worker {
  wr_worker_settings settings;
  wr_sandbox *sandbox;
  Wringer__WorkerRequest request;
  bool is_warm;
};

// A module of 1,000 words takes a tool a few milliseconds.
static double share_of_limit_for(const wr_case *test_case) {
  enum { BYTES_FOR_WHOLE_LIMIT = 80000 };
  return WR_MIN(0.1 + (double)test_case->shader.len / BYTES_FOR_WHOLE_LIMIT, 1);
}

static const void *judge_request(wr_arena *arena, wr_activity *activity, const void *message,
                                 void *context) {
  const Wringer__WorkerRequest *request = message;
  const wr_worker_settings *settings = context;
  wr_judge judge = {wr_worker_toolchain(settings),
                    activity,
                    .effort = settings->effort,
                    .stepwise = request->stepwise,
                    .trusts_input = request->trusts_input,
                    .ignores_meaning = settings->ignores_meaning};
  judge.toolchain.isolated = false;
  activity->share_withheld = request->trusts_input ? 1 - share_of_limit_for(request->test_case) : 0;
  return settings->job ? settings->job(arena, &judge, request->test_case, settings->context)
                       : wr_judge_case(arena, &judge, request->test_case);
}

wr_worker *wr_worker_create(const wr_worker_settings *settings) {
  wr_worker *worker = malloc(sizeof *worker);
  if (!worker) _exit(WR_EXIT_INTERNAL);
  wr_sandbox_job job = {&wringer__worker_request__descriptor, &wringer__verdict__descriptor,
                        judge_request, &worker->settings};
  *worker = (wr_worker){*settings, wr_sandbox_create(job, wr_worker_toolchain(settings).limits),
                        WRINGER__WORKER_REQUEST__INIT};
  return worker;
}

void wr_worker_destroy(wr_worker *worker) {
  if (worker) wr_sandbox_destroy(worker->sandbox);
  free(worker);
}

// glslang's first compilation of HLSL builds its tables, which takes as long as dozens more. Done
// here, on a harmless shader, it is inherited by every child that replaces a dead one.
static void warm_up(wr_worker *worker, const wr_case *test_case) {
  if (test_case->language != WR_LANGUAGE(HLSL) || worker->is_warm ||
      worker->settings.toolchain_prefix || *test_case->compiler)
    return;
  WR_SCOPED_ARENA(arena);
  wr_case *harmless = wr_case_create(&arena);
  harmless->language = WR_LANGUAGE(HLSL);
  wr_case_set_shader(harmless, wr_string_as_bytes("void main() {}"));
  wr_tool_request request = wr_case_tool_request(harmless, &wr_glslang);
  wr_toolchain_run(&arena, &(wr_toolchain){0}, &request);
  worker->is_warm = true;
  wr_sandbox_restart(worker->sandbox);
}

static void submit(wr_worker *worker, const wr_case *test_case, bool stepwise, bool trusts_input) {
  warm_up(worker, test_case);
  worker->request.test_case = (wr_case *)test_case;
  worker->request.stepwise = stepwise;
  worker->request.trusts_input = trusts_input;
  wr_sandbox_send(worker->sandbox, &worker->request.base);
}

void wr_worker_submit(wr_worker *worker, const wr_case *test_case, bool stepwise) {
  submit(worker, test_case, stepwise, false);
}

static wr_verdict *own_error(wr_arena *arena, const wr_sandbox_reply *reply) {
  if (reply->ending == WR_ENDING(UNAVAILABLE))
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR), "cannot start a worker process: %s",
                             reply->log);
  if (reply->ending == WR_ENDING(KILLED))
    return wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR),
                             "the worker process was killed from outside");
  const wr_verdict *death = wr_death_verdict(arena, reply->ending, &reply->death, reply->log);
  wr_verdict *error = wr_verdict_create(arena, WR_OUTCOME(INTERNAL_ERROR),
                                        "wringer itself failed: %s", death->reason);
  error->log = wr_arena_format(arena, "%s%s\n", death->log,
                               wr_strings_join(arena, WR_FIELD_STRINGS(death, stack), "\n"));
  return error;
}

static wr_verdict *verdict_on_death(wr_arena *arena, const wr_sandbox_reply *reply) {
  bool is_tools =
      reply->activity && reply->activity->namespaces && reply->ending != WR_ENDING(KILLED);
  return is_tools ? wr_trace_recover(arena, reply) : own_error(arena, reply);
}

static wr_verdict *judge_again(wr_arena *arena, wr_worker *worker, wr_verdict *death) {
  wr_worker_submit(worker, worker->request.test_case, death->blames_several);
  return wr_verdict_after_blame(death, wr_worker_collect(arena, worker));
}

wr_verdict *wr_worker_collect(wr_arena *arena, wr_worker *worker) {
  wr_sandbox_reply reply = wr_sandbox_receive(arena, worker->sandbox);
  if (reply.answer) return reply.answer;
  wr_verdict *death = verdict_on_death(arena, &reply);
  return death->blames_several && !worker->request.stepwise ? judge_again(arena, worker, death)
                                                            : death;
}

wr_verdict *wr_worker_judge(wr_arena *arena, wr_worker *worker, const wr_case *test_case) {
  wr_worker_submit(worker, test_case, false);
  return wr_worker_collect(arena, worker);
}

wr_verdict *wr_worker_judge_trusting(wr_arena *arena, wr_worker *worker, const wr_case *test_case,
                                     wr_death_memory memory) {
  submit(worker, test_case, false, true);
  wr_sandbox_reply reply = wr_sandbox_receive(arena, worker->sandbox);
  if (reply.answer) return reply.answer;
  wr_verdict *death = verdict_on_death(arena, &reply);
  if (wr_verdict_is_finding(death) && memory.explains &&
      memory.explains(memory.context, test_case, death))
    return death;
  // It has had only a part of its time.
  return wr_verdict_kind(death) == WR_KIND(HANG) ? wr_worker_judge(arena, worker, test_case)
                                                 : judge_again(arena, worker, death);
}

wr_verdict *wr_judge_safely(wr_arena *arena, const wr_worker_settings *settings,
                            const wr_case *test_case) {
  wr_worker *worker = wr_worker_create(settings);
  wr_verdict *verdict = wr_worker_judge(arena, worker, test_case);
  wr_worker_destroy(worker);
  return verdict;
}

wr_toolchain wr_worker_toolchain(const wr_worker_settings *settings) {
  wr_process_limits limits = {settings->timeout_seconds, settings->memory_limit_mib};
  return (wr_toolchain){settings->toolchain_prefix, true, wr_sandbox_limits(limits)};
}

wr_worker_settings wr_worker_impatient(const wr_worker_settings *settings) {
  wr_worker_settings impatient = *settings;
  impatient.timeout_seconds = wr_worker_toolchain(settings).limits.processor_seconds;
#ifdef WRINGER_COVERAGE
  // Instrumented tools need a second merely to set themselves up.
  impatient.timeout_seconds /= 2;
#else
  impatient.timeout_seconds /= 10;
#endif
  return impatient;
}
