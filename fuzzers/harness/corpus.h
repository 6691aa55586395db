// A campaign's corpus/ as one engine process sees it, whatever the engine. A case is written when
// it sets a counter that no file sets, and removed when smaller files set all of its counters.
//
// Processes need no lock. They all rank files alike, and write a file before they remove those that
// it replaces, so after any kill the files that are left still set every counter.
#pragma once

#include "core/base/vector.h"
#include "fuzzers/harness/counters.h"

typedef struct wr_corpus wr_corpus;

// `setup` stands for all that decides which counters a case sets. Only files that were written
// under the same are ever removed, so seeds and another toolchain's cases stay. Unless it
// `follows_others`, the folder is read only now.
wr_corpus *wr_corpus_open(wr_arena *arena, const char *folder, uint64_t setup, bool follows_others);
// A file that this process has not run, the smallest first; empty when there is none.
wr_bytes wr_corpus_next(wr_arena *arena, wr_corpus *corpus, size_t size_limit);
// Tells it the counters of a case that showed no bug.
void wr_corpus_offer(wr_corpus *corpus, wr_bytes bytes, const wr_counter_list *counters);
