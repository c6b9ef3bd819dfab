/* application/json: spooled to disk, so that only bodies being parsed take memory. */
#include <float.h>
#include <string.h>

#include "api/body.h"
#include "api/save.h"

/* A parsed value costs a hundred times its shortest spelling, so their number is bounded too. */
enum { MAX_VALUES = 100000, BASE64_BLOCK = 16384, LARGE_BYTES = 16 << 20 };

#define BLANKS " \t\r\n"

typedef struct {
    stele_submission *submission;
    FILE *spool;
    size_t values; /* At least as many as the body holds. */
} document;

static stele_status fail_base64(const stele_input *input, stele_error *err)
{
    return stele_fail(err, STELE_ERR_INPUT, input->name,
                      "%s must be the file's content in base64, or a base64 data: URI%s",
                      input->name,
                      input->is_text ? ", of UTF-8 text; or else {\"text\": ...}" : "");
}

/* A line of Latin is valid base64, but does not decode to text. The end may cut a character. */
static bool begins_as_text(const unsigned char *bytes, size_t size, bool whole)
{
    const char *end = NULL;
    return g_utf8_validate_len((const char *)bytes, size, &end) ||
           (!whole && (const char *)bytes + size - end < 4);
}

/* Takes either alphabet, line breaks, and padding or none. */
static stele_status write_base64(stele_submission *submission, const stele_input *input,
                                 const char *text, stele_error *err)
{
    size_t length = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/-_" BLANKS);
    if (text[length + strspn(text + length, "=" BLANKS)]) return fail_base64(input, err);
    int state = 0;
    unsigned saved = 0;
    for (size_t at = 0; at < length; at += BASE64_BLOCK) {
        char block[BASE64_BLOCK + sizeof "=="];
        unsigned char bytes[BASE64_BLOCK];
        size_t size = MIN(length - at, BASE64_BLOCK);
        memcpy(block, text + at, size);
        g_strlcpy(block + size, at + size == length ? "==" : "", sizeof "==");
        g_strdelimit(g_strdelimit(block, "-", '+'), "_", '/');
        size = g_base64_decode_step(block, strlen(block), bytes, &state, &saved);
        if (input->is_text && !at && !begins_as_text(bytes, size, length <= BASE64_BLOCK))
            return fail_base64(input, err);
        if (stele_submission_write(submission, bytes, size, err)) return err->status;
    }
    return STELE_OK;
}

static const char *skip_data_prefix(const char *text)
{
    static const char marker[] = ";base64,";
    const char *found = g_ascii_strncasecmp(text, "data:", 5) ? NULL : strcasestr(text, marker);
    return found ? found + strlen(marker) : text;
}

/* {"text": ...}; or, since letter boxes and selectors are JSON themselves, the object as it is. */
static stele_status write_object(stele_submission *submission, const json_t *value,
                                 stele_error *err)
{
    const json_t *text = json_object_get(value, "text");
    if (text)
        return stele_submission_write(submission, json_string_value(text), json_string_length(text),
                                      err);
    g_autofree char *coco = json_dumps(value, JSON_COMPACT);
    return coco ? stele_submission_write(submission, coco, strlen(coco), err)
                : stele_fail_memory(err);
}

static bool is_text_object(const stele_input *input, const json_t *value)
{
    const json_t *text = json_object_get(value, "text");
    if (text) return json_is_string(text) && json_object_size(value) == 1;
    if (input->is_text) return json_object_get(value, "annotations");
    return json_object_size(value);
}

/* `way` is "upload" or "url". */
static stele_status read_elsewhere(stele_submission *submission, const char *input,
                                   const json_t *value, const char *way, stele_error *err)
{
    const char *place = NULL, *filename = NULL;
    if (json_unpack((json_t *)value, "{s:s, s?s !}", way, &place, "name", &filename))
        return stele_fail(err, STELE_ERR_INPUT, input,
                          "%s takes {\"%s\": ...}, with a \"name\" if you like, both strings",
                          input, way);
    return (g_str_equal(way, "url") ? stele_submission_link : stele_submission_refer)(
        submission, input, place, filename, err);
}

static stele_status read_file(stele_submission *submission, const stele_input *input,
                              const json_t *value, stele_error *err)
{
    const char *name = input->name, *base64 = json_string_value(value);
    if (json_object_get(value, "upload"))
        return read_elsewhere(submission, name, value, "upload", err);
    if (json_object_get(value, "url")) return read_elsewhere(submission, name, value, "url", err);
    bool may_be_text = input->is_text || stele_input_is_mask(input);
    if (!base64 && !(may_be_text && is_text_object(input, value)))
        return stele_fail(err, STELE_ERR_INPUT, name,
                          "%s must be a string: base64 or a data: URI; or else {\"upload\": ID}, "
                          "{\"url\": ...}%s",
                          name, may_be_text ? " or {\"text\": ...}" : "");
    if (stele_submission_begin(submission, name, NULL, err) ||
        (base64 ? write_base64(submission, input, skip_data_prefix(base64), err)
                : write_object(submission, value, err)))
        return err->status;
    return stele_submission_end(submission, err);
}

