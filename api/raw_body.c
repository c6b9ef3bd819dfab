/* A body that is one file, byte for byte. */
#include "api/body.h"

static stele_status open_file(void **reader, stele_submission *submission, const char *,
                              stele_error *err)
{
    *reader = submission;
    return stele_submission_begin(submission, "file", NULL, err);
}

static stele_status feed_file(void *submission, const char *bytes, size_t size, stele_error *err)
{
    return stele_submission_write(submission, bytes, size, err);
}

static stele_status finish_file(void *submission, stele_error *err)
{
    return stele_submission_end(submission, err);
}

static void close_file(void *)
{
}

const stele_body_format stele_raw_body = {"*/*", open_file, feed_file, finish_file, close_file};
