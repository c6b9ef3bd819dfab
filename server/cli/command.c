#include "server/cli/command.h"

#include <stdio.h>

#include "engine/request.h"

#define RULE_AT(rules, i) (&g_array_index(rules, stele_flag_rule, i))

char *stele_flag_variable(const char *name)
{
    g_autofree char *capitals = g_ascii_strup(name, -1);
    return g_strconcat("STELE_", capitals, NULL);
}

/* As it is typed. For g_free. */
static char *spell(const char *name)
{
    return g_strdelimit(g_strconcat("--", name, NULL), "_", '-');
}

static const stele_flag_rule *find_rule(const GArray *rules, const char *name)
{
    for (unsigned i = 0; i < rules->len; i++)
        if (g_str_equal(RULE_AT(rules, i)->name, name)) return RULE_AT(rules, i);
    return NULL;
}

void stele_rules_add(GArray *rules, stele_flag_rule rule)
{
    if (!find_rule(rules, rule.name)) g_array_append_val(rules, rule);
}

static GArray *gather_rules(const stele_command *command)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(stele_flag_rule));
    for (const stele_flag_rule *rule = command->rules; rule && rule->name; rule++)
        stele_rules_add(rules, *rule);
    if (command->add_rules) command->add_rules(rules);
    return rules;
}

static void print_rule(const stele_command *command, stele_flag_rule rule)
{
    const stele_input *input = stele_input_find(rule.name);
    const stele_option *option = stele_option_find(rule.name);
    g_autofree char *flag = spell(rule.name), *variable = stele_flag_variable(rule.name);
    printf("  %s%s", g_str_equal(rule.name, "output") ? "-o, " : "", flag);
    if (rule.value || input) {
        printf(" %s", rule.value ? rule.value : "FILE");
    } else if (option && option->kind != STELE_OPTION_SWITCH) {
        g_autofree char *accepted = stele_option_describe(option);
        printf(" <%s>", accepted);
    }
    if (command->reads_environment) printf(", or %s", variable);
    if (option && !rule.initial) rule.initial = option->initial;
    if (option && !rule.help) rule.help = option->help;
    printf("\n      %s", input && !rule.help ? input->help : rule.help);
    if (rule.initial) printf(" (default: %s)", rule.initial);
    putchar('\n');
}

void stele_command_print_help(const stele_command *command)
{
    g_autoptr(GArray) rules = gather_rules(command);
    printf("Usage: stele %s %s\n\n%s\n\n", command->name, command->usage, command->about);
    for (unsigned i = 0; i < rules->len; i++)
        if (!RULE_AT(rules, i)->plain && !RULE_AT(rules, i)->hidden)
            print_rule(command, *RULE_AT(rules, i));
}

typedef struct {
    const stele_command *command;
    GArray *rules;
    GHashTable *given; /* The set of rules that have had a value. */
    GArray *flags;     /* For the command's function. */
} parser;

static stele_status take(const parser *parse, const stele_flag_rule *rule, const char *value,
                         stele_error *err)
{
    g_hash_table_add(parse->given, (void *)rule);
    if (rule->amount)
        return stele_amount_read(rule->amount, value, rule->measure, rule->least, rule->most,
                                 rule->name, err);
    if (rule->on) {
        *rule->on = g_str_equal(value, "true");
        if (!*rule->on && !g_str_equal(value, "false"))
            return stele_fail(err, STELE_ERR_OPTION, rule->name, "%s takes true or false, not '%s'",
                              rule->name, value);
    } else if (rule->text) {
        *rule->text = value;
        if (!*value)
            return stele_fail(err, STELE_ERR_OPTION, rule->name, "%s needs a value", rule->name);
    } else {
        stele_flags_add(parse->flags, rule->name, value);
    }
    return STELE_OK;
}

static stele_status take_plain(const parser *parse, const char *value, stele_error *err)
{
    for (unsigned i = 0; i < parse->rules->len; i++) {
        const stele_flag_rule *rule = RULE_AT(parse->rules, i);
        if (rule->plain && (rule->repeats || !g_hash_table_contains(parse->given, rule)))
            return take(parse, rule, value, err);
    }
    return stele_fail(err, STELE_ERR_OPTION, NULL, "unexpected '%s'; see `stele %s --help`", value,
                      parse->command->name);
}

static stele_status refuse_unknown(const parser *parse, const char *name, stele_error *err)
{
    stele_spelling spelling = {.typed = name};
    for (unsigned i = 0; i < parse->rules->len; i++)
        stele_spelling_consider(&spelling, RULE_AT(parse->rules, i)->name);
    g_autofree char *typed = spell(name);
    if (!spelling.nearest)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "unknown flag '%s'; see `stele %s --help`",
                          typed, parse->command->name);
    g_autofree char *meant = spell(spelling.nearest);
    return stele_fail(err, STELE_ERR_OPTION, NULL, "unknown flag '%s'; did you mean '%s'?", typed,
                      meant);
}

static stele_status take_words(const parser *parse, char **words, stele_error *err)
{
    g_autoptr(GPtrArray) switches = g_ptr_array_new();
    for (unsigned i = 0; i < parse->rules->len; i++)
        if (RULE_AT(parse->rules, i)->on)
            g_ptr_array_add(switches, (char *)RULE_AT(parse->rules, i)->name);
    g_ptr_array_add(switches, NULL);

    stele_flags flags = {.words = words, .switches = (const char *const *)switches->pdata};
    stele_status status = STELE_OK;
    while (!status && stele_flags_remain(&flags)) {
        stele_flag flag;
        status = stele_flags_next(&flags, &flag, err);
        const stele_flag_rule *rule = find_rule(parse->rules, flag.name);
        if (*flag.name && !rule) return refuse_unknown(parse, flag.name, err);
        if (!status)
            status = rule ? take(parse, rule, flag.value, err) : take_plain(parse, flag.value, err);
    }
    return status;
}

static stele_status take_default(const parser *parse, const stele_flag_rule *rule, stele_error *err)
{
    const stele_command *command = parse->command;
    g_autofree char *variable = stele_flag_variable(rule->name);
    const char *value = command->reads_environment && !rule->plain ? g_getenv(variable) : NULL;
    if (!value || !*value) value = rule->initial;
    if (value) return take(parse, rule, value, err);
    if (!rule->required) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, rule->name, "%s is missing; usage: stele %s %s",
                      rule->name, command->name, command->usage);
}

stele_status stele_command_run(const stele_command *command, char **words, stele_error *err)
{
    g_autoptr(GArray) rules = gather_rules(command);
    g_autoptr(GArray) flags = stele_flags_new();
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    parser parse = {command, rules, given, flags};
    stele_status status = take_words(&parse, words, err);
    for (unsigned i = 0; !status && i < rules->len; i++)
        if (!g_hash_table_contains(given, RULE_AT(rules, i)))
            status = take_default(&parse, RULE_AT(rules, i), err);
    return status ? status : command->run(flags, err);
}
