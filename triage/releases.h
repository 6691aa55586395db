// Tells two causes apart by a second toolchain, which has one of them and not the other. That is
// the linked tools where others are under test, or else the programs on PATH.
#pragma once

#include "core/judge/worker.h"

// Whether the second toolchain gets the finding's case right, and yet fails on the earlier case
// in `kind` and `culprit`. A rewrite that an older release lacks can lead to the same bug, so where
// the two cases `agree` in a stack or a complaint, only a build of the same release is asked.
bool wr_releases_refute(const wr_worker_settings *tested, const wr_finding *finding,
                        const wr_case *earlier, const char *kind, const char *culprit, bool agree);
