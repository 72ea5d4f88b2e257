// Files and folders. A failure is reported with the path and its cause.
#pragma once

#include "base/janitor.h"

#include <stdbool.h>
#include <stdio.h>

// A file that is installed beside the running program. The caller frees the path.
char *beside_program(const char *name);

// The path if it stays inside this folder, and otherwise only its last part: results are published.
const char *publishable_path(const char *path);

// Leaves only the last part of each that stands in the text. The caller frees the copy.
char *without_absolute_paths(const char *text);

// Makes the folder with its parents, and proves that it can be written.
bool make_writable_folder(const char *path);
char *make_scratch_folder(void);

// The whole file with a NUL after it, or NULL.
char *read_file(const char *path, size_t most_bytes, size_t *bytes);

// The same for a file that a user saved: without a byte order mark, and refused unless it is text.
char *read_text(const char *path, size_t most_bytes);

// As digest_of; NULL, with no complaint, for what is no readable file.
char *digest_of_file(const char *path);

// A file that takes the place of `path` only once it is whole.
struct replacement {
    FILE *file;
    char *path;
    char *partial_path;
};

bool replacement_open(struct replacement *replacement, const char *folder, const char *name);
bool replacement_commit(struct replacement *replacement);
bool write_file(const char *folder, const char *name, const void *content, size_t bytes);
bool write_text_file(const char *folder, const char *name, const char *text);
