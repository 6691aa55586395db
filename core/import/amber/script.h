// The compute part of an Amber script, in either syntax, as declarations and a list of commands.
#pragma once

#include "core/import/amber/type.h"
#include "core/import/format.h"

enum {
  WR_AMBER_BUFFER_LIMIT = 64 << 20,  // Bytes in all buffers together.
  WR_AMBER_DECLARATION_LIMIT = 1024, // Of each of shaders, buffers, pipelines and their bindings.
  WR_AMBER_COMMAND_LIMIT = 1 << 17,
  WR_AMBER_VALUE_LIMIT = 1 << 22, // Numbers written out, in the script and its files.
};

typedef struct {
  const char *name;
  uint32_t line; // Where its text starts.
  wr_format format;
  wr_bytes source;        // Followed by a zero byte.
  const char *target_env; // NULL unless the script names one.
} wr_amber_shader;

typedef struct {
  const char *name;
  size_t index; // In the script's buffers.
  wr_amber_type type;
  size_t size;
  uint8_t *data; // As declared; NULL for zeros.
  uint32_t extent[3], samples;
} wr_amber_buffer;

typedef struct {
  const wr_amber_buffer *buffer;
  wr_resource_kind kind;
  uint32_t set, binding, array_element;
  size_t offset, range; // A range of 0 is the rest.
} wr_amber_binding;

typedef struct {
  uint32_t id;
  wr_amber_type type;
  wr_amber_value value;
} wr_amber_specialization;

typedef struct {
  const char *name;
  size_t index; // In the script's pipelines.
  const wr_amber_shader *shader;
  const char *entry_point;
  wr_strings passes;
  bool has_sampler;
  WR_VECTOR(wr_amber_specialization) specializations;
  WR_VECTOR(wr_amber_binding) bindings;
} wr_amber_pipeline;

typedef enum {
  WR_AMBER_DISPATCH,
  WR_AMBER_WRITE,
  WR_AMBER_COPY,
  WR_AMBER_REPEAT,
  WR_AMBER_EXPECT_VALUES,
  WR_AMBER_EXPECT_PIXELS,
  WR_AMBER_EXPECT_SAME,
  WR_AMBER_EXPECT_CLOSE, // By the root of the mean squared difference.
} wr_amber_action;

// The orders that satisfy a comparison, as a bit set.
enum { WR_AMBER_LESS = 1, WR_AMBER_EQUAL = 2, WR_AMBER_GREATER = 4, WR_AMBER_UNORDERED = 8 };

typedef struct {
  const char *amber_name, *vk_name;
  unsigned orders;
} wr_amber_comparison;

typedef struct {
  struct {
    double amount;
    bool is_percent;
  } components[4];
  size_t count;
} wr_amber_tolerance;

typedef WR_VECTOR(wr_amber_value) wr_amber_values;

typedef struct {
  wr_amber_action action;
  uint32_t line;
  const wr_amber_pipeline *pipeline;
  uint32_t workgroups[3];
  uint32_t repetitions, body_length;     // Of the commands that follow a REPEAT.
  const wr_amber_buffer *buffer, *other; // A copy goes from `other` to `buffer`.
  wr_amber_type type;
  uint32_t offset;
  uint32_t rectangle[4]; // x, y, width and height.
  wr_amber_values values;
  const wr_amber_comparison *comparison;
  wr_amber_tolerance tolerance;
} wr_amber_command;

typedef struct {
  const char *name, *text;
} wr_amber_file;

typedef struct {
  const char *path;
  WR_VECTOR(wr_amber_file) virtual_files;
  WR_VECTOR(wr_amber_shader *) shaders;
  WR_VECTOR(wr_amber_buffer *) buffers;
  WR_VECTOR(wr_amber_pipeline *) pipelines;
  WR_VECTOR(wr_amber_command) commands;
} wr_amber_script;

// The files that the script names are relative to `path`. An error starts with its line and column.
wr_amber_script *wr_amber_parse(wr_arena *arena, const char *path, const char *text,
                                wr_error *error);
