#include <glib.h>
#include <string.h>

#include "api/multipart.h"
#include "engine/random.h"
#include "tests/support/tests.h"

/* The sink writes each part down as <name|filename>content; */
static stele_status note_begin(void *text, const char *name, const char *filename, stele_error *)
{
    g_string_append_printf(text, "<%s|%s>", name, filename ? filename : "-");
    return STELE_OK;
}

static stele_status note_data(void *text, const char *bytes, size_t size, stele_error *)
{
    g_string_append_len(text, bytes, (gssize)size);
    return STELE_OK;
}

static stele_status note_end(void *text, stele_error *err)
{
    return note_data(text, ";", 1, err);
}

/* Feeds the body in seeded pieces of up to `piece` bytes. */
static stele_status parse(GString *parts, const char *type, const char *body, size_t size,
                          int piece, stele_error *err)
{
    stele_random random = {size + piece};
    stele_multipart *parser = NULL;
    stele_multipart_sink sink = {note_begin, note_data, note_end, g_string_truncate(parts, 0)};
    stele_status status = stele_multipart_open(&parser, type, sink, err);
    for (size_t at = 0, step = 0; !status && at < size; at += step) {
        step = 1 + stele_random_below(&random, piece);
        status = stele_multipart_feed(parser, body + at, MIN(step, size - at), err);
    }
    if (!status) status = stele_multipart_finish(parser, err);
    stele_multipart_close(parser);
    return status;
}

#define TYPE "multipart/form-data; boundary=X"
#define PART "--X\r\nContent-Disposition: form-data; "
#define CLOSE "\r\n\r\nv\r\n--X--\r\n"

static const struct {
    const char *type, *body, *parts;
} sound[] = {
    /* curl, browsers and Python's requests quote names, and write a quote in one as %22. */
    {"multipart/form-data; boundary=------------------------5f1c",
     "--------------------------5f1c\r\n"
     "Content-Disposition: form-data; name=\"image\"; filename=\"λ;%22a%22.png\"\r\n"
     "Content-Type: image/png\r\n\r\nPNG\r\n\r\n--------------------------5f1c\r\n"
     "Content-Disposition: form-data; "
     "name=\"seed\"\r\n\r\n7\r\n--------------------------5f1c--\r\n",
     "<image|λ;\"a\".png>PNG\r\n;<seed|->7;"},
    /* A browser's file input, left blank. */
    {TYPE,
     PART "name=\"exemplar\"; filename=\"\"\r\nContent-Type: application/octet-stream\r\n\r\n"
          "\r\n--X--\r\n",
     "<exemplar|>;"},
    /* .NET quotes the boundary and nothing else, and spells a file's name twice. */
    {"multipart/form-data; boundary=\"8b-4c\"",
     "--8b-4c\r\nContent-Type: image/png\r\nContent-Disposition: form-data; name=image; "
     "filename=\"=?utf-8?B?zrsucG5n?=\"; filename*=utf-8''%CE%BB.png\r\n\r\nv\r\n--8b-4c--\r\n",
     "<image|λ.png>v;"},
    /* Go and older curl escape with backslashes; a Windows path has its own. */
    {TYPE, PART "name=\"a\"; filename=\"x\\\"; name=\\\"b\"" CLOSE, "<a|x\"; name=\"b>v;"},
    {TYPE, PART "filename=\"C:\\stones\\1.png\"; name=\"a\"" CLOSE, "<a|C:\\stones\\1.png>v;"},
    {TYPE "; charset=utf-8", PART "name=a" CLOSE, "<a|->v;"},
    {"Multipart/Form-Data;Boundary=X", "--X\r\ncontent-disposition:form-data;NAME=a" CLOSE,
     "<a|->v;"},
    {TYPE, PART "name=a\r\nContent-Transfer-Encoding: binary" CLOSE, "<a|->v;"},
    {TYPE, "before\r\n--X \t\r\nContent-Disposition: form-data; name=a" CLOSE "after", "<a|->v;"},
    {TYPE, "--X--", ""},
};

START_TEST(bodies_as_clients_write_them_are_read)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    stele_error err = {0};
    for (int piece = 1; piece < 1000; piece *= 3) {
        parse(parts, sound[_i].type, sound[_i].body, strlen(sound[_i].body), piece, &err);
        ck_assert_str_eq(err.detail, "");
        ck_assert_str_eq(parts->str, sound[_i].parts);
    }
}
END_TEST

