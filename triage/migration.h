// Reads stored findings of every format version.
#pragma once

#include "core/case/case.h"

// The finding in today's form, or NULL if it is damaged. One from version 1 has no trace.
wr_finding *wr_finding_read(wr_arena *arena, wr_bytes bytes);
