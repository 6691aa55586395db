// The one collector of stacks: it names the addresses that a watchdog or a tracer recorded.
#pragma once

#include <signal.h>

#include "core/base/map.h"
#include "core/case/case.h"

enum { WR_MOST_FRAMES = 96 };

// What is recorded while a process dies, when nothing may be allocated.
typedef struct {
  wr_ending ending; // SUCCEEDED while the process lives.
  siginfo_t fault;  // Zeroed if no signal came.
  bool overflowed_stack;
  bool had_no_room; // An allocation had just failed, or the next would.
  size_t frame_count;
  void *frames[WR_MOST_FRAMES]; // Each lies inside the instruction that its frame was executing.
} wr_last_moment;

// It holds no pointer, so that it can pass through shared memory.
typedef struct {
  int signal;
  bool overflowed;
  bool wild_access; // A fault far from address 0.
  size_t count;
  struct {
    char name[256];         // "Loop::GetPreHeader", or "libigc.so+0x3b1505" without a symbol.
    char file[128];         // The program or library, without its folder.
  } frames[WR_MOST_FRAMES]; // Innermost first, without those of the C and C++ runtimes.
} wr_stack;

// The files that a process has loaded, and the names looked up in them so far.
typedef struct {
  struct Dwfl *image; // NULL without memory.
  wr_arena arena;
  wr_map names;
} wr_symbols;

// This process's own symbols also serve for a child that was forked from it.
wr_symbols wr_symbols_open(pid_t process);
void wr_symbols_release(wr_symbols *symbols);
// Unless `namespaces` is NULL, it keeps only the functions whose full name has one of its words.
void wr_stack_collect(wr_symbols *symbols, const wr_last_moment *moment, const char *namespaces,
                      wr_stack *stack);
// "Loop::GetPreHeader" for a demangled name with namespaces, template arguments and parameters.
const char *wr_symbol_shorten(wr_arena *arena, const char *demangled);
const char *wr_symbol_demangle(wr_arena *arena, const char *raw);
