// Rules of the specification that the validator does not check. Reduction drops whatever it can, so
// without them it would end on modules about which no tool promises anything.
#pragma once

#include "core/spirv/module.h"

// The first rule that a module breaks although the validator has passed it, or NULL.
const char *wr_unchecked_rule_broken(const wr_module *module);
