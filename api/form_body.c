/* multipart/form-data: inputs stream to disk, and any other part is an option. */
#include <string.h>

#include "api/body.h"
#include "api/multipart.h"

typedef struct {
    stele_submission *submission;
    stele_multipart *parser;
    char *name;               /* The current part's. */
    const stele_input *input; /* NULL for an option. */
    bool may_be_text;         /* So far it is a plain field, and `text` holds all of it. */
    GString *text;
} form;

static stele_status begin_part(void *context, const char *name, const char *filename,
                               stele_error *err)
{
    form *form = context;
    g_free(form->name);
    form->name = g_strdup(name);
    form->input = stele_submission_input(form->submission, name);
    form->may_be_text = !form->input || !filename;
    g_string_truncate(form->text, 0);
    if (form->input) return stele_submission_begin(form->submission, name, filename, err);
    /* Refuse a misspelt file for its name now, rather than for its length later. */
    return stele_submission_has_option(form->submission, name)
               ? STELE_OK
               : stele_submission_set(form->submission, name, "", err);
}

static stele_status continue_part(void *context, const char *bytes, size_t size, stele_error *err)
{
    form *form = context;
    if (form->text->len + size >= STELE_OPTION_TEXT_SIZE || memchr(bytes, '\0', size))
        form->may_be_text = false;
    if (form->may_be_text) g_string_append_len(form->text, bytes, (gssize)size);
    if (form->input) return stele_submission_write(form->submission, bytes, size, err);
    if (form->may_be_text) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, form->name, "%s takes up to %d bytes of UTF-8",
                      form->name, STELE_OPTION_TEXT_SIZE - 1);
}

/* Rather than the name of a file that curl was meant to send. */
static bool is_own_text(const form *form)
{
    if (stele_input_is_mask(form->input))
        return g_regex_match_simple("\\A\\s*[[{<]|xywh=", form->text->str, G_REGEX_RAW, 0);
    return form->input->is_text &&
           !g_regex_match_simple("\\A.*\\.(txt|xml|json)\\z", form->text->str,
                                 G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static stele_status end_part(void *context, stele_error *err)
{
    form *form = context;
    const char *name = form->name;
    if (!form->input) return stele_submission_set(form->submission, name, form->text->str, err);
    if (!form->may_be_text || is_own_text(form)) return stele_submission_end(form->submission, err);
    return stele_fail(err, STELE_ERR_INPUT, name,
                      "%s came as text, not as a file; with curl, write -F %s=@FILE", name, name);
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
    g_free(form->name);
    g_free(form);
}

const stele_body_format stele_form_body = {
    "multipart/form-data", open_form, feed_form, finish_form, close_form,
};
