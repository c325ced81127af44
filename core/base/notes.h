/* What the tap stores besides the spool: the variables of the outermost build tool, and the output that
 * failed compilers meant for the null device. A note is a header, its text, and its output. Nothing here
 * allocates: it runs between vfork and exec. */
#ifndef CORE_BASE_NOTES_H
#define CORE_BASE_NOTES_H

#include "core/base/fingerprint.h"
#include "core/base/layout.h"

#define NOTE_MAGIC UINT32_C(0x7e4b21d6)

enum {
    NOTE_MAX_TEXT = 1024 * 1024,
    NOTE_MAX_OUTPUT = 1024 * 1024,
    /* The file of failures is emptied past this size, since the latest are those that matter. */
    NOTE_MAX_KEPT = 4 * 1024 * 1024,
};

/* A context with this serial and no ninja is that of a process beneath the outermost build tool. */
enum { TAP_BENEATH_TOOL = 1 };

typedef struct {
    uint32_t magic;
    uint32_t text_size; /* of NAME=value entries, or of a folder and arguments; each ends in NUL */
    uint64_t output_size;
    int64_t clock_us;
    int64_t exit_code;
    uint64_t checksum; /* slice_hash of the text and output */
} note_header;

/* Fills in the magic and the checksum of a note whose text and output follow its header. */
slice note_seal(note_header *note);

/* Stands for a secret in a variable's value. In earlier runs, a secret variable has no "=" instead. */
#define NOTE_HIDDEN '\001'

/* Adds a NAME=value entry, if it fits. The note has room for NOTE_MAX_SIZE. */
void note_add_variable(note_header *note, slice entry);

/* Only the fingerprints of the secrets in an argument, or in a whole command line, are kept. */
void note_add_argument(note_header *note, slice argument);

/* The name comes from the line, so tools that receive the same secrets share one file. */
typedef struct {
    char file_name[FINGERPRINT_DIGITS + sizeof RUN_FILE_TAP_PRINTS];
    slice line; /* in the note's room; empty if there is no secret */
} note_prints;

/* The fingerprints of the secrets in the entries and the arguments. */
note_prints note_fingerprint_variables(note_header *note);
/* As note_seal, having taken the secrets out of the entries. */
slice note_seal_variables(note_header *note);

/* The name of the file that takes what a process meant for the null device. */
typedef struct {
    char text[sizeof RUN_FILE_SILENCED + DECIMAL_ROOM];
} silenced_name;
silenced_name note_silenced_name(int64_t pid);

/* How much of a file that a compiler is still writing is worth keeping. */
#define NOTE_MAX_SIZE (sizeof(note_header) + NOTE_MAX_TEXT + NOTE_MAX_OUTPUT)

/* Completes a note from the `size` bytes of a silenced command's file. Empty if the command printed
 * nothing, or replaced the file. */
slice note_of_failure(note_header *note, size_t size, int64_t exit_code, int64_t clock_us);

#endif
