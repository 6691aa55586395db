// A campaign's figures over time, for its progress line and for stats.json.
#pragma once

#include "fuzzers/harness/board.h"
#include "triage/campaign/campaign.h"

typedef struct {
  double seconds; // Earlier campaigns on the folder included.
  uint64_t runs, coverage;
  size_t findings;
} wr_moment;

enum { WR_TIMELINE_LIMIT = 512 };

typedef struct {
  const wr_campaign_settings *settings;
  const wr_board *board;
  const char *toolchain;
  uint64_t tested_at_start;
  double earlier_seconds;
  wr_moment now, timeline[WR_TIMELINE_LIMIT];
  size_t moment_count;
} wr_statistics;

// Takes up the timeline of the folder's stats.json.
void wr_statistics_start(wr_statistics *statistics, const wr_campaign_settings *settings,
                         const wr_board *board, const char *toolchain);
// `seconds` is the time that this campaign has fuzzed.
void wr_statistics_update(wr_statistics *statistics, double seconds);
bool wr_statistics_write(const wr_statistics *statistics, wr_error *error);
// What `coverage` counts: "edges" or "features".
const char *wr_statistics_coverage_unit(const wr_statistics *statistics);
