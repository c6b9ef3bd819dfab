#include "api/archive/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib.h>
#include <locale.h>
#include <string.h>

struct stele_zip {
    struct archive *archive;
    GByteArray *made;
    size_t taken;
    int64_t time;
};

static la_ssize_t collect(struct archive *, void *context, const void *bytes, size_t size)
{
    stele_zip *zip = context;
    g_byte_array_append(zip->made, bytes, (guint)size);
    return (la_ssize_t)size;
}

stele_zip *stele_zip_new(int64_t time)
{
    stele_zip *zip = g_new(stele_zip, 1);
    *zip = (stele_zip){archive_write_new(), g_byte_array_new(), 0, time};
    archive_write_set_format_zip(zip->archive);
    archive_write_zip_set_compression_store(zip->archive);
    archive_write_set_bytes_per_block(zip->archive, 0);
    archive_write_open(zip->archive, zip, NULL, collect, NULL);
    return zip;
}

void stele_zip_free(stele_zip *zip)
{
    if (!zip) return;
    archive_write_free(zip->archive);
    g_byte_array_unref(zip->made);
    g_free(zip);
}

bool stele_zip_begin(stele_zip *zip, const char *path, int64_t size)
{
    /* libarchive flags a name as UTF-8 only where the locale's are. This changes one thread's. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(unicode);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, path);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size);
    archive_entry_set_mtime(entry, zip->time, 0);
    bool ok = archive_write_header(zip->archive, entry) == ARCHIVE_OK;
    archive_entry_free(entry);
    uselocale(before);
    if (unicode) freelocale(unicode);
    return ok;
}

bool stele_zip_write(stele_zip *zip, const void *bytes, size_t size)
{
    return archive_write_data(zip->archive, bytes, size) == (la_ssize_t)size;
}

bool stele_zip_finish(stele_zip *zip)
{
    return archive_write_close(zip->archive) == ARCHIVE_OK;
}

size_t stele_zip_take(stele_zip *zip, void *buffer, size_t size)
{
    size = MIN(size, zip->made->len - zip->taken);
    if (size) memcpy(buffer, zip->made->data + zip->taken, size);
    zip->taken += size;
    if (zip->taken == zip->made->len) g_byte_array_set_size(zip->made, (guint)(zip->taken = 0));
    return size;
}
