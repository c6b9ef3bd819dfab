/* libvips decodes most TIFFs. libtiff is asked directly for those that it refuses or alters: planes
 * in tiles, depths such as 12 bits, and premultiplied alpha. */
#include "engine/formats/formats.h"

#include <fcntl.h>
#include <tiffio.h>
#include <unistd.h>

#include "engine/formats/records.h"
#include "engine/formats/strip_reader.h"
#include "engine/formats/tiff_plain.h"
#include "engine/image/library.h"
#include "engine/image/rows.h"

enum { LARGEST_THUMBNAIL = 256, MOST_PAGES = 32, LARGEST_TILE = 1 << 30 };

typedef struct {
    TIFF *tiff;
    guint32 width, height, tile_width, tile_height; /* A strip counts as a tile. */
    guint16 bands, depth, photometric, planar;
} reader;

static void close_reader(void *context)
{
    reader *from = context;
    TIFFClose(from->tiff);
    g_free(from);
}

/* libtiff leaves 16-bit samples in this machine's order, and others packed with high bits first. */
static unsigned sample_at(const guint8 *row, size_t index, int depth)
{
    if (depth == 16) return stele_sample_at(row, true, index);
    size_t bit = index * (size_t)depth;
    unsigned three_bytes = (unsigned)stele_big_endian(row + bit / 8, 3);
    return (three_bytes >> (24 - depth - bit % 8)) & ((1U << depth) - 1);
}

/* Spreads one tile, of one plane or of all, over the rows that it belongs to. */
static void unpack(const reader *from, const guint8 *tile, guint32 left, int plane, int rows,
                   void *samples)
{
    size_t stored = from->planar == PLANARCONFIG_SEPARATE ? 1 : from->bands;
    size_t row_size = (from->tile_width * stored * from->depth + 7) / 8;
    size_t count = MIN(from->tile_width, from->width - left) * stored;
    bool deep = from->depth > 8;
    for (size_t y = 0; y < (size_t)rows; y++)
        for (size_t i = 0; i < count; i++) {
            size_t band = plane + i % stored, x = left + i / stored;
            unsigned sample = sample_at(tile + y * row_size, i, from->depth);
            if (from->photometric == PHOTOMETRIC_MINISWHITE && band == 0)
                sample ^= (1U << from->depth) - 1;
            stele_sample_set(samples, deep, (y * from->width + x) * from->bands + band,
                             (int)stele_sample_rescale(sample, from->depth, deep ? 16 : 8));
        }
}

static bool decode_strip(void *context, int top, int rows, void *samples)
{
    reader *from = context;
    TIFF *tiff = from->tiff;
    bool tiled = TIFFIsTiled(tiff);
    tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    guint8 *tile = size > 0 && size < LARGEST_TILE ? g_try_malloc0(size + 2) : NULL;
    bool ok = tile;
    for (int plane = 0; plane < (from->planar == PLANARCONFIG_SEPARATE ? from->bands : 1); plane++)
        for (guint32 left = 0; ok && left < from->width; left += from->tile_width) {
            ok = (tiled ? TIFFReadTile(tiff, tile, left, top, 0, plane)
                        : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), tile,
                                               size)) >= 0;
            if (ok) unpack(from, tile, left, plane, rows, samples);
        }
    g_free(tile);
    return ok;
}

static int count_colours(int photometric)
{
    switch (photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK: return 1;
    case PHOTOMETRIC_RGB: return 3;
    case PHOTOMETRIC_SEPARATED: return 4;
    default: return 0;
    }
}

/* NULL on failure. */
static TIFF *open_tiff(int fd)
{
    int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    TIFF *tiff = own >= 0 && lseek(own, 0, SEEK_SET) == 0 ? TIFFFdOpen(own, "TIFF", "rm") : NULL;
    if (!tiff && own >= 0) close(own);
    return tiff;
}

static VipsImage *load_directly(int fd)
{
    TIFF *tiff = open_tiff(fd);
    if (!tiff) return NULL;
    reader *from = g_new0(reader, 1);
    from->tiff = tiff;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &from->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &from->height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &from->photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &from->bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &from->depth);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &from->planar);
    from->tile_width = from->width;
    if (TIFFIsTiled(tiff)) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &from->tile_width);
    TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                          &from->tile_height);
    return stele_strip_reader_image((stele_strip_reader){
        (int)from->width, (int)from->height, from->bands, from->depth,
        count_colours(from->photometric), (int)MIN(from->tile_height, from->height), decode_strip,
        from, close_reader});
}

static bool is_premultiplied(const stele_tags *tags)
{
    return stele_tags_short(tags, TIFFTAG_EXTRASAMPLES, 0) == EXTRASAMPLE_ASSOCALPHA;
}

