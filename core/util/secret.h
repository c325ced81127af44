/* Tells the name of a variable that holds a secret. The taps use this too, so it calls nothing. */
#ifndef CORE_UTIL_SECRET_H
#define CORE_UTIL_SECRET_H

#include <stdbool.h>
#include <stddef.h>

static inline bool secret_is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

/* A word that starts with "<" or ends with ">" must not touch a letter on that side. */
static inline bool secret_has_word(const char *name, size_t size, const char *word)
{
    const bool starts_word = *word == '<';
    word += starts_word;
    for (size_t at = 0; at < size; at++) {
        size_t same = 0;
        while (at + same < size && secret_is_letter(word[same]) && (name[at + same] | 0x20) == word[same]) {
            same++;
        }
        const bool ends =
            !word[same] || (word[same] == '>' && (at + same == size || !secret_is_letter(name[at + same])));
        if (ends && !(starts_word && at > 0 && secret_is_letter(name[at - 1]))) {
            return true;
        }
    }
    return false;
}

static inline bool secret_is_name(const char *name, size_t size)
{
    static const char *const words[] = {
        "token>",    "tokens>",         "secret",  "password", "passwd",  "passphrase", "<pass>",
        "<pw>",      "credential",      "<creds>", "key>",     "<keys>",  "<auth>",     "authorization",
        "<pat>",     "cookie",          "bearer",  "<jwt>",    "webhook", "<dsn>",      "<sas>",
        "signature", "connectionstring"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (secret_has_word(name, size, words[i])) {
            return true;
        }
    }
    /* PWD and OLDPWD are folders, but MYSQL_PWD is a password. */
    return size > 3 && secret_has_word(name, size, "<pwd>");
}

#endif
