// Takes the failing cases that the engines queue through triage, each in a process of its own.
// A case leaves the queue only when its result is stored.
#pragma once

#include "triage/campaign/campaign.h"

typedef struct wr_queue wr_queue;

// Known findings and failures are counted in `result`.
wr_queue *wr_queue_create(wr_arena *arena, const wr_campaign_settings *settings,
                          wr_campaign_result *result);
// Collects finished work, and starts more, the most urgent first, until `process_limit` are at it.
// `only_new_keys` leaves further samples of a key waiting. Returns whether any work is under way.
bool wr_queue_tend(wr_queue *queue, unsigned process_limit, bool only_new_keys);
void wr_queue_stop(wr_queue *queue);
size_t wr_queue_length(const wr_queue *queue);
