/* Stands in for ccache.exe or sccache.exe. Asked for its statistics, it prints the file "counters" and
 * leaves the file "asked". Given a file's name instead, it makes that file its counters. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char **argv)
{
    if (argc < 2 || argv[1][0] != '-') {
        return argc < 2 || !CopyFileA(argv[1], "counters", FALSE);
    }
    FILE *counters = fopen("counters", "r");
    if (!counters) {
        return 1;
    }
    for (int c = getc(counters); c != EOF; c = getc(counters)) {
        putchar(c);
    }
    fclose(counters);
    return !CopyFileA("counters", "asked", FALSE);
}
