// One cause can have several signatures: several passes run the same code, and one wrong value
// draws many complaints.
#pragma once

#include "triage/causes/signature.h"

#define WR_FINDINGS_FOLDER "findings"

// Whether the validator says no more than that an id is not defined, which any pass can bring
// about.
bool wr_cause_is_undefined_id(const char *complaint);
// The name of the code that a pass shares with others, or else the flag itself.
const char *wr_cause_code_of(const char *flag);
// What all the signatures of one cause have in common, as text.
const char *wr_cause_of(wr_arena *arena, const wr_signature *signature);
// The name of the cause's folder there: a readable slug and a short hash.
const char *wr_cause_id(wr_arena *arena, const wr_signature *signature);
// Whether a failure that is not yet reduced may have the cause of a finding in DIR.
bool wr_cause_may_be_stored(const char *folder, const wr_verdict *verdict);
