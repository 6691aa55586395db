// One fault can have several signatures: several passes run the same code, and one wrong value
// draws many complaints.
#pragma once

#include "core/case/case.h"

#define WR_FINDINGS_FOLDER "findings"

// What all the signatures of one fault have in common, in parts as a signature is.
const char *wr_fault_of(wr_arena *arena, const char *signature);
// The name of the fault's folder there: a readable slug and a short hash.
const char *wr_fault_id(wr_arena *arena, const char *signature);
// Whether a failure that is not yet reduced has the marks of a finding in DIR.
bool wr_fault_may_be_stored(const char *folder, const wr_verdict *verdict);
