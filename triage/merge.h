// Copies what another DIR holds into this one. Doing so twice changes nothing.
#pragma once

#include "triage/store.h"

// `cases` are all that the finding has in `source`, the leading one first.
bool wr_merge_finding(const char *folder, const char *source, const char *id, wr_findings cases,
                      wr_error *error);
bool wr_merge_corpus(const char *folder, const char *source, wr_error *error);
