/* libtiff reads no EXIF outside a TIFF, and libexif no BigTIFF; this moves tags between all. */
#include "engine/formats/tags.h"

#include <string.h>
#include <tiff.h>

enum { MOST_BYTES = 64 << 20, MOST_TAGS = 1000 };

static const int pointer_ids[] = {[STELE_TAGS_EXIF] = TIFFTAG_EXIFIFD,
                                  [STELE_TAGS_GPS] = TIFFTAG_GPSIFD};

/* 0 for an unknown type. */
static size_t value_size(int type)
{
    static const guint8 sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};
    return type < (int)G_N_ELEMENTS(sizes) ? sizes[type] : 0;
}

static guint group_size(const GArray *group)
{
    return group ? group->len : 0;
}

/* Returns the tag's own copy of the values. */
static void *put(GArray **group, stele_tag tag)
{
    if (!*group) *group = g_array_new(FALSE, FALSE, sizeof tag);
    guint at = 0;
    while (at < (*group)->len && g_array_index(*group, stele_tag, at).id < tag.id)
        at++;
    if (at < (*group)->len && g_array_index(*group, stele_tag, at).id == tag.id) {
        g_free(g_array_index(*group, stele_tag, at).values);
        g_array_remove_index(*group, at);
    }
    tag.values = g_memdup2(tag.values, tag.count * value_size(tag.type));
    g_array_insert_val(*group, at, tag);
    return tag.values;
}

void stele_tags_set(stele_tags *tags, int id, int type, size_t count, const void *values)
{
    put(&tags->groups[STELE_TAGS_MAIN], (stele_tag){id, type, count, (void *)values});
}

const stele_tag *stele_tags_find(const stele_tags *tags, int id)
{
    GArray *group = tags->groups[STELE_TAGS_MAIN];
    for (guint i = 0; i < group_size(group); i++)
        if (g_array_index(group, stele_tag, i).id == id) return &g_array_index(group, stele_tag, i);
    return NULL;
}

int stele_tags_short(const stele_tags *tags, int id, int otherwise)
{
    const stele_tag *tag = stele_tags_find(tags, id);
    return tag && tag->type == TIFF_SHORT ? *(const guint16 *)tag->values : otherwise;
}

typedef struct {
    const guint8 *bytes;
    size_t size, allowance; /* Tags may share their bytes, and so outgrow the file. */
    bool little;
    size_t word; /* Of an offset: 4, or 8 in a BigTIFF. */
} reader;

/* 0 past the end. */
static guint64 number_at(const reader *from, guint64 offset, size_t size)
{
    guint64 number = 0;
    for (size_t i = 0; offset < from->size && size <= from->size - offset && i < size; i++)
        number = number << 8 | from->bytes[offset + (from->little ? size - 1 - i : i)];
    return number;
}

static void swap_bytes(guint8 *bytes, size_t size, size_t unit)
{
    for (size_t at = 0; at < size; at += unit)
        for (size_t a = at, b = at + unit - 1; a < b; a++, b--) {
            guint8 first = bytes[a];
            bytes[a] = bytes[b];
            bytes[b] = first;
        }
}

static void read_tag(GArray **group, reader *from, guint64 entry)
{
    guint16 id = number_at(from, entry, 2), type = number_at(from, entry + 2, 2);
    guint64 count = number_at(from, entry + 4, from->word), place = entry + 4 + from->word;
    guint64 size = count <= MOST_BYTES ? count * value_size(type) : 0;
    if (size > from->word) place = number_at(from, place, from->word);
    if (!size || size > from->allowance || place > from->size || size > from->size - place) return;
    from->allowance -= size;
    void *values = put(group, (stele_tag){id, type, count, (void *)(from->bytes + place)});
    bool fraction = type == TIFF_RATIONAL || type == TIFF_SRATIONAL;
    if (from->little != (G_BYTE_ORDER == G_LITTLE_ENDIAN))
        swap_bytes(values, size, fraction ? 4 : value_size(type));
}

static void read_group(GArray **group, reader *from, guint64 offset)
{
    size_t count_size = from->word == 8 ? 8 : 2;
    guint64 count = offset ? number_at(from, offset, count_size) : 0;
    /* From the last, so that of a repeated tag the first is kept, as libtiff keeps it. */
    for (guint64 i = MIN(count, MOST_TAGS); i-- > 0;)
        read_tag(group, from, offset + count_size + i * (4 + 2 * from->word));
}

void stele_tags_read(stele_tags *tags, const void *bytes, size_t size)
{
    reader from = {bytes, size, MOST_BYTES, size && *(const char *)bytes == 'I', 4};
    guint64 version = number_at(&from, 2, 2);
    if (version == TIFF_VERSION_BIG)
        from.word = 8;
    else if (version != TIFF_VERSION_CLASSIC)
        return;
    read_group(&tags->groups[STELE_TAGS_MAIN], &from, number_at(&from, from.word, from.word));
    for (int g = 0; g < STELE_TAGS_MAIN; g++) {
        const stele_tag *pointer = stele_tags_find(tags, pointer_ids[g]);
        size_t width = pointer ? value_size(pointer->type) : 0;
        if (width == 4) read_group(&tags->groups[g], &from, *(const guint32 *)pointer->values);
        if (width == 8) read_group(&tags->groups[g], &from, *(const guint64 *)pointer->values);
    }
}

