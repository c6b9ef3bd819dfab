/* multipart/form-data: inputs stream to disk, and any other part is an option. */
#include <string.h>

#include "api/body.h"
#include "api/multipart.h"

typedef struct {
    stele_submission *submission;
    stele_multipart *parser;
    char *option; /* The current part's name, or NULL in a file. */
    GString *text;
} form;

static stele_status begin_part(void *context, const char *name, const char *filename,
                               stele_error *err)
{
    form *form = context;
    g_clear_pointer(&form->option, g_free);
    if (stele_is_input(name)) return stele_submission_begin(form->submission, name, filename, err);
    /* Refuse a misspelt file for its name now, rather than for its length later. */
    if (!stele_option_find(name)) return stele_submission_set(form->submission, name, "", err);
    form->option = g_strdup(name);
    g_string_truncate(form->text, 0);
    return STELE_OK;
}

static stele_status continue_part(void *context, const char *bytes, size_t size, stele_error *err)
{
    form *form = context;
    if (!form->option) return stele_submission_write(form->submission, bytes, size, err);
    if (form->text->len + size >= STELE_OPTION_TEXT_SIZE || memchr(bytes, '\0', size))
        return stele_fail(err, STELE_ERR_OPTION, form->option, "%s takes up to %d bytes of UTF-8",
                          form->option, STELE_OPTION_TEXT_SIZE - 1);
    g_string_append_len(form->text, bytes, (gssize)size);
    return STELE_OK;
}

static stele_status end_part(void *context, stele_error *err)
{
    form *form = context;
    if (!form->option) return stele_submission_end(form->submission, err);
    return stele_submission_set(form->submission, form->option, form->text->str, err);
}

static stele_status open_form(void **reader, stele_submission *submission, const char *content_type,
                              stele_error *err)
{
    form *opened = g_new(form, 1);
    *opened = (form){.submission = submission, .text = g_string_new(NULL)};
    *reader = opened;
    stele_multipart_sink sink = {begin_part, continue_part, end_part, opened};
    return stele_multipart_open(&opened->parser, content_type, sink, err);
}

static stele_status feed_form(void *reader, const char *bytes, size_t size, stele_error *err)
{
    return stele_multipart_feed(((form *)reader)->parser, bytes, size, err);
}

static stele_status finish_form(void *reader, stele_error *err)
{
    return stele_multipart_finish(((form *)reader)->parser, err);
}

static void close_form(void *reader)
{
    form *form = reader;
    stele_multipart_close(form->parser);
    g_string_free(form->text, TRUE);
    g_free(form->option);
    g_free(form);
}

const stele_body_format stele_form_body = {
    "multipart/form-data", UINT64_C(8) << 30, open_form, feed_form, finish_form, close_form,
};
