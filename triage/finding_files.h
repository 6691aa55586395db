// The files of a finding's folder that derive from finding.pb and its assessment, but for the
// reports that Python makes of them.
#pragma once

#include "core/judge/worker.h"
#include "triage/history.h"

// Writes finding.pb too, and notes the hash of the others in the assessment.
bool wr_finding_files_write(const char *path, const char *id, const wr_finding *finding,
                            wr_assessment *assessment, const wr_worker_settings *tested,
                            wr_error *error);
// Whether they are all as they were written. Those of the first release never are.
bool wr_finding_files_are_whole(const char *path, const wr_assessment *assessment);
