#include "api/multipart.h"

#include <glib.h>
#include <string.h>

#include "api/header.h"

enum { MAX_BOUNDARY = 256, MAX_HEADERS = 8192, WINDOW = 65536 };

typedef enum { PREAMBLE, AFTER_BOUNDARY, HEADERS, CONTENT, EPILOGUE } section;

struct stele_multipart {
    stele_multipart_sink sink;
    char *delimiter; /* CR LF, two hyphens and the boundary. */
    section section;
    char *name, *filename; /* Of the current part. */
    size_t header_bytes;
    size_t start, end; /* What the window holds that is not yet parsed. */
    char window[WINDOW];
};

static stele_status malformed(const stele_multipart *parser, const char *cause, stele_error *err)
{
    return stele_fail(err, STELE_ERR_SYNTAX, parser->name, "broken multipart body: %s", cause);
}

stele_status stele_multipart_open(stele_multipart **out, const char *content_type,
                                  stele_multipart_sink sink, stele_error *err)
{
    *out = NULL;
    g_autofree char *boundary = stele_header_parameter(content_type, "boundary");
    if (!boundary || !*boundary || strlen(boundary) > MAX_BOUNDARY)
        return stele_fail(err, STELE_ERR_SYNTAX, "Content-Type",
                          "Content-Type has no usable multipart boundary; let your HTTP client "
                          "set this header itself");
    stele_multipart *parser = g_new0(stele_multipart, 1);
    parser->sink = sink;
    parser->delimiter = g_strconcat("\r\n--", boundary, NULL);
    /* So that a boundary on the first line looks like any other. */
    parser->end = g_strlcpy(parser->window, "\r\n", WINDOW);
    *out = parser;
    return STELE_OK;
}

/* Passes on all that comes before the next delimiter, holding back what may be its start. */
static stele_status read_content(stele_multipart *parser, stele_error *err)
{
    const char *bytes = parser->window + parser->start;
    size_t held = parser->end - parser->start, length = strlen(parser->delimiter);
    if (held < length) return STELE_OK;
    const char *found = memmem(bytes, held, parser->delimiter, length);
    size_t size = found ? (size_t)(found - bytes) : held - (length - 1);
    bool in_part = parser->section == CONTENT;

    parser->start += found ? size + length : size;
    if (found) parser->section = AFTER_BOUNDARY;
    if (in_part && size && parser->sink.data(parser->sink.context, bytes, size, err))
        return err->status;
    return in_part && found ? parser->sink.end(parser->sink.context, err) : STELE_OK;
}

/* Prefers RFC 8187's `filename*=utf-8''…`, beside which .NET sends a mangled `filename`. */
static char *filename_in(const char *disposition)
{
    g_autofree char *extended = stele_header_parameter(disposition, "filename*");
    const char *quote = extended ? strrchr(extended, '\'') : NULL;
    char *decoded = quote ? g_uri_unescape_string(quote + 1, NULL) : NULL;
    if (decoded) return decoded;
    /* Browsers and curl write a quotation mark so, and escape no other printable character. */
    g_autofree char *plain = stele_header_parameter(disposition, "filename");
    g_auto(GStrv) pieces = plain ? g_strsplit(plain, "%22", 0) : NULL;
    return pieces ? g_strjoinv("\"", pieces) : NULL;
}

static stele_status read_header(stele_multipart *parser, char *line, stele_error *err)
{
    char *value = strchr(line, ':');
    if (!value) return malformed(parser, "a part's header has no colon", err);
    *value++ = '\0';
    if (stele_header_is(line, "Content-Disposition") && !parser->name) {
        parser->name = stele_header_parameter(value, "name");
        if (parser->name) parser->filename = filename_in(value);
    }
    if (stele_header_is(line, "Content-Type") && stele_header_is(value, "multipart/mixed"))
        return malformed(parser, "send each file as a part of its own; with curl, repeat -F", err);
    if (stele_header_is(line, "Content-Transfer-Encoding") && !stele_header_is(value, "binary") &&
        !stele_header_is(value, "8bit") && !stele_header_is(value, "7bit"))
        return malformed(parser, "send parts without a Content-Transfer-Encoding", err);
    return STELE_OK;
}

static stele_status begin_part(stele_multipart *parser, stele_error *err)
{
    if (!parser->name) return malformed(parser, "a part's Content-Disposition has no name", err);
    parser->section = CONTENT;
    parser->header_bytes = 0;
    return parser->sink.begin(parser->sink.context, parser->name, parser->filename, err);
}

/* Reads the rest of a boundary's line, or one line of the headers after it. */
static stele_status read_line(stele_multipart *parser, stele_error *err)
{
    char *line = parser->window + parser->start;
    size_t held = parser->end - parser->start;
    char *end = memmem(line, held, "\r\n", 2);
    size_t size = end ? (size_t)(end - line) + 2 : held;
    if (parser->header_bytes + size > MAX_HEADERS)
        return malformed(parser, "a part's headers do not end (lines must end in CR LF)", err);
    if (!end) return STELE_OK;
    if (memchr(line, '\0', size)) return malformed(parser, "a part's headers hold a NUL", err);
    *end = '\0';
    parser->start += size;
    parser->header_bytes += size;

    if (parser->section == HEADERS)
        return *line ? read_header(parser, line, err) : begin_part(parser, err);
    if (line[strspn(line, " \t")])
        return malformed(parser, "text follows a boundary (lines must end in CR LF)", err);
    g_clear_pointer(&parser->name, g_free);
    g_clear_pointer(&parser->filename, g_free);
    parser->section = HEADERS;
    return STELE_OK;
}

static stele_status read_next(stele_multipart *parser, stele_error *err)
{
    if (parser->section == AFTER_BOUNDARY && parser->end - parser->start >= 2 &&
        memcmp(parser->window + parser->start, "--", 2) == 0)
        parser->section = EPILOGUE;

    switch (parser->section) {
    case PREAMBLE:
    case CONTENT: return read_content(parser, err);
    case AFTER_BOUNDARY:
    case HEADERS: return read_line(parser, err);
    case EPILOGUE: parser->start = parser->end; break;
    }
    return STELE_OK;
}

stele_status stele_multipart_feed(stele_multipart *parser, const char *bytes, size_t size,
                                  stele_error *err)
{
    while (size) {
        size_t taken = MIN(size, WINDOW - parser->end), before = 0;
        memcpy(parser->window + parser->end, bytes, taken);
        parser->end += taken;
        bytes += taken;
        size -= taken;
        do {
            before = parser->start;
            if (read_next(parser, err)) return err->status;
        } while (parser->start > before);
        parser->end -= parser->start;
        memmove(parser->window, parser->window + parser->start, parser->end);
        parser->start = 0;
    }
    return STELE_OK;
}

stele_status stele_multipart_finish(const stele_multipart *parser, stele_error *err)
{
    if (parser->section == EPILOGUE) return STELE_OK;
    if (parser->section == PREAMBLE)
        return malformed(parser, "the boundary of Content-Type is not in it", err);
    if (parser->section == AFTER_BOUNDARY)
        return malformed(parser, "it stops at a boundary (lines must end in CR LF)", err);
    return malformed(parser, "it stops before its closing boundary", err);
}

void stele_multipart_close(stele_multipart *parser)
{
    if (!parser) return;
    g_free(parser->filename);
    g_free(parser->name);
    g_free(parser->delimiter);
    g_free(parser);
}