static bool suits_libvips(const stele_tags *tags, int depth)
{
    bool in_planes = stele_tags_short(tags, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    int bands = stele_tags_short(tags, TIFFTAG_SAMPLESPERPIXEL, 1);
    if (!count_colours(stele_tags_short(tags, TIFFTAG_PHOTOMETRIC, -1)) || depth > 16 ||
        stele_tags_short(tags, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT) != SAMPLEFORMAT_UINT)
        return true;
    if (is_premultiplied(tags)) return false;
    if (bands > 1)
        return depth % 8 == 0 && !(in_planes && stele_tags_find(tags, TIFFTAG_TILEWIDTH));
    return 16 % depth == 0;
}

static double fraction_of(const stele_tags *tags, int id)
{
    const stele_tag *tag = stele_tags_find(tags, id);
    const guint32 *parts = tag && tag->type == TIFF_RATIONAL ? tag->values : NULL;
    return parts && parts[1] ? (double)parts[0] / parts[1] : 0;
}

static GBytes *bytes_of(const stele_tags *tags, int id)
{
    const stele_tag *tag = stele_tags_find(tags, id);
    return tag ? g_bytes_new(tag->values, tag->count) : NULL;
}

static void read_records(stele_records *records, int fd)
{
    const stele_tags *tags = &records->tags;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    if (file)
        stele_tags_read(&records->tags, g_mapped_file_get_contents(file),
                        g_mapped_file_get_length(file));
    records->profile = bytes_of(tags, TIFFTAG_ICCPROFILE);
    records->xmp = bytes_of(tags, TIFFTAG_XMLPACKET);
    const stele_tag *iptc = stele_tags_find(tags, TIFFTAG_RICHTIFFIPTC);
    if (iptc)
        stele_records_add_iptc(records, iptc->values,
                               iptc->count * (iptc->type == TIFF_LONG ? 4UL : 1));

    const stele_tag *resources = stele_tags_find(tags, TIFFTAG_PHOTOSHOP);
    if (resources) stele_records_add_iptc(records, resources->values, resources->count);

    int unit = stele_tags_short(tags, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    records->metric = unit == RESUNIT_CENTIMETER;
    double to_inches = records->metric ? 2.54 : unit == RESUNIT_INCH;
    records->across = to_inches * fraction_of(tags, TIFFTAG_XRESOLUTION);
    records->down = to_inches * fraction_of(tags, TIFFTAG_YRESOLUTION);
}

/* A TIFF's further pages often just repeat the first: as a pyramid, or as a thumbnail. */
static bool is_smaller_copy(gint64 width, gint64 height, const VipsImage *first)
{
    bool same_shape =
        llabs(width * first->Ysize - height * first->Xsize) <= first->Xsize + first->Ysize;
    gint64 side = MAX(width, height);
    return (same_shape && 3 * width <= 2 * (gint64)first->Xsize) ||
           (side <= LARGEST_THUMBNAIL && 4 * side <= MAX(first->Xsize, first->Ysize));
}

static void read_pages(stele_records *records, const VipsImage *first, int fd)
{
    TIFF *tiff = open_tiff(fd);
    if (stele_tags_find(&records->tags, TIFFTAG_SUBIFD)) records->omitted |= STELE_OMITS_COPIES;
    for (int page = 1; tiff && !records->several && TIFFReadDirectory(tiff); page++) {
        guint32 width = 0, height = 0;
        TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
        TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
        records->several = page == MOST_PAGES || !is_smaller_copy(width, height, first);
        records->omitted |= STELE_OMITS_COPIES;
    }
    if (tiff) TIFFClose(tiff);
}

VipsImage *stele_load_tiff(int fd, stele_records *records)
{
    read_records(records, fd);
    const stele_tags *tags = &records->tags;
    int depth = MAX(stele_tags_short(tags, TIFFTAG_BITSPERSAMPLE, 1), 1);
    VipsImage *image =
        suits_libvips(tags, depth) ? stele_vips_load("tiffload_source", fd) : load_directly(fd);
    if (!image) return NULL;
    read_pages(records, image, fd);
    records->premultiplied = is_premultiplied(tags);
    if (count_colours(stele_tags_short(tags, TIFFTAG_PHOTOMETRIC, -1))) records->depth = depth;
    int orientation =
        stele_tags_short(tags, TIFFTAG_ORIENTATION, vips_image_get_orientation(image));
    VipsImage *plain = stele_tiff_plain(image, tags, fd);
    if (plain) {
        g_object_unref(image);
        image = plain;
        records->seekable = true;
    }
    vips_image_set_int(image, VIPS_META_ORIENTATION, orientation);
    return image;
}
