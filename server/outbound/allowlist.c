#include "server/outbound/allowlist.h"

#include <gio/gio.h>

#include "server/outbound/url.h"

#define FLAG "allow_hosts"

struct stele_allowlist {
    GPtrArray *names;  /* In lower case; one may begin with a star. */
    GPtrArray *ranges; /* Of GInetAddressMask, as are the next two. */
    GPtrArray *global, *special;
};

static const char *const global_ranges[] = {"0.0.0.0/0", "2000::/3", NULL};

/* Those of IANA's special-purpose ranges that lie within the above. 6to4 and Teredo, the last two,
 * can carry any IPv4 address. */
static const char *const special_ranges[] = {"0.0.0.0/8",      "10.0.0.0/8",     "100.64.0.0/10",
                                             "127.0.0.0/8",    "169.254.0.0/16", "172.16.0.0/12",
                                             "192.0.0.0/24",   "192.0.2.0/24",   "192.88.99.0/24",
                                             "192.168.0.0/16", "198.18.0.0/15",  "198.51.100.0/24",
                                             "203.0.113.0/24", "224.0.0.0/3",    "2001:db8::/32",
                                             "2002::/16",      "2001::/23",      NULL};

static GPtrArray *parse_ranges(const char *const *texts)
{
    GPtrArray *ranges = g_ptr_array_new_with_free_func(g_object_unref);
    for (; texts && *texts; texts++)
        g_ptr_array_add(ranges, g_inet_address_mask_new_from_string(*texts, NULL));
    return ranges;
}

static bool is_within(const GPtrArray *ranges, GInetAddress *address)
{
    for (unsigned i = 0; i < ranges->len; i++)
        if (g_inet_address_mask_matches(ranges->pdata[i], address)) return true;
    return false;
}

static bool add_entry(stele_allowlist *allowlist, const char *entry)
{
    GInetAddressMask *range = g_inet_address_mask_new_from_string(entry, NULL);
    if (range)
        g_ptr_array_add(allowlist->ranges, range);
    else if (g_regex_match_simple("^(\\*|(\\*\\.)?([\\w-]+\\.)*[a-z][\\w-]*)$", entry,
                                  G_REGEX_CASELESS | G_REGEX_RAW, 0))
        g_ptr_array_add(allowlist->names, g_ascii_strdown(entry, -1));
    else
        return false;
    return true;
}

stele_status stele_allowlist_parse(stele_allowlist **out, const char *list, stele_error *err)
{
    *out = g_new(stele_allowlist, 1);
    **out = (stele_allowlist){g_ptr_array_new_with_free_func(g_free), parse_ranges(NULL),
                              parse_ranges(global_ranges), parse_ranges(special_ranges)};
    g_auto(GStrv) entries = g_strsplit_set(list ? list : "", ", \n", 0);
    for (char **entry = entries; *entry; entry++) {
        if (!**entry || add_entry(*out, *entry)) continue;
        g_clear_pointer(out, stele_allowlist_free);
        return stele_fail(err, STELE_ERR_OPTION, FLAG,
                          FLAG " takes hosts without scheme or port, such as iiif.example.org, "
                               "*.example.org or 10.1.0.0/16; not '%s'",
                          *entry);
    }
    return STELE_OK;
}

void stele_allowlist_free(stele_allowlist *allowlist)
{
    if (!allowlist) return;
    g_ptr_array_unref(allowlist->names);
    g_ptr_array_unref(allowlist->ranges);
    g_ptr_array_unref(allowlist->global);
    g_ptr_array_unref(allowlist->special);
    g_free(allowlist);
}

bool stele_allowlist_admits(const stele_allowlist *allowlist, const char *address)
{
    g_autoptr(GInetAddress) parsed = g_inet_address_new_from_string(address);
    return parsed &&
           (is_within(allowlist->ranges, parsed) ||
            (is_within(allowlist->global, parsed) && !is_within(allowlist->special, parsed)));
}

static bool is_listed(const stele_allowlist *allowlist, const char *host)
{
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);
    if (address && is_within(allowlist->ranges, address)) return true;
    for (unsigned i = 0; i < allowlist->names->len; i++)
        if (g_pattern_match_simple(allowlist->names->pdata[i], host))
            return !address || stele_allowlist_admits(allowlist, host);
    return false;
}

stele_status stele_allowlist_check_url(const stele_allowlist *allowlist, const char *url,
                                       const char *input, stele_error *err)
{
    g_autofree char *host = stele_url_host(url);
    if (!host)
        return stele_fail(err, STELE_ERR_INPUT, input,
                          "%s needs a whole http or https URL, with no spaces", input);
    if (is_listed(allowlist, host)) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s names the host %s, which the operator has not allowed with --allow-hosts",
                      input, host);
}
