#include "api/submission.h"

#include <errno.h>
#include <string.h>

enum { MAX_NAME_CHARACTERS = 255 };

static void free_upload(void *pointer)
{
    stele_upload *upload = pointer;
    g_free(upload->name);
    g_free(upload->path);
    g_free(upload);
}

void stele_submission_init(stele_submission *submission, const char *folder)
{
    *submission = (stele_submission){
        .folder = folder,
        .files = g_ptr_array_new_with_free_func(free_upload),
        .given = json_object(),
    };
    stele_options_init(&submission->options);
}

void stele_submission_clear(stele_submission *submission)
{
    g_clear_pointer(&submission->stream, fclose);
    g_clear_pointer(&submission->files, g_ptr_array_unref);
    g_clear_pointer(&submission->given, json_decref);
}

stele_status stele_submission_set(stele_submission *submission, const char *name, const char *text,
                                  stele_error *err)
{
    if (json_object_get(submission->given, name))
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is given twice", name);
    if (stele_options_set(&submission->options, name, text, err)) return err->status;
    if (json_object_set_new(submission->given, name, json_string(text)))
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is not UTF-8", name);
    return STELE_OK;
}

static unsigned count_files(const stele_submission *submission, const stele_input *input)
{
    unsigned count = 0;
    for (unsigned i = 0; i < submission->files->len; i++)
        count += ((const stele_upload *)submission->files->pdata[i])->role == input->name;
    return count;
}

static char *name_file(const char *filename, const stele_input *input, unsigned number)
{
    const char *base = filename ? filename : "";
    for (const char *slash = NULL; (slash = strpbrk(base, "/\\"));)
        base = slash + 1;
    if (!*base)
        return input->repeatable ? g_strdup_printf("%s-%u", input->name, number)
                                 : g_strdup(input->name);
    char *name = g_utf8_make_valid(base, -1);
    if (g_utf8_strlen(name, -1) > MAX_NAME_CHARACTERS)
        *g_utf8_offset_to_pointer(name, MAX_NAME_CHARACTERS) = '\0';
    return name;
}

stele_status stele_submission_fail_storing(const char *input, stele_error *err)
{
    return stele_fail(err, STELE_ERR_IO, input, "cannot store the request: %s", g_strerror(errno));
}

stele_status stele_submission_begin(stele_submission *submission, const char *name,
                                    const char *filename, stele_error *err)
{
    const stele_input *input = stele_input_find(name);
    unsigned earlier = count_files(submission, input);
    if (earlier && !input->repeatable)
        return stele_fail(err, STELE_ERR_INPUT, name, "%s is given twice; a job takes one", name);
    if (stele_exemplars_check_count(earlier + 1, err)) return err->status;

    stele_upload *upload = g_new(stele_upload, 1);
    upload->role = input->name;
    upload->name = name_file(filename, input, earlier + 1);
    upload->path = g_strdup_printf("%s/%u", submission->folder, submission->files->len);
    g_ptr_array_add(submission->files, upload);
    submission->may_be_absent = filename ? !*filename : input->is_text;
    submission->stream = fopen(upload->path, "wbe");
    return submission->stream ? STELE_OK : stele_submission_fail_storing(name, err);
}

static const stele_upload *current_file(const stele_submission *submission)
{
    return submission->files->pdata[submission->files->len - 1];
}

stele_status stele_submission_write(stele_submission *submission, const void *bytes, size_t size,
                                    stele_error *err)
{
    if (fwrite(bytes, 1, size, submission->stream) == size) return STELE_OK;
    return stele_submission_fail_storing(current_file(submission)->role, err);
}

stele_status stele_submission_end(stele_submission *submission, stele_error *err)
{
    const char *role = current_file(submission)->role;
    bool empty = ftello(submission->stream) == 0;
    if (fclose(g_steal_pointer(&submission->stream)))
        return stele_submission_fail_storing(role, err);
    if (!empty) return STELE_OK;
    if (!submission->may_be_absent)
        return stele_fail(err, STELE_ERR_INPUT, role, "%s is an empty file", role);
    g_ptr_array_remove_index(submission->files, submission->files->len - 1);
    return STELE_OK;
}

stele_status stele_submission_check(const stele_submission *submission, stele_kind kind,
                                    stele_error *err)
{
    for (const stele_input *input = stele_input_table; input->name; input++)
        if (stele_input_is_required(input, kind, &submission->options) &&
            !count_files(submission, input))
            return stele_fail(err, STELE_ERR_INPUT, input->name,
                              "%s is missing; with curl, add -F %s=@FILE", input->name,
                              input->name);
    return STELE_OK;
}