static const struct {
    const char *type, *body, *cause;
} broken[] = {
    {"multipart/form-data", "--X--", "boundary"},
    {TYPE, "--Y--", "not in it"},
    {TYPE, PART "filename=a" CLOSE, "no name"},
    {TYPE, "--X\r\nno header" CLOSE, "colon"},
    {TYPE, "--XY\r\n", "follows a boundary"},
    {TYPE, PART "name=a\r\nContent-Transfer-Encoding: base64" CLOSE, "Transfer-Encoding"},
    {TYPE, "--X\nContent-Disposition: form-data; name=a\n\nv\n--X--\n", "CR LF"},
};

START_TEST(broken_bodies_are_refused_with_the_cause)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    stele_error err = {0};
    const char *body = broken[_i].body;
    ck_assert_int_eq(parse(parts, broken[_i].type, body, strlen(body), 5, &err), STELE_ERR_SYNTAX);
    ck_assert_msg(strstr(err.detail, broken[_i].cause), "%s", err.detail);
}
END_TEST

/* Contents are made of near misses of the delimiter, and some outgrow the parser's window. */
static void invent_body(GString *body, GString *parts, stele_random *random)
{
    static const char *const scraps[] = {"\r",     "\n",          "\r\n", "-",
                                         "\r\n--", "\r\n--bound", "ry",   ""};
    for (int part = stele_random_below(random, 5); part >= 0; part--) {
        g_string_append_printf(
            body, "--boundary\r\nContent-Disposition: form-data; name=\"%d\"\r\n\r\n", part);
        g_string_append_printf(parts, "<%d|->", part);
        for (int left = stele_random_below(random, 2 << stele_random_below(random, 17)); left > 0;
             left--) {
            const char *scrap = scraps[stele_random_below(random, COUNT(scraps))];
            gssize length = *scrap ? (gssize)strlen(scrap) : 1; /* The empty one is a NUL. */
            g_string_append_len(body, scrap, length);
            g_string_append_len(parts, scrap, length);
        }
        g_string_append(body, "\r\n");
        g_string_append(parts, ";");
    }
    g_string_append(body, "--boundary--");
}

START_TEST(chunking_never_matters)
{
    const char *type = "multipart/form-data; boundary=boundary";
    stele_random random = {_i};
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) body = g_string_new(NULL), sent = g_string_new(NULL);
        g_autoptr(GString) parts = g_string_new(NULL), again = g_string_new(NULL);
        stele_error err = {0};
        invent_body(body, sent, &random);
        int piece = 1 << stele_random_below(&random, 19);
        ck_assert_int_eq(parse(parts, type, body->str, body->len, piece, &err), STELE_OK);
        ck_assert(g_string_equal(parts, sent));

        size_t cut = stele_random_below(&random, (int)body->len);
        ck_assert_int_eq(parse(parts, type, body->str, cut, piece, &err), STELE_ERR_SYNTAX);

        /* A damaged body has one outcome too, however it arrives. */
        body->str[stele_random_below(&random, (int)MIN(body->len, 80))] =
            "\r\n\0\";=:-"[stele_random_below(&random, 8)];
        ck_assert_int_eq(parse(parts, type, body->str, body->len, piece, &err),
                         parse(again, type, body->str, body->len, 7, &err));
        ck_assert(g_string_equal(parts, again));
    }
}
END_TEST

START_TEST(headers_cannot_grow_without_end)
{
    g_autofree char *padding = g_strnfill(100000, 'x');
    g_autofree char *body = g_strconcat(PART "name=", padding, CLOSE, NULL);
    g_autoptr(GString) parts = g_string_new(NULL);
    stele_error err = {0};
    ck_assert_int_eq(parse(parts, TYPE, body, strlen(body), 1 << 20, &err), STELE_ERR_SYNTAX);
}
END_TEST

TESTS(multipart)
{
    tcase_add_loop_test(tests, bodies_as_clients_write_them_are_read, 0, COUNT(sound));
    tcase_add_loop_test(tests, broken_bodies_are_refused_with_the_cause, 0, COUNT(broken));
    tcase_add_loop_test(tests, chunking_never_matters, 0, 4);
    tcase_add_test(tests, headers_cannot_grow_without_end);
}
