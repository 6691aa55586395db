// Swarm testing: each module has a random few of the features, so that those few meet often.
#pragma once

#include "core/base/random.h"
#include "mutators/pipeline/features.h"

// The wanted features and some others, with what they need, and without what is forbidden or
// cannot go with them.
wr_features wr_swarm_choose(wr_random *random, wr_features wanted, wr_features forbidden);
// For some modules, an uncommon feature to make much of, whatever the pass. Else none.
wr_features wr_swarm_theme(wr_random *random);
