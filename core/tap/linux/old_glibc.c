/* The tap's own copies of two functions. Taking glibc's would keep a program that brings a glibc from before
 * 2.17 from starting. */
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

void *memcpy(void *to, const void *from, size_t size)
{
    return memmove(to, from, size);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    return (int)syscall(SYS_clock_gettime, clock, now);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
