#include "server/cli/job/order.h"

#include "api/service_options.h"
#include "server/cli/job/destinations.h"

static void add_rules(GArray *rules, bool hidden)
{
    for (const stele_input *input = stele_input_table; input->name; input++)
        stele_rules_add(rules, (stele_flag_rule){input->name, .hidden = hidden});
    for (const stele_option *option = stele_option_table; option->name; option++)
        stele_rules_add(rules, (stele_flag_rule){option->name, .hidden = hidden});
    stele_rules_add(rules,
                    (stele_flag_rule){
                        "server", "URL",
                        .help = "Have this Stele service do the work, with the key in STELE_KEY"});
    for (const stele_service_option *field = stele_service_option_table; field->name; field++)
        if (field->purpose == STELE_FOR_JOB)
            stele_rules_add(rules,
                            (stele_flag_rule){field->name, "VALUE", "Passed on to that service",
                                              .hidden = hidden});
}

void stele_order_list_rules(GArray *rules)
{
    for (const stele_destination *each = stele_destination_table; each->flag; each++)
        stele_rules_add(rules, (stele_flag_rule){each->flag, "FILE", .help = each->help,
                                                 .required = each == stele_destination_table});
    add_rules(rules, false);
}

void stele_order_accept_rules(GArray *rules)
{
    add_rules(rules, true);
}

void stele_order_init(stele_cli_order *order, stele_kind kind)
{
    *order = (stele_cli_order){.kind = kind,
                               .queue_flags = stele_flags_new(),
                               .strings = g_ptr_array_new_with_free_func(g_free)};
    stele_options_init(&order->request.options);
}

void stele_order_release(stele_cli_order *order)
{
    g_array_unref(order->queue_flags);
    g_ptr_array_unref(order->strings);
    g_free(order->exemplars);
}

bool stele_order_is_setting(const char *name)
{
    return stele_input_find(name) || stele_option_find(name) ||
           stele_service_option_find(STELE_FOR_JOB, name);
}

bool stele_order_has(const stele_cli_order *order, const stele_input *input)
{
    size_t count = 0;
    stele_request_files(&order->request, input, &count);
    return count;
}

static void give_input(stele_cli_order *order, const stele_input *input, const char *path)
{
    /* Reports get passed on, so they name a file without its folder. */
    g_autofree char *base = g_path_get_basename(path);
    char *name = g_utf8_make_valid(base, -1);
    g_ptr_array_add(order->strings, name);
    stele_request_give(&order->request, &order->exemplars, input, (stele_file){path, name});
}

stele_status stele_order_set(stele_cli_order *order, const char *name, const char *value,
                             stele_error *err)
{
    const stele_input *input = stele_input_find(name);
    const stele_destination *destination = stele_destination_find(name);
    if ((input && !input->repeatable && stele_order_has(order, input)) ||
        (destination && stele_destination_path(destination, order)))
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is given twice", name);
    if (input)
        give_input(order, input, value);
    else if (destination)
        G_STRUCT_MEMBER(const char *, order, destination->offset) = value;
    else if (g_str_equal(name, "server"))
        order->server = value;
    else if (stele_service_option_find(STELE_FOR_JOB, name))
        stele_flags_add(order->queue_flags, name, value);
    else
        return stele_options_set(&order->request.options, name, value, err);
    return STELE_OK;
}

stele_status stele_order_read(stele_cli_order *order, stele_kind kind, const GArray *flags,
                              stele_error *err)
{
    stele_order_init(order, kind);
    const stele_flag *flag = NULL;
    STELE_EACH_FLAG (flag, flags)
        if (stele_order_set(order, flag->name, flag->value, err)) return err->status;
    const char *url = order->server;
    if (url && !g_str_has_prefix(url, "http://") && !g_str_has_prefix(url, "https://"))
        return stele_fail(err, STELE_ERR_OPTION, "server",
                          "server must begin with http:// or https://");
    if (url || !order->queue_flags->len) return STELE_OK;
    const char *name = g_array_index(order->queue_flags, stele_flag, 0).name;
    return stele_fail(err, STELE_ERR_OPTION, name, "%s needs --server", name);
}
