#include "api/submission.h"

#include <string.h>

#include "api/save.h"

static void free_part(void *pointer)
{
    stele_part *part = pointer;
    g_free(part->name);
    g_free(part->url);
    g_free(part->path);
    g_free(part);
}

void stele_submission_init(stele_submission *submission, stele_purpose purpose, const char *folder)
{
    *submission = (stele_submission){
        .folder = folder,
        .purpose = purpose,
        .files = g_ptr_array_new_with_free_func(free_part),
        .engine_texts = json_object(),
        .service_texts = json_object(),
    };
    stele_options_init(&submission->options);
}

void stele_submission_clear(stele_submission *submission)
{
    g_clear_pointer(&submission->stream, fclose);
    g_clear_pointer(&submission->files, g_ptr_array_unref);
    g_clear_pointer(&submission->engine_texts, json_decref);
    g_clear_pointer(&submission->service_texts, json_decref);
}

const stele_input *stele_submission_input(const stele_submission *submission, const char *name)
{
    static const stele_input upload = {.name = "file"};
    if (submission->purpose == STELE_FOR_UPLOAD)
        return g_str_equal(name, upload.name) ? &upload : NULL;
    bool fits = submission->purpose == STELE_FOR_JOB || g_str_has_prefix(name, "exemplar");
    return fits ? stele_input_find(name) : NULL;
}

bool stele_submission_has_option(const stele_submission *submission, const char *name)
{
    return stele_service_option_find(submission->purpose, name) ||
           (submission->purpose == STELE_FOR_JOB && stele_option_find(name));
}

static stele_status refuse_name(stele_purpose purpose, const char *name, stele_error *err)
{
    if (purpose != STELE_FOR_JOB)
        return stele_fail(err, STELE_ERR_OPTION, name, "%s, and a name; not '%s'",
                          purpose == STELE_FOR_UPLOAD
                              ? "an upload takes one part called file"
                              : "a collection takes the files exemplar and exemplar_letters",
                          name);
    stele_spelling spelling = {.typed = name};
    for (const stele_service_option *option = stele_service_option_table; option->name; option++)
        if (option->purpose == purpose) stele_spelling_consider(&spelling, option->name);
    return stele_options_refuse(&spelling, err);
}

stele_status stele_submission_set(stele_submission *submission, const char *name, const char *text,
                                  stele_error *err)
{
    if (!stele_submission_has_option(submission, name))
        return refuse_name(submission->purpose, name, err);
    const stele_service_option *option = stele_service_option_find(submission->purpose, name);
    json_t *texts = option ? submission->service_texts : submission->engine_texts;
    if (json_object_get(texts, name))
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is given twice", name);
    if (option ? option->set(&submission->service, text, err)
               : stele_options_set(&submission->options, name, text, err))
        return err->status;
    if (json_object_set_new(texts, name, json_string(text)))
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is not UTF-8", name);
    return STELE_OK;
}

static unsigned count_files(const stele_submission *submission, const stele_input *input)
{
    unsigned count = 0;
    for (unsigned i = 0; i < submission->files->len; i++)
        count += ((const stele_part *)submission->files->pdata[i])->role == input->name;
    return count;
}

void stele_part_name(stele_part *part, const char *filename)
{
    const char *base = filename ? filename : "";
    for (const char *slash = NULL; (slash = strpbrk(base, "/\\"));)
        base = slash + 1;
    if (!*base) return;
    g_free(part->name);
    part->name = g_utf8_make_valid(base, -1);
    part->is_named = true;
    if (g_utf8_strlen(part->name, -1) > STELE_LONGEST_FILE_NAME)
        *g_utf8_offset_to_pointer(part->name, STELE_LONGEST_FILE_NAME) = '\0';
}

/* NULL on failure. */
static stele_part *add_part(stele_submission *submission, const stele_input *input,
                            const char *filename, stele_error *err)
{
    unsigned earlier = count_files(submission, input);
    if (earlier && !input->repeatable) {
        stele_fail(err, STELE_ERR_INPUT, input->name, "%s is given twice; send one", input->name);
        return NULL;
    }
    if (stele_exemplars_check_count(earlier + 1, err)) return NULL;

    stele_part *part = g_new0(stele_part, 1);
    part->role = input->name;
    part->name = input->repeatable ? g_strdup_printf("%s-%u", input->name, earlier + 1)
                                   : g_strdup(input->name);
    stele_part_name(part, filename);
    g_ptr_array_add(submission->files, part);
    return part;
}

