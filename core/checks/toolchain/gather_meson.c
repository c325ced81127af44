/* What Meson has chosen in the build folder, as the facts that CMake's cache gives. Nothing that it names is
 * run: the folder may be untrusted. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"

static void read_compiler(snapshot *s, language_id id, const char *language)
{
    static const char *const families[] = {[FAMILY_GCC] = "gcc",
                                           [FAMILY_CLANG] = "clang clang-cl",
                                           [FAMILY_MSVC] = "msvc",
                                           [FAMILY_INTEL] = "intel-llvm intel-llvm-cl"};
    cache_facts *cache = &s->cache;
    const meson_compiler *chosen = meson_folder_compiler(&cache->meson, language);
    if (!chosen) {
        return;
    }

    buf command = {0};
    for (const char *const *word = chosen->command; *word; word++) {
        buf_printf(&command, "\"%s\" ", *word);
    }
    compiler_facts *c = &cache->compilers[id];
    *c = compiler_named(s, arena_printf(&s->memory, "Meson's %s compiler", language), buf_text(&command));
    buf_free(&command);
    const char *flags = arena_printf(&s->memory, "%s_args", language);
    compiler_add_flags(s, c, flags, variables_get(&cache->meson.options, flags));

    c->tool = cache->is_foreign ? (tool_facts){0} : disk_find_program(s, c->program);
    c->tool.path = c->tool.path ? c->tool.path : c->program;
    c->tool.version = chosen->version;
    for (compiler_family family = FAMILY_GCC; family <= FAMILY_INTEL; family++) {
        if (words_include(families[family], slice_of(chosen->id))) {
            c->family = family;
        }
    }
    if (!c->target && cache->meson.cpu_family) {
        const machine named = machine_named(slice_of(cache->meson.cpu_family));
        c->target = named ? named : MACHINE_OTHER;
    }
}

static void add_machine_file(snapshot *s, buf *text, const char *name)
{
    const slice content = disk_read(s, s->cache.meson.source_dir, name);
    buf_printf(text, "\n%s", content.data);
}

void gather_meson(snapshot *s, const char *dir)
{
    cache_facts *cache = &s->cache;
    const meson_folder *meson = &cache->meson;
    if (!meson_folder_read(dir, &cache->meson)) {
        return;
    }

    cache->is_meson = true;
    cache->path = join_path(&s->memory, dir, MESON_OPTIONS_FILE);
    cache->source_dir = meson->source_dir;
    cache->made_in = meson->build_dir;
    cache->is_foreign =
        meson->source_dir && path_starts_with_drive(slice_of(meson->source_dir)) != s->windows;
    cache->cross = meson->cross_files.count ? "the cross file of the build folder" : NULL;

    /* Meson tries a compiler only when it chooses it. */
    const char *const *tried = disk_glob(&s->memory, dir, "meson-private/sanity*");
    gather_first_configure(s, tried[0]);
    read_compiler(s, LANGUAGE_C, "c");
    read_compiler(s, LANGUAGE_CXX, "cpp");

    buf files = {0};
    for (size_t i = 0; i < meson->native_files.count; i++) {
        add_machine_file(s, &files, meson->native_files.items[i]);
    }
    for (size_t i = 0; i < meson->cross_files.count; i++) {
        add_machine_file(s, &files, meson->cross_files.items[i]);
    }
    cache->machine_files = arena_take_buf(&s->memory, &files);
}
