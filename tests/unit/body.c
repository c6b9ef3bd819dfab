#include <string.h>

#include "api/body.h"
#include "engine/random.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static stele_status read_body(stele_submission *submission, const stele_body_format *format,
                              const char *body)
{
    void *reader = NULL;
    stele_error err = {0};
    stele_submission_init(submission, STELE_FOR_JOB, scratch_path(""));
    if (!format->open(&reader, submission, "multipart/form-data; boundary=X", &err) &&
        !format->feed(reader, body, strlen(body), &err))
        format->finish(reader, &err);
    format->close(reader);
    return err.status;
}

static const stele_part *file_at(const stele_submission *submission, unsigned index)
{
    ck_assert_uint_lt(index, submission->files->len);
    return submission->files->pdata[index];
}

/* In either alphabet, with or without padding and line breaks. */
static char *spell_base64(const unsigned char *bytes, size_t size, stele_random *random)
{
    g_autofree char *plain = g_base64_encode(bytes, size);
    if (stele_random_below(random, 2)) g_strdelimit(g_strdelimit(plain, "+", '-'), "/", '_');
    if (stele_random_below(random, 2)) plain[strcspn(plain, "=")] = '\0';
    bool wrapped = stele_random_below(random, 2);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; plain[i]; i++)
        g_string_append_printf(text, wrapped && i % 76 == 75 ? "%c\\n" : "%c", plain[i]);
    return g_string_free(text, FALSE);
}

START_TEST(base64_gives_back_the_bytes)
{
    stele_random random = {1};
    for (int round = 0; round < 150; round++) {
        /* Some end just where one of the decoder's blocks does. */
        size_t size = round < 12 ? 12282 + round : 1 + stele_random_below(&random, 2 << round % 15);
        unsigned char *bytes = keep(g_malloc(size));
        for (size_t i = 0; i < size; i++)
            bytes[i] = stele_random_below(&random, 256);
        const char *text = keep(spell_base64(bytes, size, &random));
        const char *body = keep(g_strdup_printf("{\"image\": \"%s\"}", text));

        stele_submission submission;
        ck_assert_int_eq(read_body(&submission, &stele_json_body, body), STELE_OK);
        size_t stored = 0;
        const char *file = read_file(file_at(&submission, 0)->path, &stored);
        ck_assert_uint_eq(stored, size);
        ck_assert_mem_eq(file, bytes, size);
        stele_submission_clear(&submission);
    }
}
END_TEST

#define EXEMPLAR(parameters, content)                                                              \
    "--X\r\nContent-Disposition: form-data; name=exemplar" parameters "\r\n\r\n" content "\r\n"

START_TEST(files_get_plain_names_and_blank_inputs_are_absent)
{
    stele_submission submission;
    const char *body = EXEMPLAR("; filename=\"../../a.png\"", "1") //
        EXEMPLAR("; filename=\"\"", "")                            //
        EXEMPLAR("; filename=\"C:\\stones\\\xE9.png\"", "2")       //
        EXEMPLAR("; filename=\"\"", "3") "--X--";
    ck_assert_int_eq(read_body(&submission, &stele_form_body, body), STELE_OK);
    const char *const names[] = {"a.png", "\uFFFD.png", "exemplar-3"};
    ck_assert_int_eq(submission.files->len, COUNT(names));
    for (int i = 0; i < COUNT(names); i++) {
        ck_assert_str_eq(file_at(&submission, i)->name, names[i]);
        ck_assert_int_eq(*read_file(file_at(&submission, i)->path, NULL), '1' + i);
    }
    stele_submission_clear(&submission);
}
END_TEST

START_TEST(files_are_counted)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (int i = 0; i <= stele_limit_get(STELE_LIMIT_EXEMPLARS); i++)
        g_string_append(body, EXEMPLAR("; filename=a", "1"));
    stele_submission submission;
    ck_assert_int_eq(read_body(&submission, &stele_form_body, body->str), STELE_ERR_LIMIT);
    ck_assert_int_eq(submission.files->len, stele_limit_get(STELE_LIMIT_EXEMPLARS));
    stele_submission_clear(&submission);
}
END_TEST

TESTS(body)
{
    tcase_add_test(tests, base64_gives_back_the_bytes);
    tcase_add_test(tests, files_get_plain_names_and_blank_inputs_are_absent);
    tcase_add_test(tests, files_are_counted);
}
