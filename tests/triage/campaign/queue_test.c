// The order in which a campaign takes up its failing cases.
#include "triage/campaign/queue.h"

#include <unistd.h>

#include "core/base/file.h"
#include "fuzzers/harness/environment.h"
#include "tests/support/fake.h"
#include "triage/store.h"

static void enqueue(wr_arena *arena, const char *folder, const char *name, const char *opcode,
                    const char *pass) {
  const char *queue = wr_path_join(arena, folder, WR_QUEUE_FOLDER);
  assert_true(wr_folder_create(queue, NULL));
  assert_true(wr_file_write(wr_path_join(arena, queue, name),
                            wr_case_encode(arena, wr_fake_case(arena, opcode, pass)), NULL));
}

WR_TEST(slow_and_later_cases_wait_for_the_others_and_are_not_lost) {
  const char *folder = wr_test_scratch_path(arena, "out");
  const char *bugs = "--merge-blocks crashes;--code-sink crashes;--ccp breaks OpUMod";
  wr_campaign_settings settings = {
      {.folder = folder,
       .worker.toolchain_prefix = wr_fake_toolchain(arena, "new", bugs),
       .known.baseline = wr_fake_toolchain(arena, "old", "--merge-blocks crashes"),
       .in_campaign = true},
      .jobs = 1,
      .progress = stderr};
  enqueue(arena, folder, WR_LATER_SAMPLES "a.case", "OpIMul", "--merge-blocks");
  enqueue(arena, folder, WR_FIRST_SAMPLE WR_SLOW_SAMPLE "b.case", "OpIMul", "--code-sink");
  enqueue(arena, folder, WR_FIRST_SAMPLE "z.case", "OpUMod", "--ccp");
  wr_campaign_result result = {0};
  wr_queue *queue = wr_queue_create(arena, &settings, &result);

  while (wr_queue_tend(queue, WR_QUEUE_PROMISING, false)) usleep(10000);
  assert_int_equal(wr_store_ids(arena, folder).count, 1);
  assert_int_equal(result.known, 0);
  assert_int_equal(wr_queue_length(queue), 2);

  while (wr_queue_tend(queue, WR_QUEUE_EVERYTHING, true)) usleep(10000);
  assert_int_equal(wr_store_ids(arena, folder).count, 2);
  assert_int_equal(result.known, 1);
  assert_int_equal(wr_queue_length(queue), 0);
}
