/* Our TIFFs: the directories, and then uncompressed rows. libvips would write few of the tags. */
#include "engine/formats/formats.h"

#include <math.h>
#include <tiff.h>

#include "engine/formats/saving.h"
#include "engine/image/rows.h"
#include "kernels/integers.h"

enum { STRIP_SIZE = 1 << 20, ROOM_FOR_TAGS = 256 << 20 };

static void set_short(stele_tags *tags, int id, int value)
{
    stele_tags_set(tags, id, TIFF_SHORT, 1, &(guint16){value});
}

static void set_long(stele_tags *tags, int id, int value)
{
    stele_tags_set(tags, id, TIFF_LONG, 1, &(guint32){value});
}

static void set_fraction(stele_tags *tags, int id, double value)
{
    guint32 parts[] = {(guint32)llround(fmin(value, 400000) * 10000), 10000};
    for (; parts[1] > 1 && parts[0] % 10 == 0; parts[1] /= 10)
        parts[0] /= 10;
    stele_tags_set(tags, id, TIFF_RATIONAL, 1, parts);
}

static void set_bytes(stele_tags *tags, int id, int type, GBytes *bytes)
{
    if (bytes)
        stele_tags_set(tags, id, type, g_bytes_get_size(bytes), g_bytes_get_data(bytes, NULL));
}

static void set_records(stele_tags *tags, const stele_records *records)
{
    set_bytes(tags, TIFFTAG_ICCPROFILE, TIFF_UNDEFINED, records->profile);
    set_bytes(tags, TIFFTAG_XMLPACKET, TIFF_BYTE, records->xmp);
    set_bytes(tags, TIFFTAG_RICHTIFFIPTC, TIFF_UNDEFINED, records->iptc);
    if (!records->across) return;
    double per_inch = records->metric ? 2.54 : 1;
    set_short(tags, TIFFTAG_RESOLUTIONUNIT, records->metric ? RESUNIT_CENTIMETER : RESUNIT_INCH);
    set_fraction(tags, TIFFTAG_XRESOLUTION, records->across / per_inch);
    set_fraction(tags, TIFFTAG_YRESOLUTION, records->down / per_inch);
}

static void set_layout(stele_tags *tags, const VipsImage *image, guint16 depth, int extra_kind)
{
    int colours = stele_image_colours(image);
    set_long(tags, TIFFTAG_IMAGEWIDTH, image->Xsize);
    set_long(tags, TIFFTAG_IMAGELENGTH, image->Ysize);
    set_short(tags, TIFFTAG_SAMPLESPERPIXEL, image->Bands);
    stele_tags_set(tags, TIFFTAG_BITSPERSAMPLE, TIFF_SHORT, (size_t)image->Bands,
                   (guint16[]){depth, depth, depth, depth, depth});
    set_short(tags, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    set_short(tags, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    static const int photometrics[] = {
        [1] = PHOTOMETRIC_MINISBLACK, [3] = PHOTOMETRIC_RGB, [4] = PHOTOMETRIC_SEPARATED};
    set_short(tags, TIFFTAG_PHOTOMETRIC, photometrics[colours]);
    if (image->Bands > colours) set_short(tags, TIFFTAG_EXTRASAMPLES, extra_kind);
}

/* All that comes before the rows, if they begin at `start`. */
static GBytes *make_head(stele_tags *tags, guint64 row_size, int height, int rows, guint64 start)
{
    guint64 size = row_size * (guint64)height;
    bool big = size > G_MAXUINT32 - ROOM_FOR_TAGS;
    int count = stele_ceil_div(height, rows);
    guint64 *wide = g_new(guint64, count);
    guint32 *narrow = g_new(guint32, count), *sizes = g_new(guint32, count);
    for (int i = 0; i < count; i++) {
        wide[i] = start + row_size * (guint64)(i * rows);
        narrow[i] = (guint32)wide[i];
        sizes[i] = (guint32)(row_size * (guint64)MIN(rows, height - i * rows));
    }
    set_long(tags, TIFFTAG_ROWSPERSTRIP, rows);
    stele_tags_set(tags, TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, (size_t)count, sizes);
    stele_tags_set(tags, TIFFTAG_STRIPOFFSETS, big ? TIFF_LONG8 : TIFF_LONG, (size_t)count,
                   big ? (void *)wide : narrow);
    g_free(sizes);
    g_free(narrow);
    g_free(wide);
    return stele_tags_write(tags, big);
}

static stele_status write_strip(void *context, stele_strip strip, guint8 *rows, stele_error *err)
{
    const stele_saving *to = context;
    size_t size = (size_t)strip.box.height * stele_saving_row_size(to);
    stele_strip_await_turn(strip);
    return stele_staged_write(to->file, rows, size, err);
}

stele_status stele_save_tiff(stele_saving *to, stele_error *err)
{
    const stele_tags *given = &to->records->tags;
    size_t row_size = stele_saving_row_size(to);
    int height = to->image->Ysize, rows = (int)CLAMP(STRIP_SIZE / row_size, 1, (size_t)height);
    stele_tags tags = stele_tags_descriptive(given);
    set_records(&tags, to->records);
    set_layout(&tags, to->image, stele_saving_depth(to),
               stele_tags_short(given, TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNASSALPHA));
    g_autoptr(GBytes) trial = make_head(&tags, row_size, height, rows, 0);
    g_autoptr(GBytes) head = make_head(&tags, row_size, height, rows, g_bytes_get_size(trial));
    stele_tags_release(&tags);
    if (stele_staged_write(to->file, g_bytes_get_data(head, NULL), g_bytes_get_size(head), err))
        return err->status;
    return stele_saving_strips(to, rows, write_strip, to, err);
}
