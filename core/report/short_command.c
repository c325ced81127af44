/* Shortens a long command by what its words mean, in GCC's spelling and in MSVC's. */
#include "core/report/command.h"

#include "core/base/chars.h"
#include "core/base/map.h"
#include "core/base/path.h"
#include "core/parse/readers.h"
#include "core/text/pattern.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

enum { LONGEST_WORD = 600, LONGEST_RESULT = 3000, LONGEST_WHOLE_KIND = 300, SEARCHED_FOR_FOLDERS = 2000 };

/* Those before WORD_OTHER come in hundreds. */
typedef enum {
    WORD_DEPFILE,
    WORD_INCLUDE,
    WORD_DEFINE,
    WORD_LIBRARY_PATH,
    WORD_LIBRARY,
    WORD_OBJECT,
    WORD_SOURCE,
    WORD_OTHER,
    WORD_FLAG,
    WORD_MAIN, /* a program or an output */
    WORD_KIND_COUNT
} word_kind;

/* Each leaves out more than the one before. */
typedef enum { FOLD_UNRELATED, FOLD_BULK, FOLD_ALL_BUT_FLAGS, FOLD_ALL } fold_level;

/* An option is one with its value. */
typedef struct {
    slice text;
    word_kind kind;
    bool is_named;
    bool is_repeat;
} argument;

typedef struct {
    VEC(argument) list;
    size_t sizes[WORD_KIND_COUNT];
    const char *missing_kind;
} argument_list;

/* The first that matches decides. The group is what an error would call it. */
static struct {
    word_kind kind;
    lazy_pattern form;
} forms[] = {
    {WORD_MAIN, {.source = "\\A(?:-o |[-/]F[oe]|(?i:[-/]out:)|--output|&&\\z)"}},
    {WORD_DEPFILE, {.source = "\\A-M[TFQ] "}},
    /* These choose an ABI or a checked library. */
    {WORD_FLAG,
     {.source = "\\A[-/]D "
                "?\"?(?:NDEBUG|_DEBUG|_GLIBCXX_\\w+|_LIBCPP_\\w+|_FORTIFY_SOURCE|_ITERATOR_DEBUG_LEVEL)\\b"}},
    {WORD_DEFINE,
     {.source = "\\A(?![-/]D(?:LL|EBUG|YNAMICBASE)\\z)[-/]D ?[\"']?(?<name>\\w+)(?:[=#(]|[\"']?\\z)"}},
    {WORD_OBJECT, {.source = "\\A(?!-|/\\w+:)(?<name>.+\\.(?i:o|obj|lo|res))[\"']?\\z"}},
    {WORD_INCLUDE,
     {.source = "\\A(?:[-/](?:external:)?I(?![A-Z]{4,}(?::|\\z))|-isystem=?|-iquote|-idirafter|[-/]imsvc) "
                "?\"?(?<name>[^\"]*)"}},
    {WORD_LIBRARY_PATH, {.source = "\\A(?:-L(?!D|TCG)|(?i:[-/]libpath:)) ?\"?(?<name>[^\"]*)"}},
    {WORD_LIBRARY,
     {.source = "\\A-l(?!ink\\z|ineinfo):?(?<name>[^=]+)\\z|\\A(?!-|/"
                "\\w+:)(?<name>.+\\.(?i:a|la|lib|dylib|so(?:\\.\\d+)*))[\"']?\\z"}},
    {WORD_FLAG,
     {.source =
          "\\A(?:-[fmgx]|-pedantic|-pthread|-shared|-static|-include|-{1,2}(?:std|target|arch|offload|"
          "sysroot|gpu)|"
          "[-/](?:c\\z|std:|arch:|fp:|fsanitize|permissive|link\\z|(?i:machine:))|-[OWwXQZ]|-EH|-M[DT]d?\\z|"
          "/(?:[OWwQZG]|EH|M[DT])[^/]*\\z|@)"}},
};

/* A whole command may stand in quotes, as after `cmd /C`. */
static slice take_word(slice *command)
{
    enum { READ = 4 * LONGEST_WORD };
    const slice start = slice_trim(*command);
    slice ahead = slice_head(start, READ);
    slice word = command_next_word(&ahead);
    if (word.size > LONGEST_WORD || !word.size) {
        ahead = start;
        word = slice_word(&ahead);
    }
    *command = slice_from(start, word.size ? (size_t)(word.data - start.data) + word.size : start.size);
    return word;
}

