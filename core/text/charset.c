#include "core/text/charset.h"

#include "core/platform/platform.h"
#include "core/text/text.h"

#include <utf8proc.h>

enum { UTF8_CODE_PAGE = 65001, UNASKED = 0, INVALID = 0xffff };

struct charset {
    int32_t code_page;
    uint16_t codepoints[0x10000]; /* by one byte, or by two with the first one high */
};

charset *charset_new(int32_t code_page)
{
    if (code_page <= 0 || code_page == UTF8_CODE_PAGE) {
        return NULL;
    }
    charset *set = mem_alloc(1, sizeof *set);
    set->code_page = code_page;
    return set;
}

void charset_free(charset *set)
{
    free(set);
}

static int32_t look_up(charset *set, slice bytes)
{
    const uint8_t first = (uint8_t)bytes.data[0];
    uint16_t *known = &set->codepoints[bytes.size == 1 ? first : first << 8 | (uint8_t)bytes.data[1]];
    if (*known == UNASKED) {
        const int32_t codepoint = os_decode_char(set->code_page, bytes);
        *known = codepoint > 0 && codepoint < INVALID ? (uint16_t)codepoint : INVALID;
    }
    return *known == INVALID ? -1 : *known;
}

size_t charset_decode(charset *set, slice text, int32_t *codepoint)
{
    *codepoint = (uint8_t)text.data[0];
    if (*codepoint < 0x80) {
        return 1;
    }
    if (!set) {
        const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data,
                                                       (utf8proc_ssize_t)MIN_OF(text.size, 4), codepoint);
        *codepoint = size > 0 ? *codepoint : -1;
        return size > 0 ? (size_t)size : 1;
    }
    for (size_t size = 1; size <= MIN_OF(text.size, 2); size++) {
        *codepoint = look_up(set, slice_head(text, size));
        if (*codepoint >= 0) {
            return size;
        }
    }
    return 1;
}

/* Some pairs of bytes in a double-byte page happen to be UTF-8, and a UTF-8 line may be cut short. */
static bool is_legacy(slice line)
{
    size_t valid = 0;
    size_t invalid = 0;
    for (size_t at = 0; at < line.size;) {
        int32_t codepoint = 0;
        const size_t size = charset_decode(NULL, slice_from(line, at), &codepoint);
        valid += size > 2 ? 2 : size - 1;
        invalid += codepoint < 0;
        at += size;
    }
    return invalid && invalid * 2 > valid;
}

charset *charset_of_line(charset *set, slice line)
{
    return set && is_legacy(line) ? set : NULL;
}

typedef struct {
    int32_t code_page;
    bool is_latin; /* its letters stand among ASCII ones, and other scripts' among their own */
    const char *commonest;
} page_profile;

static int64_t likeness(const page_profile *profile, slice text)
{
    enum { WIDE_WORTH = 4, CLOSING_QUOTE = 0x201d };
    charset *set = charset_new(profile->code_page);
    int64_t score = 0;
    for (bool follows_ascii = true; text.size;) {
        int32_t codepoint = 0;
        const size_t size = charset_decode(set, text, &codepoint);
        utf8proc_uint8_t letter[5] = {0};
        const int next = text.size > size ? text.data[size] : 0;
        /* One page's closing quote is another's letter. */
        if (codepoint < 0 || (codepoint == CLOSING_QUOTE && next >= 'a' && next <= 'z')) {
            score -= WIDE_WORTH;
        } else if (codepoint >= 0x80 && utf8proc_encode_char(codepoint, letter) &&
                   slice_has(slice_of(profile->commonest), (const char *)letter)) {
            score += size > 1 ? WIDE_WORTH : follows_ascii == profile->is_latin;
        }
        follows_ascii = codepoint >= 0 && codepoint < 0x80;
        text = slice_from(text, size);
    }
    charset_free(set);
    return score;
}

int32_t charset_guess(slice sample, int32_t usual)
{
    enum { JUDGED_BYTES = 2000, AMERICAN = 437 };
    static const char latin[] = "äöüßéèàçêóáíñãÜ‘’“”«»";
    static const char cyrillic[] = "оеаинтсрлвкмдпуяыьзбшйф";
    static const page_profile profiles[] = {
        {1252, true, latin},
        {850, true, latin},
        {866, false, cyrillic},
        {1251, false, cyrillic},
        {936, false,
         "的无法文件不是在打开错误警告找到符号未定义包括输入正创建库和对象类型数函用个中为成生已请该。，“”"},
        {950, false,
         "的無法檔案不是在開啟錯誤警告找到符號未定義包含輸入正建立庫和物件類型數函式用個中為成已請。，"},
        {932, false, "のはをにがでしてすまんせいれたなとるりきファイルエラーンスト。、"},
        {949, false, "이을를는은에의다니습없수파일오류경고지하되않합기호서열"},
    };
    buf text = {0};
    while (sample.size && text.size < JUDGED_BYTES) {
        const slice line = slice_split(&sample, '\n');
        const slice rest = slice_head(slice_from(line, text_ascii_size(line)), JUDGED_BYTES);
        if (is_legacy(rest)) {
            buf_add(&text, rest);
            buf_putc(&text, '\n');
        }
    }
    bool is_judged = usual <= 0 || usual == UTF8_CODE_PAGE || usual == AMERICAN;
    int32_t best = usual;
    int64_t best_score = 0;
    for (size_t i = 0; text.size && i < COUNT_OF(profiles); i++) {
        const int64_t score = likeness(&profiles[i], buf_slice(&text));
        const bool is_usual = profiles[i].code_page == usual;
        is_judged = is_judged || is_usual;
        if (score + is_usual > best_score) {
            best = profiles[i].code_page;
            best_score = score;
        }
    }
    buf_free(&text);
    return is_judged ? best : usual;
}
