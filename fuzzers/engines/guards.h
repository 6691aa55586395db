// Hands the counters to AFL++'s own runtime, as OSS-Fuzz links it. AFL++'s instrumentation would
// let every worker write to the engine's map, also those that reduce a known bug.
#pragma once

// Moves this process's counters into the map. It does nothing under another engine.
void wr_guards_report(void);
