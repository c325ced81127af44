/* Whether a file in the working tree holds what a blob does. */
#ifndef CORE_SOURCE_CONTENT_H
#define CORE_SOURCE_CONTENT_H

#include "core/source/repository.h"

typedef enum { CONTENT_SAME, CONTENT_DIFFERENT, CONTENT_UNSURE } content_verdict;

typedef struct {
    git_repository *repo;
    const char *root;
    bool trusts_modes;
    bool has_links;       /* else a link is checked out as a file that holds its target */
    bool knows_line_ends; /* else git may have settings for them that libgit2 did not find */
} content_reader;

/* What the file was, when it last had the content in question. */
typedef struct {
    git_oid id;
    uint32_t mode;
    uint32_t size; /* in the working tree, modulo 2^32; zero if that is not known */
} content_known;

content_reader content_reader_for(git_repository *repo, const char *root);
/* The mode that git would give what was found. Zero for what it cannot track. */
uint32_t content_mode(const content_reader *reader, const os_entry *found, uint32_t known_mode);
/* Whether git passes the file through a conversion that libgit2 lacks, such as LFS. */
bool content_is_filtered(const content_reader *reader, const char *path);
/* Gives the file's own `id` too, or zero if it cannot be read. */
content_verdict content_compare(const content_reader *reader, const char *path, const os_entry *found,
                                const content_known *known, git_oid *id);

#endif
