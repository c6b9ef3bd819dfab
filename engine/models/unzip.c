#include "engine/models/unzip.h"

#include <archive.h>
#include <archive_entry.h>

/* By blocks, since the size that a member declares is only a claim. */
static GBytes *read_member(struct archive *archive, size_t most)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[1 << 16];
    la_ssize_t size = 0;
    while (bytes->len <= most && (size = archive_read_data(archive, block, sizeof block)) > 0)
        g_string_append_len(bytes, block, size);
    return size == 0 ? g_string_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}

GBytes *stele_unzip(GBytes *zip, const char *ending, size_t most)
{
    struct archive *archive = archive_read_new();
    struct archive_entry *entry = NULL;
    archive_read_support_format_zip_seekable(archive);
    bool found = false;
    if (!archive_read_open_memory(archive, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip)))
        while (!found && archive_read_next_header(archive, &entry) == ARCHIVE_OK) {
            const char *path = archive_entry_pathname(entry);
            found = path && g_str_has_suffix(path, ending);
        }
    GBytes *member = found ? read_member(archive, most) : NULL;
    archive_read_free(archive);
    return member;
}
