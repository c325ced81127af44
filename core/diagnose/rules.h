/* The rules: what known messages mean, and what to do about them. docs/rules.md describes their files. */
#ifndef CORE_DIAGNOSE_RULES_H
#define CORE_DIAGNOSE_RULES_H

#include "core/base/arena.h"
#include "core/diagnose/sieve.h"
#include "core/parse/diagnostic.h"
#include "core/text/pattern.h"

/* In the order in which rules are tried. */
typedef enum {
    RANK_HARMLESS,
    RANK_DECISIVE,
    RANK_ERROR,
    RANK_SUSPECT,
    RANK_HINT,
    RANK_SYMPTOM,
    RANK_VERDICT,
    RANK_WRAPPER,
    RANK_TRAILER,
    RANK_STAGE,
    RANK_SUCCESS,
    RANK_COUNT,
} rule_rank;

enum { FACT_MEMORY = 1, FACT_PATH = 2 };

typedef struct {
    const char **items;
    size_t count;
} text_list;

/* Compiled when it is first needed. `source` is NULL if the rule has none. */
typedef struct {
    const char *source;
    pattern *compiled;
} lazy_pattern;

typedef enum { SCOPE_LINE, SCOPE_NEAR, SCOPE_LOG, SCOPE_COUNT } rule_scope;

/* A rule's own words, or those of one of its cases. */
typedef struct {
    const char *id;
    const char *title;
    const char *advice;
    bool is_inferred;
    bool is_always; /* a cause even if the build succeeds */
    lazy_pattern conditions[SCOPE_COUNT];
    text_list matches;
    text_list misses;
} reading;

typedef struct {
    reading plain;
    reading *cases;
    size_t case_count;
    lazy_pattern *patterns;
    size_t pattern_count;
    lazy_pattern explains;
    rule_rank rank;
    uint32_t facts;
    bool is_general;
    bool has_always; /* in some reading */
    bool is_users;
    uint32_t sightings;
    bool is_plentiful;  /* a hint that the log repeats so often that it is no longer looked for */
    text_list replaces; /* ids; such a rule takes no part in finding the root */
    text_list checks;
    text_list lookup; /* keys and values in turn */
} rule;

typedef struct {
    rule *rule; /* NULL if none matched */
    lazy_pattern *pattern;
    size_t start;
} rule_match;

/* One alternative of a pattern, with a text that all its matches hold. */
typedef struct {
    rule *rule;
    lazy_pattern *pattern;
    slice keyword;
    bool is_sought;
    bool takes_warnings;
} rule_branch;

typedef enum {
    RULES_ALL,
    RULES_MILD,  /* those about warnings, notes and progress */
    RULES_QUICK, /* not the many whose only keyword is "error" */
    RULES_CHOICE_COUNT,
} rule_choice;

typedef struct {
    arena memory;
    VEC(rule *) list;
    VEC(rule_branch) branches;           /* by the tag of their keyword */
    sieve *keywords[RULES_CHOICE_COUNT]; /* each made when it is first needed */
    sieve_hits hits;
} rule_set;

/* The built-in rules, and those of `user_dir` if that is not NULL. A faulty file is left out. */
void rules_load(rule_set *rules, const char *user_dir, buf *error);
void rules_free(rule_set *rules);
/* Adds one file's rules, all or none. They apply after rules_index. */
bool rules_parse(rule_set *rules, const char *name, slice content, bool is_users, buf *error);
void rules_index(rule_set *rules);
/* Forgets how often a log has matched each rule. */
void rules_forget_sightings(rule_set *rules);
/* Removes all rules but the first `kept`. */
void rules_drop(rule_set *rules, size_t kept);
/* Adds the keywords of the lines that the rules need to be shown. */
void rules_add_keywords(const rule_set *rules, sieve *wanted);
/* Whether each top-level alternative has enough literal text to be found by. */
bool rules_has_keywords(slice expression);

rule_choice rules_for(const diagnostic *d);
rule_match rules_match(rule_set *rules, slice line, rule_choice choice);
/* What a line comes to that `match` was found for, which may be no rule. A rule that replaces that one is
 * put in `match`. NULL if the cause stays unknown. */
reading *rules_interpret(rule_set *rules, rule_match *match, const slice texts[SCOPE_COUNT]);
/* Holds a rule to its examples, among all the other rules. */
bool rule_verify(rule_set *rules, rule *r, buf *error);

pattern *lazy_compile(lazy_pattern *lazy, buf *error);
bool lazy_find(lazy_pattern *lazy, slice text, pattern_match *match);

#endif
