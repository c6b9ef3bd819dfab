/* libvips decodes a PNG, but passes on little of what its other chunks say. */
#include "engine/formats/formats.h"

#include <lcms2.h>
#include <png.h>
#include <string.h>
#include <tiff.h>
#include <unistd.h>
#include <zlib.h>

#include "engine/formats/records.h"
#include "engine/image/library.h"

enum { SIGNATURE_SIZE = 8, HEADER_SIZE = 8, CHECKSUM_SIZE = 4, MOST_TEXT = 64 << 20 };

/* In hundred-thousandths: gamma, and then x and y of white, red, green and blue. */
typedef struct {
    double of[9];
} colour_space;

static const colour_space srgb = {{45455, 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}};

typedef struct {
    stele_records *records;
    colour_space space;
    bool has_header; /* The decoder goes by the first, and does not look for another. */
    bool overridden; /* By a chunk that says the colours better. */
    size_t text_size;
} reader;

/* The text of a tEXt, zTXt or iTXt chunk, given what follows its keyword. NULL if it is broken. */
static char *text_of(char kind, const char *at, const char *end)
{
    bool deflated = kind == 'z' || (kind == 'i' && at < end && *at);
    at += MIN(end - at, kind == 'i' ? 2 : kind == 'z');
    for (int names = kind == 'i' ? 2 : 0; names > 0 && at < end; at++)
        names -= !*at;
    if (!deflated) return g_strndup(at, (size_t)(end - at));
    uLongf size = STELE_LARGEST_RECORD;
    char *room = g_malloc(size);
    bool broken = uncompress((Bytef *)room, &size, (const Bytef *)at, (uLong)(end - at));
    char *text = broken ? NULL : g_strndup(room, size);
    g_free(room);
    return text;
}

/* ImageMagick's way to keep a record: a line with its name, one with its size, and then hex. */
static bool take_raw_profile(stele_records *records, const char *name, char *text)
{
    size_t size = 0;
    int lines = 0;
    for (const char *at = text; *at; at++) {
        lines += *at == '\n';
        if (lines < 3 || !g_ascii_isxdigit(at[0]) || !g_ascii_isxdigit(at[1])) continue;
        text[size++] = (char)(16 * g_ascii_xdigit_value(at[0]) + g_ascii_xdigit_value(at[1]));
        at++;
    }
    if (g_str_equal(name, "iptc"))
        stele_records_add_iptc(records, text, size);
    else if (g_str_equal(name, "exif") || g_str_equal(name, "APP1"))
        stele_records_add_exif(records, text, size);
    else if (g_str_equal(name, "xmp") && !records->xmp)
        records->xmp = g_bytes_new(text, size);
    else
        return false;
    return true;
}

static bool copy_to_tag(stele_tags *tags, const char *keyword, const char *text, bool latin1)
{
    static const struct {
        const char *keyword;
        int id;
    } twins[] = {{"Title", TIFFTAG_DOCUMENTNAME},
                 {"Author", TIFFTAG_ARTIST},
                 {"Description", TIFFTAG_IMAGEDESCRIPTION},
                 {"Copyright", TIFFTAG_COPYRIGHT},
                 {"Software", TIFFTAG_SOFTWARE}};
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
        if (!g_str_equal(keyword, twins[i].keyword) || stele_tags_find(tags, twins[i].id)) continue;
        g_autofree char *words =
            g_convert(text, -1, "UTF-8", latin1 ? "ISO-8859-1" : "UTF-8", NULL, NULL, NULL);
        if (words) stele_tags_set(tags, twins[i].id, TIFF_ASCII, strlen(words) + 1, words);
        return words;
    }
    return false;
}

/* Returns whether the chunk should also be kept as it is. */
static bool read_text(reader *from, char kind, const char *keyword, size_t size)
{
    static const char raw[] = "Raw profile type ";
    stele_records *records = from->records;
    size_t length = strnlen(keyword, size);
    g_autofree char *text = length < size && from->text_size < MOST_TEXT
                                ? text_of(kind, keyword + length + 1, keyword + size)
                                : NULL;
    if (!text) records->omitted |= STELE_OMITS_TEXT;
    from->text_size += size + (text ? strlen(text) : STELE_LARGEST_RECORD);
    if (!text) return false;
    if (g_str_equal(keyword, "XML:com.adobe.xmp")) {
        g_bytes_unref(records->xmp);
        records->xmp = g_bytes_new(text, strlen(text));
        return false;
    }
    bool is_raw = g_str_has_prefix(keyword, raw);
    if (is_raw && take_raw_profile(records, keyword + strlen(raw), text)) return false;
    records->native_words |= is_raw || !copy_to_tag(&records->tags, keyword, text, kind != 'i');
    return true;
}

