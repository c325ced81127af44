/* shell_script SHELL DIR VALUE PROGRAM ARGUMENT...
 * Prints what a user of that shell would paste to enter DIR, set PASTED to VALUE, unset GONE and run the
 * rest. */
#include "core/platform/platform.h"
#include "core/text/shell.h"

int main(int argc, char **argv)
{
    shell_kind shell;
    if (argc < 5 || !shell_named(argv[1], &shell)) {
        return 2;
    }
    buf script = {0};
    shell_add_cd(&script, shell, argv[2]);
    buf_putc(&script, '\n');
    shell_add_set(&script, shell, "PASTED", argv[3]);
    buf_putc(&script, '\n');
    shell_add_set(&script, shell, "GONE", NULL);
    buf_printf(&script, "\n%s", argv[4]);
    for (int i = 5; i < argc; i++) {
        buf_putc(&script, ' ');
        shell_add_word(&script, shell, slice_of(argv[i]));
    }
    buf_putc(&script, '\n');
    const bool written = os_write(OS_STDOUT, buf_slice(&script)) == OS_WRITTEN;
    buf_free(&script);
    return !written;
}