static stele_status read_input(stele_submission *submission, const char *name, const json_t *value,
                               stele_error *err)
{
    const stele_input *input = stele_submission_input(submission, name);
    if (!json_is_array(value)) return read_file(submission, input, value, err);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (read_file(submission, input, json_array_get(value, i), err)) return err->status;
    return STELE_OK;
}

static stele_status read_option(stele_submission *submission, const char *name, const json_t *value,
                                stele_error *err)
{
    if (json_is_string(value))
        return stele_submission_set(submission, name, json_string_value(value), err);
    /* Numbers, switches and lists of numbers are spelt the same in JSON as in a flag. */
    g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
    return text ? stele_submission_set(submission, name, text, err) : stele_fail_memory(err);
}

static stele_status read_members(stele_submission *submission, json_t *object, stele_error *err)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        bool is_input = stele_submission_input(submission, name);
        if (json_is_null(value) && (is_input || stele_submission_has_option(submission, name)))
            continue;
        if ((is_input ? read_input : read_option)(submission, name, value, err)) return err->status;
    }
    return STELE_OK;
}

/* JSON is always UTF-8, whatever the content type says. */
static stele_status open_document(void **reader, stele_submission *submission, const char *,
                                  stele_error *err)
{
    document *opened = g_new(document, 1);
    *opened = (document){.submission = submission};
    *reader = opened;
    g_autofree char *path = g_build_filename(submission->folder, "body.json", NULL);
    opened->spool = fopen(path, "w+be");
    return opened->spool ? STELE_OK : stele_fail_storing(NULL, err);
}

static stele_status feed_document(void *reader, const char *bytes, size_t size, stele_error *err)
{
    document *document = reader;
    for (size_t i = 0; i < size; i++)
        document->values += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
    if (document->values > MAX_VALUES)
        return stele_fail(err, STELE_ERR_LIMIT, NULL,
                          "the JSON body holds more than %d values; send files as base64 strings",
                          MAX_VALUES);
    if (fwrite(bytes, 1, size, document->spool) == size) return STELE_OK;
    return stele_fail_storing(NULL, err);
}

/* Windows editors and PowerShell start a file with a byte order mark. */
static bool rewind_past_mark(FILE *spool)
{
    char start[3];
    if (fseek(spool, 0, SEEK_SET)) return false;
    bool marked =
        fread(start, sizeof start, 1, spool) && memcmp(start, "\xEF\xBB\xBF", sizeof start) == 0;
    return marked || fseek(spool, 0, SEEK_SET) == 0;
}

/* json_loadf would lock the stream for every byte. */
static size_t read_spool(void *buffer, size_t size, void *spool)
{
    return fread(buffer, 1, size, spool);
}

static stele_status fail_parsing(const json_error_t *fault, stele_error *err)
{
    enum json_error_code code = json_error_code(fault);
    if (code == json_error_null_character || code == json_error_null_byte_in_key ||
        code == json_error_numeric_overflow)
        return stele_fail(err, STELE_ERR_INPUT, NULL,
                          "the JSON has a NUL or too large a number at line %d, column %d",
                          fault->line, fault->column);
    return stele_fail(err, STELE_ERR_SYNTAX, NULL, "broken JSON at line %d, column %d: %s",
                      fault->line, fault->column, fault->text);
}

static stele_status finish_document(void *reader, stele_error *err)
{
    document *document = reader;
    if (fflush(document->spool)) return stele_fail_storing(NULL, err);
    /* Parsing takes a few times a body's size, so large ones take turns. */
    static GMutex turn;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked =
        ftello(document->spool) > LARGE_BYTES ? g_mutex_locker_new(&turn) : NULL;
    if (!rewind_past_mark(document->spool)) return stele_fail_storing(NULL, err);

    json_error_t fault;
    json_auto_t *root =
        json_load_callback(read_spool, document->spool, JSON_REJECT_DUPLICATES, &fault);
    if (!root) return fail_parsing(&fault, err);
    if (!json_is_object(root))
        return stele_fail(err, STELE_ERR_SYNTAX, NULL, "the JSON body must be an object");
    return read_members(document->submission, root, err);
}

static void close_document(void *reader)
{
    document *document = reader;
    g_clear_pointer(&document->spool, fclose);
    g_free(document);
}

const stele_body_format stele_json_body = {
    "application/json", open_document, feed_document, finish_document, close_document,
};
