// Files and folders. Every error message starts with the path.
#pragma once

#include "core/base/error.h"
#include "core/base/vector.h"

enum { WR_FILE_SIZE_LIMIT = 64 << 20 };

// The data is word-aligned, and followed by a zero byte that `size` does not count.
bool wr_file_read(wr_arena *arena, const char *path, wr_bytes *contents, wr_error *error);
// All of an open file, from its start and in the same form; empty when it cannot be read.
wr_bytes wr_file_read_whole(wr_arena *arena, int file);
// Readers see the old contents or the new, never a part, even after kill -9 or on a full disk.
bool wr_file_write(const char *path, wr_bytes contents, wr_error *error);
// Maps the file for all processes to share, and makes it that long if need be; or returns NULL.
void *wr_file_map(const char *path, size_t size, wr_error *error);
bool wr_file_exists(const char *path);
// Whether it is, or links to, a regular file: no folder, pipe or device.
bool wr_file_is_plain(const char *path);
// Whether both paths exist and name one file.
bool wr_file_is_same(const char *first, const char *second);

bool wr_folder_exists(const char *path);
// Creates missing parents too.
bool wr_folder_create(const char *path, wr_error *error);
// A new private folder under $TMPDIR, or NULL.
char *wr_folder_create_temporary(wr_arena *arena, wr_error *error);
// Appends the sorted paths of the folder's entries, without those whose name starts with a dot.
bool wr_folder_list(wr_arena *arena, const char *path, wr_strings *paths, wr_error *error);
// Appends `path` if it is a file, or else all the files below it, in the same way.
bool wr_folder_collect_files(wr_arena *arena, const char *path, wr_strings *paths, wr_error *error);
// Removes a file or a whole tree, without following links.
void wr_folder_remove(const char *path);

char *wr_path_join(wr_arena *arena, const char *folder, const char *name);
const char *wr_path_name(const char *path);
char *wr_path_folder(wr_arena *arena, const char *path);
// What follows the name's last dot, or "".
const char *wr_path_extension(const char *path);
// How many of its parts are "..": the most folders that it can climb.
size_t wr_path_climbs(const char *path);
// The path from the root; the file need not exist.
char *wr_path_absolute(wr_arena *arena, const char *path);
