// Writes what a finding's folder holds, but for the reports that Python makes of it.
#pragma once

#include "triage/replay.h"

bool wr_finding_files_write(const char *path, const wr_finding *finding,
                            const wr_worker_settings *tested, const wr_second_opinion *opinion,
                            wr_error *error);
