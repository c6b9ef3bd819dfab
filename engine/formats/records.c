#include "engine/formats/records.h"

#include <string.h>
#include <unistd.h>

/* NULL where the image has none. */
static const void *blob_of(VipsImage *image, const char *name, size_t *size)
{
    const void *bytes = NULL;
    if (vips_image_get_typeof(image, name)) vips_image_get_blob(image, name, &bytes, size);
    return bytes && *size ? bytes : NULL;
}

static void keep_blob(GBytes **record, VipsImage *image, const char *name)
{
    size_t size = 0;
    const void *bytes = blob_of(image, name, &size);
    if (bytes && !*record) *record = g_bytes_new(bytes, size);
}

void stele_records_complete(stele_records *records, VipsImage *image)
{
    if (!records->depth) records->depth = 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(image);
    keep_blob(&records->profile, image, VIPS_META_ICC_NAME);
    keep_blob(&records->xmp, image, VIPS_META_XMP_NAME);

    size_t size = 0;
    const void *bytes = blob_of(image, VIPS_META_EXIF_NAME, &size);
    if (bytes) stele_records_add_exif(records, bytes, size);
    bytes = blob_of(image, VIPS_META_IPTC_NAME, &size);
    if (bytes) stele_records_add_iptc(records, bytes, size);

    /* Without a unit, libvips's figures are its own default and not the file's. */
    const char *unit = NULL;
    if (records->across || !vips_image_get_typeof(image, VIPS_META_RESOLUTION_UNIT) ||
        vips_image_get_string(image, VIPS_META_RESOLUTION_UNIT, &unit))
        return;
    records->across = 25.4 * image->Xres;
    records->down = 25.4 * image->Yres;
    records->metric = g_str_equal(unit, "cm");
}

void stele_records_add_exif(stele_records *records, const void *bytes, size_t size)
{
    size_t skip = size >= 6 && memcmp(bytes, "Exif", 4) == 0 ? 6 : 0;
    stele_tags_read(&records->tags, (const char *)bytes + skip, size - skip);
}

void stele_records_add_iptc(stele_records *records, const void *bytes, size_t size)
{
    enum { DATA_SET = 0x1C };
    const guint8 *start = bytes;
    if (records->iptc || !size) return;
    if (*start != DATA_SET) {
        /* Photoshop's resource 0x404: a name padded to an even length, a size, and the data. */
        const guint8 *resource = memmem(bytes, size, "8BIM\4\4", 6);
        size_t at = resource ? (size_t)(resource - start) + 6 : size;
        if (at < size) at += (start[at] + 2U) & ~1U;
        if (at + 4 >= size) return;
        size = MIN(stele_big_endian(start + at, 4), size - at - 4);
        start += at + 4;
    }
    if (size) records->iptc = g_bytes_new(start, size);
}

void stele_records_add_native(stele_records *records, const char *name, GBytes *content)
{
    size_t size = 0;
    const guint8 *bytes = g_bytes_get_data(content, &size);
    GByteArray *whole = g_byte_array_append(g_byte_array_new(), (const guint8 *)name, 4);
    if (!records->native)
        records->native = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    g_ptr_array_add(records->native, g_byte_array_append(whole, bytes, size));
}

GBytes *stele_records_exif(const stele_records *records)
{
    stele_tags kept = stele_tags_descriptive(&records->tags);
    GBytes *exif = stele_tags_write(&kept, false);
    stele_tags_release(&kept);
    return exif;
}

GBytes *stele_record_read(int fd, off_t offset, size_t size)
{
    if (!size || size > STELE_LARGEST_RECORD) return NULL;
    g_autofree void *bytes = g_malloc(size);
    if (pread(fd, bytes, size, offset) != (ssize_t)size) return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

void stele_records_release(stele_records *records)
{
    g_bytes_unref(records->profile);
    g_bytes_unref(records->xmp);
    g_bytes_unref(records->iptc);
    stele_tags_release(&records->tags);
    if (records->native) g_ptr_array_unref(records->native);
    *records = (stele_records){0};
}
