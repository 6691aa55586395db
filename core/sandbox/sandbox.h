// Answers requests in a child process that lives for many of them, and is forked again when it
// dies.
#pragma once

#include "core/sandbox/death.h"

enum { WR_DEFAULT_TIMEOUT_SECONDS = 10, WR_DEFAULT_MEMORY_LIMIT_MIB = 2048 };

// What the child is doing, kept where its parent can read it after a death.
typedef struct {
  const char *volatile namespaces; // Those of the linked tool that is running; NULL while none is.
  volatile uint32_t call_count;
  volatile double share_withheld; // Of a tool's time limit, for the present request.
  size_t note_size;
  uint8_t note[8 << 20]; // The job's own.
} wr_activity;

typedef struct {
  const ProtobufCMessageDescriptor *request_type, *answer_type;
  // It sees `context` as it was when the child was last started.
  const void *(*answer)(wr_arena *arena, wr_activity *activity, const void *request, void *context);
  void *context;
  void (*dying)(void *context); // May be NULL. The child calls it last, from a signal handler.
} wr_sandbox_job;

typedef struct {
  void *answer; // NULL unless the ending is SUCCEEDED.
  wr_ending ending;
  wr_death death;
  const char *log;
  const wr_activity *activity; // As a dead child left it.
} wr_sandbox_reply;

typedef struct wr_sandbox wr_sandbox;

// The limits with defaults in the place of zeros.
wr_process_limits wr_sandbox_limits(wr_process_limits limits);
// The child starts on first use, and ends with the caller at the latest.
wr_sandbox *wr_sandbox_create(wr_sandbox_job job, wr_process_limits limits);
void wr_sandbox_destroy(wr_sandbox *sandbox);
// The next request gets a new child, which inherits what this process has done since.
void wr_sandbox_restart(wr_sandbox *sandbox);
void wr_sandbox_send(wr_sandbox *sandbox, const ProtobufCMessage *request);
// After a request, this file is readable once receiving would not wait; -1 if that is so already.
int wr_sandbox_socket(const wr_sandbox *sandbox);
wr_sandbox_reply wr_sandbox_receive(wr_arena *arena, wr_sandbox *sandbox);
