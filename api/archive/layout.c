#include "api/archive/layout.h"

#include <inttypes.h>
#include <unistd.h>

#include "api/archive/members.h"
#include "engine/formats/formats.h"

enum { LONGEST_NAME = 200, LONGEST_BAG_NAME = 64 }; /* In bytes. */

char *stele_layout_name(const json_t *report)
{
    g_autofree char *name = g_strndup(stele_report_title(report), LONGEST_BAG_NAME);
    g_strcanon(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-", '-');
    const char *start = name + strspn(name, "-");
    return g_strdup_printf("%s%srestoration-%.8s", start, *start ? "-" : "",
                           stele_member_text(report, "provenance/result/sha256"));
}

/* One name on any system, and in a manifest: no folder, no line break, nothing to escape. */
char *stele_layout_input(const char *role, int number, const char *name)
{
    g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    g_autoptr(GString) safe = g_string_new(NULL);
    for (const char *at = composed; at && *at; at = g_utf8_next_char(at)) {
        gunichar each = g_utf8_get_char(at);
        bool edge = at == composed || !*g_utf8_next_char(at);
        bool plain =
            g_unichar_isgraph(each) ? !g_utf8_strchr("/\\:*?\"<>|%", -1, each) : each == ' ';
        g_string_append_unichar(safe,
                                plain && !(edge && (each == '.' || each == ' ')) ? each : '_');
    }
    const char *kept = safe->len ? safe->str : role; /* Its end, which has the extension. */
    while (strlen(kept) > LONGEST_NAME)
        kept = g_utf8_next_char(kept);
    if (number) return g_strdup_printf("data/inputs/%s-%d/%s", role, number, kept);
    return g_strdup_printf("data/inputs/%s/%s", role, kept);
}

char *stele_layout_output(const char *role, const json_t *report)
{
    const char *subtype = strchr(stele_member_text(report, "provenance/result/media_type"), '/');
    if (subtype && g_str_equal(role, "result"))
        return g_strconcat("data/outputs/restored.", subtype + 1, NULL);
    if (g_str_equal(role, "mask") || g_str_equal(role, "marked"))
        return g_strconcat("data/outputs/", role, ".png", NULL);
    return NULL;
}

const char *stele_layout_media_type(int fd)
{
    const stele_format *format = NULL;
    stele_error err;
    if (!stele_format_sniff(&format, fd, "", "", &err)) return format->media_type;
    char head[64] = {0};
    if (pread(fd, head, sizeof head - 1, 0) < 0) return "application/octet-stream";
    const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n");
    if (g_regex_match_simple("^<(\\?xml|TEI|div|svg)", start, G_REGEX_RAW, 0))
        return "application/xml";
    return g_regex_match_simple("^(\\[\\s*)?\\{\\s*\"", start, G_REGEX_RAW, 0) ? "application/json"
                                                                               : "text/plain";
}

/* On one line, so that no value can start a tag of its own. */
static void add_tag(GString *info, const char *label, const char *value)
{
    g_auto(GStrv) words = g_regex_split_simple("[\\p{Cc}\\p{Zl}\\p{Zp}]+", value, 0, 0);
    g_autofree char *line = g_strstrip(g_strjoinv(" ", words));
    if (*line) g_string_append_printf(info, "%s: %s\n", label, line);
}

GBytes *stele_layout_info(const json_t *report, const GArray *payload, GDateTime *date)
{
    int64_t size = 0;
    for (unsigned i = 0; i < payload->len; i++)
        size += g_array_index(payload, stele_bagged, i).size;
    g_autofree char *day = g_date_time_format(date, "%F");
    GString *info = g_string_new(NULL);
    g_string_printf(
        info, "Bag-Software-Agent: Stele %s\nBagging-Date: %s\nPayload-Oxum: %" PRId64 ".%u\n",
        stele_member_text(report, "provenance/versions/stele"), day, size, payload->len);
    add_tag(info, "External-Description", stele_member_text(report, "statement"));
    for (const stele_caption *caption = stele_captions; caption->path; caption++)
        add_tag(info,
                g_str_equal(caption->label, "Identifier") ? "External-Identifier" : caption->label,
                stele_member_text(report, caption->path));
    return g_string_free_to_bytes(info);
}

GBytes *stele_layout_manifest(const GArray *files, int digest)
{
    GString *lines = g_string_new(NULL);
    for (unsigned i = 0; i < files->len; i++) {
        const stele_bagged *file = &g_array_index(files, stele_bagged, i);
        g_string_append_printf(lines, "%s  %s\n", file->digests[digest], file->path);
    }
    return g_string_free_to_bytes(lines);
}