static slice take_argument(slice *command)
{
    static lazy_pattern takes_value = {
        .source =
            "\\A(?:[-/"
            "](?:D|I|external:I|imsvc)|-(?:o|L|x|isystem|iquote|idirafter|include|target|arch|gencode|mllvm|"
            "Xs|X[a-z]\\S+))\\z"};
    /* To MSVC, -MT is the static runtime. */
    static lazy_pattern of_depfile = {.source = "\\A-M[TFQ] +[^-\\s].*\\.(?:l?o|obj|d|T?[Pp]l?o)\"?\\z"};
    const slice word = take_word(command);
    slice rest = *command;
    const slice value = take_word(&rest);
    if (!value.size) {
        return word;
    }

    const slice both = {word.data, (size_t)(value.data - word.data) + value.size};
    if (lazy_find(&takes_value, word, NULL) || lazy_find(&of_depfile, both, NULL)) {
        *command = rest;
        return both;
    }
    return word;
}

static bool is_name_character(char c, bool of_file)
{
    return ascii_is_alphanumeric(c) || c == '_' || (uint8_t)c >= 0x80 || (of_file && strchr(".+-", c));
}

static void add_names(map *names, slice text, bool of_files)
{
    for (size_t start = 0, end = 0; start < text.size; start = ++end) {
        while (end < text.size && is_name_character(text.data[end], of_files)) {
            end++;
        }
        if (end > start) {
            map_put(names, slice_hash((slice){text.data + start, end - start}), 0);
        }
    }
}

static bool is_named(const argument *one, slice name, slice error, const map *names)
{
    if (one->kind == WORD_INCLUDE || one->kind == WORD_LIBRARY_PATH) {
        return name.size > 2 && slice_find(slice_head(error, SEARCHED_FOR_FOLDERS), name) != SLICE_NOT_FOUND;
    }

    const slice base = path_base(name);
    const bool is_option = slice_starts(one->text, "-l");
    return map_get(names, slice_hash(is_option ? one->text : base)) != NO_INDEX ||
           (one->kind == WORD_SOURCE &&
            map_get(names, slice_hash(slice_from(base, strlen("Tp")))) != NO_INDEX);
}

/* Returns its name, or else all of it. */
static slice classify(argument *one)
{
    const slice bare = text_unquoted(one->text);
    const slice text = slice_head(bare, LONGEST_WORD);
    const bool is_option = slice_starts(bare, "-");
    one->kind = WORD_OTHER;
    if (!is_option && tool_has(bare, TRAIT_COMPILER | TRAIT_LINKER | TRAIT_LAUNCHER)) {
        one->kind = WORD_MAIN;
    } else if (!is_option && !slice_has(bare, "=") && command_is_source_file(bare)) {
        one->kind = WORD_SOURCE;
    }

    for (size_t i = 0; i < COUNT_OF(forms) && one->kind == WORD_OTHER; i++) {
        if (lazy_find(&forms[i].form, text, NULL)) {
            const slice name = pattern_group(forms[i].form.compiled, text, "name");
            one->kind = forms[i].kind;
            return name.size ? name : bare;
        }
    }
    return bare;
}

static argument_list read_arguments(slice command, slice error)
{
    argument_list all = {0};
    map names = {0};
    map seen = {0};
    add_names(&names, error, true);
    add_names(&names, error, false);

    for (argument one = {0}; (one.text = take_argument(&command)).size;) {
        const slice name = classify(&one);
        one.kind = all.list.count ? one.kind : WORD_MAIN;
        one.is_named = one.kind != WORD_DEPFILE && is_named(&one, name, error, &names);
        one.is_repeat = map_get(&seen, slice_hash(one.text)) != NO_INDEX;
        map_put(&seen, slice_hash(one.text), 0);
        all.sizes[one.kind] += one.text.size + 1;
        VEC_PUSH(&all.list, one);
    }
    map_free(&names);
    map_free(&seen);
    return all;
}

/* Where something is missing, the places that were searched for it are the evidence. */
static bool is_related(word_kind kind, const char *missing_kind)
{
    if (kind == WORD_INCLUDE) {
        return slice_is(slice_of(missing_kind), "header");
    }
    return (kind == WORD_LIBRARY || kind == WORD_LIBRARY_PATH) &&
           words_include("library symbol", slice_of(missing_kind));
}

