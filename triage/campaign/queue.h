// Takes the failing cases that the engines queue through triage, each in a process of its own.
// A case leaves the queue only when its result is stored.
#pragma once

#include "triage/campaign/campaign.h"

typedef struct wr_queue wr_queue;

// How far down the queue work is started.
typedef enum {
  WR_QUEUE_NOTHING,
  WR_QUEUE_NEW_KEYS,
  WR_QUEUE_PROMISING, // Also the first few cases of a key that may hide many causes.
  WR_QUEUE_EVERYTHING,
} wr_queue_reach;

// Known findings and failures are counted in `result`.
wr_queue *wr_queue_create(wr_arena *arena, const wr_campaign_settings *settings,
                          wr_campaign_result *result);
// Collects finished work, and starts more, the most urgent first, until a process is at it for each
// job. Returns how many are. A slow case is one that runs into a limit.
size_t wr_queue_tend(wr_queue *queue, wr_queue_reach reach, bool takes_slow);
void wr_queue_stop(wr_queue *queue);
size_t wr_queue_length(const wr_queue *queue);
