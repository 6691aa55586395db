// The findings of a DIR on one screen of a terminal, or as JSON.
#pragma once

#include <cjson/cJSON.h>
#include <stdio.h>

#include "triage/listing.h"

// The counts, the new and the gravest of the open findings, and where the rest are. With
// `lists_all` it gives every open finding.
void wr_summary_print(FILE *stream, const char *folder, wr_store_entries findings, bool lists_all);
// Under a heading, unless there are none.
void wr_summary_print_list(FILE *stream, const char *heading, wr_store_entries findings);
// Adds the arrays "findings", of the open ones, and "fixed".
void wr_summary_add_json(cJSON *json, wr_store_entries findings);
