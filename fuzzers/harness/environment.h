// How a fuzz target is set up. Engines own the command line, so it is all in the environment.
#pragma once

// For anyone who runs a target.
#define WR_ENV_TARGET "WRINGER_TARGET" // Overrides the end of the program's name.
#define WR_ENV_PASSES "WRINGER_PASSES" // As --passes.
#define WR_ENV_SUPPRESSIONS "WRINGER_SUPPRESSIONS"
#define WR_ENV_RECORD "WRINGER_RECORD" // A folder. A finding is saved there, and ends nothing.

// From `wringer fuzz`. With a campaign, findings go to its queue and the target runs on.
#define WR_ENV_CAMPAIGN "WRINGER_CAMPAIGN"
#define WR_ENV_BOARD "WRINGER_BOARD"
#define WR_ENV_PAUSE "WRINGER_PAUSE" // While this file exists, triage has the engine's core.
#define WR_ENV_TOOLCHAIN "WRINGER_TOOLCHAIN"
#define WR_ENV_COMPILER "WRINGER_COMPILER"
#define WR_ENV_OPTIONS "WRINGER_OPTIONS" // Tool options for every case.
#define WR_ENV_TIMEOUT "WRINGER_TIMEOUT"
#define WR_ENV_MEMORY_LIMIT "WRINGER_MEMORY_LIMIT"
#define WR_ENV_TWICE "WRINGER_TWICE"
#define WR_ENV_PATCH "WRINGER_PATCH" // These three as the flags of the same names.
#define WR_ENV_CHECKOUT "WRINGER_CHECKOUT"
#define WR_ENV_BASELINE "WRINGER_BASELINE"
#define WR_ENV_REPEATABLE "WRINGER_REPEATABLE" // No choice may depend on a clock.

// Folders in the campaign's. Cases in the queue sort by urgency, and the names of those that are
// the first of their key start with WR_FIRST_SAMPLE.
#define WR_CORPUS_FOLDER "corpus"
#define WR_QUEUE_FOLDER "queue"
#define WR_ERRORS_FOLDER "errors"
#define WR_FIRST_SAMPLE "000-"
#define WR_LATER_SAMPLES "008-" // Those that sort before it are likely to show a new bug.
#define WR_SLOW_SAMPLE "slow-"  // In the name of a case that runs into a limit.
// In the name of a case that no finding explained when it was queued.
#define WR_UNEXPLAINED_SAMPLE "unexplained-"
