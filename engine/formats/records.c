#include "engine/formats/records.h"

#include <string.h>
#include <tiff.h>
#include <unistd.h>
#include <vips/vips.h>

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

/* Each is "8BIM", a number, a name, a size and the data, with both padded to an even length. */
static void read_resources(stele_records *records, const guint8 *bytes, size_t size)
{
    enum { RESOLUTION = 0x3ED, IPTC = 0x404, IPTC_DIGEST = 0x425 };
    const guint8 *first = memmem(bytes, size, "8BIM", 4);
    size_t at = first ? (size_t)(first - bytes) : size;
    while (at + 7 < size && memcmp(bytes + at, "8BIM", 4) == 0) {
        guint64 number = stele_big_endian(bytes + at + 4, 2);
        at += 6 + ((bytes[at + 6] + 2U) & ~1U) + 4;
        if (at > size) return;
        size_t length = MIN(stele_big_endian(bytes + at - 4, 4), size - at);
        if (number == IPTC && length && !records->iptc)
            records->iptc = g_bytes_new(bytes + at, length);
        if (number != IPTC && number != IPTC_DIGEST && number != RESOLUTION)
            records->omitted |= STELE_OMITS_PHOTOSHOP;
        at += length + length % 2;
    }
}

void stele_records_add_iptc(stele_records *records, const void *bytes, size_t size)
{
    enum { DATA_SET = 0x1C };
    if (size && *(const guint8 *)bytes != DATA_SET)
        read_resources(records, bytes, size);
    else if (size && !records->iptc)
        records->iptc = g_bytes_new(bytes, size);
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

/* Baseline and extension tags that are not descriptive tell how the old file was laid out. */
static unsigned omission_of(const stele_tag *tag, int group)
{
    enum { FIRST_PRIVATE = 32768, PHOTOSHOP_LAYERS = 37724 };
    if (tag->id == EXIFTAG_MAKERNOTE) return STELE_OMITS_MAKER_NOTES;
    if (group != STELE_TAGS_MAIN || stele_tag_is_descriptive(tag, group)) return 0;
    switch (tag->id) {
    case TIFFTAG_COLORMAP: return STELE_OMITS_PALETTE;
    case PHOTOSHOP_LAYERS: return STELE_OMITS_PHOTOSHOP;
    case TIFFTAG_RICHTIFFIPTC:
    case TIFFTAG_PHOTOSHOP:
    case TIFFTAG_EXIFIFD:
    case TIFFTAG_ICCPROFILE:
    case TIFFTAG_GPSIFD: return 0;
    default: return tag->id >= FIRST_PRIVATE ? STELE_OMITS_TAGS : 0;
    }
}

char *stele_records_omissions(const stele_records *records)
{
    static const char *const names[] = {"smaller copies",
                                        "palette",
                                        "maker notes",
                                        "Photoshop resources or layers",
                                        "private tags",
                                        "broken or extended XMP",
                                        "other comments, text or boxes"};
    unsigned omitted = records->omitted;
    for (int g = 0; g < STELE_TAG_GROUPS; g++) {
        const GArray *group = records->tags.groups[g];
        for (guint i = 0; group && i < group->len; i++)
            omitted |= omission_of(&g_array_index(group, stele_tag, i), g);
    }
    GString *words = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (omitted >> i & 1)
            g_string_append_printf(words, "%s%s", words->len ? "; " : "", names[i]);
    return g_string_free(words, !omitted);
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