bool stele_tag_is_descriptive(const stele_tag *tag, int group)
{
    enum { RATING = 18246, PHOTOSHOP_LAYERS = 37724, INTEROPERABILITY = 40965 };
    switch (tag->id) {
    /* These hold offsets into the old file, or its size. */
    case EXIFTAG_MAKERNOTE:
    case EXIFTAG_PIXELXDIMENSION:
    case EXIFTAG_PIXELYDIMENSION:
    case INTEROPERABILITY:
    case PHOTOSHOP_LAYERS: return false;
    /* Python's tifffile keeps the layout here. */
    case TIFFTAG_IMAGEDESCRIPTION:
        return tag->count < 8 || memcmp(tag->values, "{\"shape\"", 8) != 0;
    case TIFFTAG_DOCUMENTNAME:
    case TIFFTAG_MAKE:
    case TIFFTAG_MODEL:
    case TIFFTAG_PAGENAME:
    case TIFFTAG_SOFTWARE:
    case TIFFTAG_DATETIME:
    case TIFFTAG_ARTIST:
    case TIFFTAG_HOSTCOMPUTER:
    case TIFFTAG_WHITEPOINT:
    case TIFFTAG_PRIMARYCHROMATICITIES:
    case TIFFTAG_COPYRIGHT:
    case TIFFTAG_CAMERASERIALNUMBER:
    case RATING: return true;
    default:
        return group != STELE_TAGS_MAIN ||
               (tag->id >= EXIFTAG_EXIFVERSION && tag->id <= EXIFTAG_IMAGEUNIQUEID);
    }
}

stele_tags stele_tags_descriptive(const stele_tags *tags)
{
    stele_tags kept = {0};
    for (int g = 0; g < STELE_TAG_GROUPS; g++)
        for (guint i = 0; i < group_size(tags->groups[g]); i++) {
            const stele_tag *tag = &g_array_index(tags->groups[g], stele_tag, i);
            if (tag->type < TIFF_IFD && stele_tag_is_descriptive(tag, g))
                put(&kept.groups[g], *tag);
        }
    return kept;
}

static void store_number(guint8 *to, guint64 number, size_t size)
{
    memcpy(to, (guint8 *)&number + (G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : 8 - size), size);
}

/* Returns where these zeros begin, which is at an even offset, as TIFF asks. */
static guint32 grow(GByteArray *file, size_t size)
{
    guint32 start = file->len;
    g_byte_array_set_size(file, start + size + size % 2);
    memset(file->data + start, 0, file->len - start);
    return start;
}

/* Returns the directory's offset. */
static guint32 write_group(GByteArray *file, const GArray *group, size_t word)
{
    size_t count_size = word == 8 ? 8 : 2, entry_size = 4 + 2 * word;
    guint32 start = grow(file, count_size + group->len * entry_size + word);
    store_number(file->data + start, group->len, count_size);
    for (guint i = 0; i < group->len; i++) {
        const stele_tag *tag = &g_array_index(group, stele_tag, i);
        size_t size = tag->count * value_size(tag->type);
        size_t entry = start + count_size + i * entry_size, slot = entry + 4 + word;
        size_t place = size > word ? grow(file, size) : slot;
        store_number(file->data + entry, tag->id, 2);
        store_number(file->data + entry + 2, tag->type, 2);
        store_number(file->data + entry + 4, tag->count, word);
        if (place != slot) store_number(file->data + slot, place, word);
        memcpy(file->data + place, tag->values, size);
    }
    return start;
}

GBytes *stele_tags_write(const stele_tags *tags, bool big)
{
    size_t word = big ? 8 : 4;
    g_autoptr(GByteArray) file = g_byte_array_new();
    grow(file, 2 * word);
    memset(file->data, G_BYTE_ORDER == G_LITTLE_ENDIAN ? 'I' : 'M', 2);
    store_number(file->data + 2, big ? TIFF_VERSION_BIG : TIFF_VERSION_CLASSIC, 2);
    if (big) store_number(file->data + 4, word, 2);

    stele_tags top = {0};
    GArray **first = &top.groups[STELE_TAGS_MAIN];
    for (guint i = 0; i < group_size(tags->groups[STELE_TAGS_MAIN]); i++)
        put(first, g_array_index(tags->groups[STELE_TAGS_MAIN], stele_tag, i));
    for (int g = 0; g < STELE_TAGS_MAIN; g++)
        if (tags->groups[g])
            stele_tags_set(&top, pointer_ids[g], TIFF_LONG, 1,
                           &(guint32){write_group(file, tags->groups[g], word)});
    if (!*first) return NULL;
    guint32 offset = write_group(file, *first, word);
    store_number(file->data + word, offset, word);
    stele_tags_release(&top);
    return g_byte_array_free_to_bytes(g_steal_pointer(&file));
}

void stele_tags_release(stele_tags *tags)
{
    for (int g = 0; g < STELE_TAG_GROUPS; g++) {
        for (guint i = 0; i < group_size(tags->groups[g]); i++)
            g_free(g_array_index(tags->groups[g], stele_tag, i).values);
        if (tags->groups[g]) g_array_unref(g_steal_pointer(&tags->groups[g]));
    }
}
