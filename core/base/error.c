#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void wr_error_set(wr_error *error, const char *format, ...) {
  if (!error) return;
  wr_error fresh; // The arguments may quote the old message.
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
  va_end(arguments);
  *error = fresh;
}

void wr_error_locate(wr_error *error, const char *format, ...) {
  if (!error) return;
  wr_error place;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(place.message, sizeof place.message, format, arguments);
  va_end(arguments);
  wr_error_set(error, "%s: %s", place.message, error->message);
}
