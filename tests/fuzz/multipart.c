/* A line with the Content-Type, then the body, which must parse alike in pieces of any size. */
#include <glib.h>
#include <string.h>

#include "api/multipart.h"
#include "tests/fuzz/fuzz.h"

static stele_status begin(void *log, const char *name, const char *filename, stele_error *)
{
    g_string_append_printf(log, "<%s|%s>", name, filename ? filename : "");
    return STELE_OK;
}

static stele_status take(void *log, const char *bytes, size_t size, stele_error *)
{
    g_string_append_len(log, bytes, (gssize)size);
    return STELE_OK;
}

static stele_status end(void *log, stele_error *err)
{
    return take(log, "</>", strlen("</>"), err);
}

static int parse(GString *log, const char *type, const char *body, size_t size, size_t piece)
{
    stele_error err;
    stele_multipart *parser = NULL;
    stele_status status =
        stele_multipart_open(&parser, type, (stele_multipart_sink){begin, take, end, log}, &err);
    for (size_t at = 0; !status && at < size; at += piece)
        status = stele_multipart_feed(parser, body + at, MIN(piece, size - at), &err);
    if (!status) status = stele_multipart_finish(parser, &err);
    stele_multipart_close(parser);
    return fuzz_accepted(status, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *body = memchr(text, '\n', size);
    if (!body) return 0;
    body++;
    g_autofree char *type = g_strndup(text, (size_t)(body - text) - 1);
    g_autoptr(GString) whole = g_string_new(NULL), pieced = g_string_new(NULL);
    size_t left = size - (size_t)(body - text);
    int accepted = parse(whole, type, body, left, size);
    REQUIRE(accepted == parse(pieced, type, body, left, 1 + size % 13));
    REQUIRE(!accepted || g_string_equal(whole, pieced));
    return 0;
}