stele_status stele_submission_refer(stele_submission *submission, const char *name,
                                    const char *hash, const char *filename, stele_error *err)
{
    if (strspn(hash, "0123456789abcdefABCDEF") != STELE_HASH_SIZE - 1 || hash[STELE_HASH_SIZE - 1])
        return stele_fail(err, STELE_ERR_INPUT, name,
                          "an upload's id is its SHA-256 in 64 hex digits, not '%s'", hash);
    stele_part *part =
        add_part(submission, stele_submission_input(submission, name), filename, err);
    if (!part) return err->status;
    for (int i = 0; hash[i]; i++)
        part->hash[i] = g_ascii_tolower(hash[i]);
    return STELE_OK;
}

static char *next_path(const stele_submission *submission)
{
    return g_strdup_printf("%s/%u", submission->folder, submission->files->len);
}

stele_status stele_submission_link(stele_submission *submission, const char *name, const char *url,
                                   const char *filename, stele_error *err)
{
    stele_part *part =
        add_part(submission, stele_submission_input(submission, name), filename, err);
    if (!part) return err->status;
    part->url = g_strdup(url);
    part->path = next_path(submission);
    return STELE_OK;
}

stele_status stele_submission_take(stele_submission *submission, const char *name, const char *text,
                                   stele_error *err)
{
    return stele_submission_input(submission, name)
               ? stele_submission_link(submission, name, text, NULL, err)
               : stele_submission_set(submission, name, text, err);
}

stele_status stele_submission_begin(stele_submission *submission, const char *name,
                                    const char *filename, stele_error *err)
{
    const stele_input *input = stele_submission_input(submission, name);
    stele_part *part = add_part(submission, input, filename, err);
    if (!part) return err->status;
    part->path = next_path(submission);
    submission->may_be_absent = filename ? !*filename : input->is_text;
    submission->stream = fopen(part->path, "wbe");
    return submission->stream ? STELE_OK : stele_fail_storing(name, err);
}

static const stele_part *current_file(const stele_submission *submission)
{
    return submission->files->pdata[submission->files->len - 1];
}

stele_status stele_submission_write(stele_submission *submission, const void *bytes, size_t size,
                                    stele_error *err)
{
    if (fwrite(bytes, 1, size, submission->stream) == size) return STELE_OK;
    return stele_fail_storing(current_file(submission)->role, err);
}

stele_status stele_submission_end(stele_submission *submission, stele_error *err)
{
    const char *role = current_file(submission)->role;
    bool empty = ftello(submission->stream) == 0;
    if (fclose(g_steal_pointer(&submission->stream))) return stele_fail_storing(role, err);
    if (!empty) return STELE_OK;
    if (!submission->may_be_absent)
        return stele_fail(err, STELE_ERR_INPUT, role, "%s is an empty file", role);
    g_ptr_array_remove_index(submission->files, submission->files->len - 1);
    return STELE_OK;
}

void stele_submission_fingerprint(char hex[STELE_HASH_SIZE], const stele_submission *submission,
                                  stele_kind kind)
{
    json_t *files = json_object();
    for (unsigned i = 0; i < submission->files->len; i++) {
        const stele_part *part = submission->files->pdata[i];
        if (!json_object_get(files, part->role))
            json_object_set_new(files, part->role, json_array());
        json_array_append_new(json_object_get(files, part->role),
                              json_string(part->url ? part->url : part->hash));
    }
    json_auto_t *all = json_pack("[s, O, O, o]", stele_kind_names[kind], submission->engine_texts,
                                 submission->service_texts, files);
    g_autofree char *text = json_dumps(all, JSON_SORT_KEYS);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    g_strlcpy(hex, sum, STELE_HASH_SIZE);
}

static stele_status fail_missing(const char *name, stele_error *err)
{
    return stele_fail(err, STELE_ERR_INPUT, name, "%s is missing; with curl, add -F %s=@FILE", name,
                      name);
}

stele_status stele_submission_check(const stele_submission *submission, stele_kind kind,
                                    stele_error *err)
{
    if (submission->purpose != STELE_FOR_JOB) {
        const char *name = submission->purpose == STELE_FOR_UPLOAD ? "file" : "exemplar";
        if (count_files(submission, stele_submission_input(submission, name))) return STELE_OK;
        return fail_missing(name, err);
    }
    for (const stele_input *input = stele_input_table; input->name; input++)
        if (stele_input_is_required(input, kind, &submission->options) &&
            !count_files(submission, input))
            return fail_missing(input->name, err);
    return STELE_OK;
}