static void read_header(reader *from, const char *bytes)
{
    enum { DEPTH = 8, COLOUR_TYPE = 9 };
    from->has_header = true;
    if (bytes[COLOUR_TYPE] == PNG_COLOR_TYPE_GRAY) from->records->depth = (guint8)bytes[DEPTH];
    if (bytes[COLOUR_TYPE] == PNG_COLOR_TYPE_PALETTE) from->records->omitted |= STELE_OMITS_PALETTE;
}

/* Returns whether the chunk should also be kept as it is. */
static bool read_chunk(reader *from, const char *name, const char *bytes, size_t size)
{
    stele_records *records = from->records;
    if (strstr("tEXt zTXt iTXt", name)) return read_text(from, *name, bytes, size);
    if (g_str_equal(name, "IHDR") && size == 13 && !from->has_header) read_header(from, bytes);
    if (g_str_equal(name, "eXIf")) stele_records_add_exif(records, bytes, size);
    if (g_str_equal(name, "pHYs") && size == 9 && bytes[8]) {
        records->across = 0.0254 * (double)stele_big_endian(bytes, 4);
        records->down = 0.0254 * (double)stele_big_endian(bytes + 4, 4);
    }
    if (g_str_equal(name, "gAMA") && size == 4)
        from->space.of[0] = (double)stele_big_endian(bytes, 4);
    for (int i = 0; g_str_equal(name, "cHRM") && size == 32 && i < 8; i++)
        from->space.of[1 + i] = (double)stele_big_endian(bytes + 4 * i, 4);
    records->several |= g_str_equal(name, "acTL");
    records->native_colours |= g_str_equal(name, "cICP");
    from->overridden |= strstr("iCCP sRGB cICP", name) != NULL;
    return strstr("iCCP sRGB cICP gAMA cHRM pHYs", name);
}

/* Stops quietly where the file is broken, since the decoder will say so. */
static void read_chunks(reader *from, int fd)
{
    char header[HEADER_SIZE + 1] = {0};
    const char *name = header + 4;
    off_t offset = SIGNATURE_SIZE;
    while (pread(fd, header, HEADER_SIZE, offset) == HEADER_SIZE &&
           strspn(name, G_CSET_A_2_Z G_CSET_a_2_z) == 4 && !g_str_equal(name, "IEND")) {
        size_t size = stele_big_endian(header, 4);
        g_autoptr(GBytes) content =
            g_str_equal(name, "IDAT") ? NULL : stele_record_read(fd, offset + HEADER_SIZE, size);
        if (content && read_chunk(from, name, g_bytes_get_data(content, NULL), size))
            stele_records_add_native(from->records, name, content);
        offset += HEADER_SIZE + (off_t)size + CHECKSUM_SIZE;
    }
}

/* Other formats can say gamma and primaries only as a profile. NULL for sRGB's, which writers
 * round differently, and for nonsense. */
static GBytes *make_profile(colour_space space, bool grey)
{
    enum { DATE_OFFSET = 24 };
    static const guint8 fixed_date[12] = {0x07, 0xD0, 0, 1, 0, 1}; /* Results hold no time. */
    bool is_srgb = true;
    cmsCIExyY points[4];
    for (int i = 0; i < 9; i++)
        is_srgb &= fabs(space.of[i] - srgb.of[i]) <= 500;
    for (int i = 0; i < 4; i++)
        points[i] = (cmsCIExyY){space.of[1 + 2 * i] / 1e5, space.of[2 + 2 * i] / 1e5, 1};
    cmsToneCurve *curve = is_srgb || !space.of[0] ? NULL : cmsBuildGamma(NULL, 1e5 / space.of[0]);
    if (!curve) return NULL;
    cmsHPROFILE profile =
        grey ? cmsCreateGrayProfile(points, curve)
             : cmsCreateRGBProfile(points, &(cmsCIExyYTRIPLE){points[1], points[2], points[3]},
                                   (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    if (!profile) return NULL;
    cmsUInt32Number size = 0;
    bool saved = cmsSaveProfileToMem(profile, NULL, &size); /* Only this call sets the size. */
    g_autofree guint8 *bytes = g_malloc0(size);
    saved = saved && cmsSaveProfileToMem(profile, bytes, &size);
    cmsCloseProfile(profile);
    if (!saved) return NULL;
    memcpy(bytes + DATE_OFFSET, fixed_date, sizeof fixed_date);
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

VipsImage *stele_load_png(int fd, stele_records *records)
{
    VipsImage *image = stele_vips_load("pngload_source", fd);
    if (!image) return NULL;
    reader from = {records, .space = srgb};
    read_chunks(&from, fd);
    if (image->Bands > 1) records->depth = 0; /* A transparent grey has become an alpha channel. */
    if (!from.overridden) records->profile = make_profile(from.space, image->Bands < 3);
    vips_image_remove(image, VIPS_META_RESOLUTION_UNIT);
    int orientation = stele_tags_short(&records->tags, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    vips_image_set_int(image, VIPS_META_ORIENTATION, orientation);
    return image;
}