static bool is_kept(const argument_list *all, const argument *one, fold_level level)
{
    const bool is_few = all->sizes[one->kind] <= LONGEST_WHOLE_KIND;
    if (one->kind == WORD_MAIN || (one->kind == WORD_SOURCE && is_few)) {
        return true;
    }
    if (level >= FOLD_ALL_BUT_FLAGS) {
        return level != FOLD_ALL && !one->is_repeat && (one->kind == WORD_FLAG || one->is_named);
    }
    return one->kind >= WORD_OTHER || one->is_named || (is_few && one->kind != WORD_DEPFILE) ||
           (level == FOLD_UNRELATED && is_related(one->kind, all->missing_kind));
}

static void add_whole(buf *out, slice text)
{
    buf_puts(out, out->size ? " " : "");
    if (text.size <= LONGEST_WORD) {
        buf_add(out, text);
        return;
    }

    const slice start = utf8_head(text, LONGEST_WORD / 2);
    const slice end = slice_from(text, utf8_head(text, text.size - LONGEST_WORD / 3).size);
    buf_add(out, start);
    buf_printf(out, "[... %zu characters cut ...]", utf8_count(text) - utf8_count(start) - utf8_count(end));
    buf_add(out, end);
}

/* "[31 include paths, 12 defines]", unless the arguments themselves are shorter. */
static void add_counts(buf *out, const argument *first, size_t count, fold_level level)
{
    static const char *const nouns[][2] = {
        [WORD_DEPFILE] = {"depfile option", "depfile options"},
        [WORD_INCLUDE] = {"include path", "include paths"},
        [WORD_DEFINE] = {"define", "defines"},
        [WORD_LIBRARY_PATH] = {"library path", "library paths"},
        [WORD_LIBRARY] = {"library", "libraries"},
        [WORD_OBJECT] = {"object", "objects"},
        [WORD_SOURCE] = {"source file", "source files"},
        [WORD_OTHER] = {"argument", "arguments"},
    };
    size_t counts[COUNT_OF(nouns)] = {0};
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        counts[level == FOLD_ALL ? WORD_OTHER : MIN_OF(first[i].kind, WORD_OTHER)]++;
        size += first[i].text.size + 1;
    }

    buf note = {0};
    for (size_t kind = 0; kind < COUNT_OF(nouns); kind++) {
        if (counts[kind]) {
            buf_printf(&note, "%s%zu %s", note.size ? ", " : " [", counts[kind],
                       nouns[kind][counts[kind] > 1]);
        }
    }
    if (size > note.size + 1) {
        buf_printf(out, "%s]", note.data);
    } else {
        for (size_t i = 0; i < count; i++) {
            add_whole(out, first[i].text);
        }
    }
    buf_free(&note);
}

static void add_folded(buf *out, const argument_list *all, fold_level level)
{
    for (size_t i = 0; i < all->list.count;) {
        const argument *first = &all->list.items[i];
        size_t count = 0;
        while (i + count < all->list.count && !is_kept(all, first + count, level)) {
            count++;
        }

        if (count) {
            add_counts(out, first, count, level);
        } else {
            add_whole(out, first->text);
        }
        i += MAX_OF(count, 1);
    }
}

void command_add_shortened(buf *out, slice command, slice error, const char *missing_kind)
{
    argument_list all = read_arguments(command, error);
    all.missing_kind = missing_kind;
    buf text = {0};
    for (fold_level level = 0; level < FOLD_ALL; level++) {
        buf_clear(&text);
        add_folded(&text, &all, level);
        if (text.size <= (level == FOLD_UNRELATED ? 2 * LONGEST_RESULT : LONGEST_RESULT)) {
            break;
        }
    }

    buf_add(out, buf_slice(&text));
    buf_free(&text);
    VEC_FREE(&all.list);
}

void command_add_outline(buf *out, slice command)
{
    argument_list all = read_arguments(command, slice_of(NULL));
    buf text = {0};
    add_folded(&text, &all, FOLD_ALL);
    buf_add(out, buf_slice(&text));
    buf_free(&text);
    VEC_FREE(&all.list);
}
