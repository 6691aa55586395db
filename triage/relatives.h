// Some failures are a stored finding's although their signature is another.
#pragma once

#include "core/case/case.h"

// The signature of the finding in DIR under which this one is to be counted, or NULL.
wr_signature *wr_relative_of(wr_arena *arena, const char *folder, const wr_finding *finding);
