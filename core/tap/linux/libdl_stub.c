/* Stands in for libdl.so.2 when the tap is linked, and never runs. glibc 2.34 moved dlsym into libc, and a
 * tap that expects it there, under any version, cannot load on an older one. */
#include <stddef.h>

void *dlsym(void *library, const char *name);

void *dlsym(void *library, const char *name)
{
    (void)library, (void)name;
    return NULL;
}
