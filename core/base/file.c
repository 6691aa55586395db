#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"

static bool fail_with_errno(const char *path, const char *action, wr_error *error) {
  return WR_FAIL(error, "%s: cannot %s: %s", path, action, strerror(errno));
}

static bool fail_too_large(const char *path, wr_error *error) {
  return WR_FAIL(error, "%s: larger than the limit of %d MiB", path, WR_FILE_SIZE_LIMIT >> 20);
}

// Reads to the end, because a pipe does not tell its size.
static bool read_all(wr_arena *arena, int file, const char *path, wr_bytes *contents,
                     wr_error *error) {
  struct stat status;
  if (fstat(file, &status)) return fail_with_errno(path, "read", error);
  if (status.st_size > WR_FILE_SIZE_LIMIT) return fail_too_large(path, error);
  WR_VECTOR(uint8_t) data = {0};
  WR_RESERVE(arena, &data, status.st_size ? (size_t)status.st_size + 2 : 4096);
  for (;;) {
    WR_RESERVE(arena, &data, 2);
    ssize_t size = read(file, data.items + data.count, data.capacity - data.count - 1);
    if (size == 0) break;
    if (size < 0 && errno == EINTR) continue;
    if (size < 0) return fail_with_errno(path, "read", error);
    data.count += (size_t)size;
    if (data.count > WR_FILE_SIZE_LIMIT) return fail_too_large(path, error);
  }
  *contents = (wr_bytes){data.items, data.count};
  return true;
}

bool wr_file_read(wr_arena *arena, const char *path, wr_bytes *contents, wr_error *error) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return fail_with_errno(path, "open", error);
  bool succeeded = read_all(arena, file, path, contents, error);
  close(file);
  return succeeded;
}

wr_bytes wr_file_read_whole(wr_arena *arena, int file) {
  wr_bytes contents;
  if (lseek(file, 0, SEEK_SET) || !read_all(arena, file, "", &contents, NULL))
    return wr_string_as_bytes("");
  return contents;
}

static bool write_and_close(int file, wr_bytes contents) {
  while (file >= 0 && contents.size) {
    ssize_t size = write(file, contents.data, contents.size);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) break;
    contents = (wr_bytes){contents.data + size, contents.size - (size_t)size};
  }
  return file >= 0 && !close(file) && !contents.size;
}

bool wr_file_write(const char *path, wr_bytes contents, wr_error *error) {
  struct stat status;
  bool exists = !stat(path, &status);
  // A rename would put a plain file in the place of /dev/stdout or a pipe.
  if (exists && !S_ISREG(status.st_mode))
    return write_and_close(open(path, O_WRONLY | O_CLOEXEC), contents) ||
           fail_with_errno(path, "write", error);

  WR_SCOPED_ARENA(arena);
  char resolved[PATH_MAX];
  const char *target = exists && realpath(path, resolved) ? resolved : path;
  const char *partial =
      wr_arena_format(&arena, "%s/.%.200s.%d.partial", wr_path_folder(&arena, target),
                      wr_path_name(target), (int)getpid());
  int file = open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (write_and_close(file, contents) && !rename(partial, target)) return true;
  fail_with_errno(path, "write", error);
  unlink(partial);
  return false;
}

void *wr_file_map(const char *path, size_t size, wr_error *error) {
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // With its blocks allocated now, a disk that fills up later cannot fault a write to the mapping.
  int cause = file < 0 ? errno : posix_fallocate(file, 0, (off_t)size);
  void *data = cause ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (data == MAP_FAILED)
    wr_error_set(error, "%s: cannot map: %s", path, strerror(cause ? cause : errno));
  if (file >= 0) close(file);
  return data == MAP_FAILED ? NULL : data;
}

bool wr_file_exists(const char *path) {
  struct stat status;
  return !stat(path, &status) && !S_ISDIR(status.st_mode);
}

bool wr_file_is_plain(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode);
}

bool wr_file_is_same(const char *first, const char *second) {
  struct stat one, other;
  return !stat(first, &one) && !stat(second, &other) && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

bool wr_folder_exists(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool wr_folder_create(const char *path, wr_error *error) {
  WR_SCOPED_ARENA(arena);
  char *prefix = wr_arena_string(&arena, path);
  for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    mkdir(prefix, 0777);
    *slash = '/';
  }
  if (!mkdir(path, 0777) || wr_folder_exists(path)) return true;
  return fail_with_errno(path, "create the folder", error);
}

char *wr_folder_create_temporary(wr_arena *arena, wr_error *error) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent) parent = "/tmp";
  char *path = wr_path_absolute(arena, wr_path_join(arena, parent, "wringer-XXXXXX"));
  if (mkdtemp(path)) return path;
  fail_with_errno(parent, "create a temporary folder", error);
  return NULL;
}

bool wr_folder_list(wr_arena *arena, const char *path, wr_strings *paths, wr_error *error) {
  DIR *folder = opendir(path);
  if (!folder) return fail_with_errno(path, "open", error);
  size_t first = paths->count;
  for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
    if (entry->d_name[0] != '.') WR_PUSH(arena, paths, wr_path_join(arena, path, entry->d_name));
  }
  closedir(folder);
  if (paths->count > first)
    wr_strings_sort((wr_strings){paths->items + first, paths->count - first, 0});
  return true;
}

bool wr_folder_collect_files(wr_arena *arena, const char *path, wr_strings *paths,
                             wr_error *error) {
  struct stat status;
  if (stat(path, &status)) return fail_with_errno(path, "open", error);
  if (!S_ISDIR(status.st_mode)) {
    WR_PUSH(arena, paths, path);
    return true;
  }
  wr_strings entries = {0};
  if (!wr_folder_list(arena, path, &entries, error)) return false;
  WR_FOREACH(entry, &entries) {
    // A link to a folder could form a cycle, so only links to files are followed.
    if (!lstat(*entry, &status) && S_ISDIR(status.st_mode)) {
      if (!wr_folder_collect_files(arena, *entry, paths, error)) return false;
    } else if (!stat(*entry, &status) && S_ISREG(status.st_mode)) {
      WR_PUSH(arena, paths, *entry);
    }
  }
  return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  remove(path);
  return 0;
}

void wr_folder_remove(const char *path) {
  enum { OPEN_FOLDERS = 16 };
  nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *wr_path_join(wr_arena *arena, const char *folder, const char *name) {
  return wr_arena_format(arena, "%s%s%s", folder, wr_string_ends_with(folder, "/") ? "" : "/",
                         name);
}

const char *wr_path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *wr_path_folder(wr_arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return wr_arena_string(arena, ".");
  return wr_arena_substring(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *wr_path_extension(const char *path) {
  const char *dot = strrchr(wr_path_name(path), '.');
  return dot ? dot + 1 : "";
}

size_t wr_path_climbs(const char *path) {
  WR_SCOPED_ARENA(arena);
  wr_strings parts = wr_string_split(&arena, path, "/");
  size_t climbs = 0;
  WR_FOREACH(part, &parts) climbs += !strcmp(*part, "..");
  return climbs;
}

char *wr_path_absolute(wr_arena *arena, const char *path) {
  char current[PATH_MAX];
  if (path[0] == '/' || !getcwd(current, sizeof current)) return wr_arena_string(arena, path);
  return wr_path_join(arena, current, path);
}
