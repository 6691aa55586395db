// A function that can fail takes a wr_error last, and returns false or NULL after filling it.
#pragma once

#include <stdbool.h>

typedef enum {
  WR_EXIT_OK = 0,
  WR_EXIT_FINDING = 1,
  WR_EXIT_BAD_INPUT = 2,
  WR_EXIT_INCONCLUSIVE = 3,
  WR_EXIT_INTERNAL = 4,
} wr_exit_status;

typedef struct {
  char message[1024];
} wr_error;

// Both accept NULL for a caller that wants no message.
void wr_error_set(wr_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Turns "cause" into "place: cause".
void wr_error_locate(wr_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// For `return WR_FAIL(error, "...")`.
#define WR_FAIL(...) (wr_error_set(__VA_ARGS__), false)
#define WR_FAIL_NULL(...) (wr_error_set(__VA_ARGS__), NULL)
