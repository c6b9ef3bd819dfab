#include "engine/text/document.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

/* In blocks, since a pipe has no size to ask for. */
static stele_status read_bytes(GString *text, const stele_file *file, const char *input,
                               int most_megabytes, stele_error *err)
{
    size_t most = (size_t)most_megabytes << 20;
    char block[1 << 16];
    FILE *stream = fopen(file->path, "rbe");
    while (stream && !feof(stream) && !ferror(stream) && text->len <= most)
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, stream));
    stele_status status = STELE_OK;
    if (!stream || ferror(stream))
        status = stele_fail(err, STELE_ERR_INPUT, input, "%s cannot be read: %s", input,
                            strerror(errno));
    else if (text->len > most)
        status = stele_fail(err, STELE_ERR_LIMIT, input, "%s is larger than the limit of %d MiB",
                            input, most_megabytes);
    if (stream) fclose(stream);
    return status;
}

static void unify_line_ends(GString *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->len; i++) {
        if (text->str[i] == '\r' && text->str[i + 1] == '\n') continue;
        text->str[kept++] = text->str[i] == '\r' ? '\n' : text->str[i];
    }
    g_string_truncate(text, kept);
}

static stele_status check_encoding(const GString *text, const char *input, stele_error *err)
{
    const char *end = NULL;
    if (g_utf8_validate_len(text->str, text->len, &end)) return STELE_OK;
    if (g_str_has_prefix(text->str, "\xFF\xFE") || g_str_has_prefix(text->str, "\xFE\xFF"))
        return stele_fail(err, STELE_ERR_INPUT, input, "%s is in UTF-16; save it as UTF-8", input);
    int line = 1;
    for (const char *at = text->str; at < end; at++)
        line += *at == '\n';
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s, line %d: this is not UTF-8 text; save the file as plain text in UTF-8",
                      input, line);
}

stele_status stele_document_load(char **out, const stele_file *file, const char *input,
                                 int most_megabytes, stele_error *err)
{
    GString *text = g_string_new(NULL);
    stele_status status = read_bytes(text, file, input, most_megabytes, err);
    if (!status) {
        if (g_str_has_prefix(text->str, "\xEF\xBB\xBF")) g_string_erase(text, 0, 3);
        unify_line_ends(text);
        status = check_encoding(text, input, err);
    }
    *out = g_string_free(text, status != STELE_OK);
    return status;
}
