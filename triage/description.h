// finding.json: all that the reports and users' scripts need of a finding.
#pragma once

#include "triage/history.h"
#include "triage/reproduction.h"

// The members that come from the leading case and its verdict.
cJSON *wr_description_create(const char *id, const wr_finding *finding,
                             const wr_worker_settings *tested);
// "files" and "commands".
void wr_description_add_reproduction(cJSON *json, wr_reproduction reproduction);
// Sets the members that change as time goes on, and those that the first release did not write.
void wr_description_update(cJSON *json, const wr_finding *finding, const wr_history *history);
