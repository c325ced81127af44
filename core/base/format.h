/* Quantities as people read them. A negative one is unknown, and gives "-". */
#ifndef CORE_BASE_FORMAT_H
#define CORE_BASE_FORMAT_H

#include <stdint.h>

typedef struct {
    char text[48];
} short_text;

/* "812B", "3.4M", "21G": powers of 1024. */
short_text format_bytes(int64_t bytes);
/* "0.4s", "12s", "11m 02s", "2h 41m". */
short_text format_duration(int64_t ms);

/* "exit 2", or for a Windows crash its name and code: "access violation, 0xC0000005". */
short_text format_exit(int64_t exit_code);

#endif
