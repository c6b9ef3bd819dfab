/* The job's files go first, a block at a time. What describes them follows, with their digests. */
#include "api/archive/bag.h"

#include <errno.h>
#include <openssl/evp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/archive/html.h"
#include "api/archive/layout.h"
#include "api/archive/members.h"
#include "api/archive/zip.h"
#include "api/save.h"

enum { BLOCK = 1 << 18 };

typedef struct {
    int fd;
    const char *sha256; /* The report's; empty where it has none. */
} source;

struct stele_bag {
    json_t *report;
    GBytes *html;
    GDateTime *finished;
    char *name;
    GArray *payload, *tags; /* Of stele_bagged. */
    GArray *sources;        /* One for each of the first files of the payload. */
    int exemplars;

    stele_zip *zip;
    EVP_MD_CTX *digests[STELE_DIGESTS];
    unsigned current; /* The source being read; past them all, the bag is finished. */
    int64_t offset;   /* In it. */
    char block[BLOCK];
};

static void clear_file(void *file)
{
    g_free(((stele_bagged *)file)->path);
}

static GArray *new_list(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(stele_bagged));
    g_array_set_clear_func(list, clear_file);
    return list;
}

stele_bag *stele_bag_new(json_t *report, const json_t *previews, int64_t finished)
{
    stele_bag *bag = g_new0(stele_bag, 1);
    bag->report = json_incref(report);
    bag->html = stele_report_html(report, previews);
    bag->finished = g_date_time_new_from_unix_utc(finished / G_USEC_PER_SEC);
    bag->name = stele_layout_name(report);
    bag->payload = new_list();
    bag->tags = new_list();
    bag->sources = g_array_new(FALSE, FALSE, sizeof(source));
    bag->zip = stele_zip_new(finished / G_USEC_PER_SEC);
    for (int i = 0; i < STELE_DIGESTS; i++)
        bag->digests[i] = EVP_MD_CTX_new();
    return bag;
}

void stele_bag_free(stele_bag *bag)
{
    if (!bag) return;
    for (int i = 0; i < STELE_DIGESTS; i++)
        EVP_MD_CTX_free(bag->digests[i]);
    stele_zip_free(bag->zip);
    for (unsigned i = 0; i < bag->sources->len; i++)
        close(g_array_index(bag->sources, source, i).fd);
    g_array_unref(bag->sources);
    g_array_unref(bag->tags);
    g_array_unref(bag->payload);
    g_free(bag->name);
    g_date_time_unref(bag->finished);
    g_bytes_unref(bag->html);
    json_decref(bag->report);
    g_free(bag);
}

const char *stele_bag_name(const stele_bag *bag)
{
    return bag->name;
}

/* Takes the path. `record` is the report's of the file, or NULL. */
static void add_source(stele_bag *bag, char *path, stele_bag_role role, const json_t *record,
                       int fd)
{
    struct stat about = {0};
    fstat(fd, &about);
    stele_bagged file = {path, stele_layout_media_type(fd), role, about.st_size, {""}};
    source from = {fd, stele_member_text(record, "sha256")};
    g_array_append_val(bag->payload, file);
    g_array_append_val(bag->sources, from);
}

void stele_bag_add_input(stele_bag *bag, const char *role, int fd)
{
    const json_t *provenance = stele_member(bag->report, "provenance");
    int number = g_str_equal(role, "exemplar") ? ++bag->exemplars : 0;
    const json_t *record =
        number ? json_array_get(stele_member(provenance, "exemplars"), (size_t)number - 1)
               : stele_member(provenance, role);
    add_source(bag, stele_layout_input(role, number, stele_member_text(record, "name")),
               g_str_has_prefix(role, "reference") ? STELE_BAG_REFERENCE : STELE_BAG_SOURCE, record,
               fd);
}

void stele_bag_add_output(stele_bag *bag, const char *role, int fd)
{
    char *path = stele_layout_output(role, bag->report);
    const json_t *record =
        g_str_equal(role, "result") ? stele_member(bag->report, "provenance/result") : NULL;
    if (path)
        add_source(bag, path, STELE_BAG_OUTCOME, record, fd);
    else
        close(fd);
}

static bool begin_file(stele_bag *bag, const stele_bagged *file)
{
    g_autofree char *path = g_strconcat(bag->name, "/", file->path, NULL);
    return EVP_DigestInit(bag->digests[STELE_SHA256], EVP_sha256()) &&
           EVP_DigestInit(bag->digests[STELE_SHA512], EVP_sha512()) &&
           stele_zip_begin(bag->zip, path, file->size);
}

static bool write_bytes(stele_bag *bag, const void *bytes, size_t size)
{
    for (int i = 0; i < STELE_DIGESTS; i++)
        EVP_DigestUpdate(bag->digests[i], bytes, size);
    return size == 0 || stele_zip_write(bag->zip, bytes, size);
}

static void end_file(stele_bag *bag, stele_bagged *file)
{
    for (int i = 0; i < STELE_DIGESTS; i++) {
        unsigned char digest[EVP_MAX_MD_SIZE];
        unsigned size = 0;
        EVP_DigestFinal(bag->digests[i], digest, &size);
        for (size_t at = 0; at < size; at++)
            g_snprintf(file->digests[i] + 2 * at, 3, "%02x", digest[at]);
    }
}

/* Takes the contents, which are NULL if memory ran out. `list` may be NULL. */
static bool write_record(stele_bag *bag, GArray *list, const char *path, GBytes *contents)
{
    g_autoptr(GBytes) held = contents;
    if (!held) return false;
    stele_bagged file = {
        g_strdup(path), NULL, STELE_BAG_RECORD, (int64_t)g_bytes_get_size(held), {""}};
    bool ok =
        begin_file(bag, &file) && write_bytes(bag, g_bytes_get_data(held, NULL), (size_t)file.size);
    if (ok) end_file(bag, &file);
    if (list)
        g_array_append_val(list, file);
    else
        clear_file(&file);
    return ok;
}

static bool write_records(stele_bag *bag)
{
    static const char declaration[] = "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n";
    GArray *payload = bag->payload, *tags = bag->tags;
    return write_record(bag, payload, "data/metadata/report.json", stele_json_bytes(bag->report)) &&
           write_record(bag, payload, "data/metadata/report.html", g_bytes_ref(bag->html)) &&
           write_record(bag, payload, "data/metadata/premis.xml",
                        stele_premis_xml(bag->report, payload, bag->finished)) &&
           write_record(bag, tags, "bagit.txt",
                        g_bytes_new_static(declaration, sizeof declaration - 1)) &&
           write_record(bag, tags, "bag-info.txt",
                        stele_layout_info(bag->report, payload, bag->finished)) &&
           write_record(bag, tags, "manifest-sha256.txt",
                        stele_layout_manifest(payload, STELE_SHA256)) &&
           write_record(bag, tags, "manifest-sha512.txt",
                        stele_layout_manifest(payload, STELE_SHA512)) &&
           write_record(bag, NULL, "tagmanifest-sha256.txt",
                        stele_layout_manifest(tags, STELE_SHA256)) &&
           write_record(bag, NULL, "tagmanifest-sha512.txt",
                        stele_layout_manifest(tags, STELE_SHA512)) &&
           stele_zip_finish(bag->zip);
}

static stele_status write_block(stele_bag *bag, stele_error *err)
{
    stele_bagged *file = &g_array_index(bag->payload, stele_bagged, bag->current);
    const source *from = &g_array_index(bag->sources, source, bag->current);
    if (bag->offset == 0 && !begin_file(bag, file)) return stele_fail_memory(err);
    ssize_t size =
        pread(from->fd, bag->block, (size_t)MIN(file->size - bag->offset, BLOCK), bag->offset);
    if (size < 0)
        return stele_fail(err, STELE_ERR_IO, "bag",
                          "bag cannot take %s, which must be a plain file: %s", file->path,
                          g_strerror(errno));
    if (!write_bytes(bag, bag->block, (size_t)size)) return stele_fail_memory(err);
    bag->offset += size;
    if (size > 0) return STELE_OK;

    end_file(bag, file);
    if (bag->offset != file->size ||
        (*from->sha256 && !g_str_equal(from->sha256, file->digests[STELE_SHA256])))
        return stele_fail(err, STELE_ERR_IO, "bag",
                          "bag cannot take %s, which has changed since the job", file->path);
    bag->current++;
    bag->offset = 0;
    return STELE_OK;
}

stele_status stele_bag_read(stele_bag *bag, void *buffer, size_t *size, stele_error *err)
{
    size_t room = *size;
    while (!(*size = stele_zip_take(bag->zip, buffer, room)) && bag->current <= bag->sources->len) {
        if (bag->current < bag->sources->len) {
            if (write_block(bag, err)) return err->status;
        } else {
            if (!write_records(bag)) return stele_fail_memory(err);
            bag->current++;
        }
    }
    return STELE_OK;
}
