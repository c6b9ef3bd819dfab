#include "engine/formats/tiff_plain.h"

#include <fcntl.h>
#include <tiff.h>
#include <unistd.h>

#include "engine/image/library.h"

typedef struct {
    int fd;
    guint64 start;
    bool swapped;
} rows;

/* 0 unless the tag holds unsigned numbers. */
static guint64 number_at(const stele_tag *tag, size_t index)
{
    switch (tag->type) {
    case TIFF_SHORT: return ((const guint16 *)tag->values)[index];
    case TIFF_LONG: return ((const guint32 *)tag->values)[index];
    case TIFF_LONG8: return ((const guint64 *)tag->values)[index];
    default: return 0;
    }
}

static bool is_plain(const VipsImage *decoded, const stele_tags *tags)
{
    int photometric = stele_tags_short(tags, TIFFTAG_PHOTOMETRIC, -1);
    return (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB ||
            photometric == PHOTOMETRIC_SEPARATED) &&
           stele_tags_short(tags, TIFFTAG_COMPRESSION, -1) == COMPRESSION_NONE &&
           stele_tags_short(tags, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) ==
               PLANARCONFIG_CONTIG &&
           stele_tags_short(tags, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB &&
           stele_tags_short(tags, TIFFTAG_SAMPLESPERPIXEL, 1) == decoded->Bands &&
           stele_tags_short(tags, TIFFTAG_BITSPERSAMPLE, 1) ==
               8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(decoded) &&
           !stele_tags_find(tags, TIFFTAG_TILEWIDTH);
}

/* Where the rows begin, if each strip follows the one before it; else 0. */
static guint64 find_start(const VipsImage *decoded, const stele_tags *tags, guint64 file_size)
{
    const stele_tag *offsets = stele_tags_find(tags, TIFFTAG_STRIPOFFSETS);
    const stele_tag *height = stele_tags_find(tags, TIFFTAG_ROWSPERSTRIP);
    guint64 each = height ? number_at(height, 0) : G_MAXUINT32;
    if (!offsets || !each || offsets->count != ((guint64)decoded->Ysize - 1) / each + 1) return 0;
    guint64 start = number_at(offsets, 0);
    for (size_t i = 1; i < offsets->count; i++)
        if (number_at(offsets, i) != start + i * each * VIPS_IMAGE_SIZEOF_LINE(decoded)) return 0;
    return start < file_size && VIPS_IMAGE_SIZEOF_IMAGE(decoded) <= file_size - start ? start : 0;
}

static int fill(VipsRegion *tile, void *, void *context, void *, gboolean *)
{
    const rows *from = context;
    VipsRect box = tile->valid;
    size_t pixel = VIPS_IMAGE_SIZEOF_PEL(tile->im), size = pixel * (size_t)box.width;
    for (int y = box.top; y < box.top + box.height; y++) {
        VipsPel *row = VIPS_REGION_ADDR(tile, box.left, y);
        guint64 at =
            from->start + pixel * ((guint64)y * (guint64)tile->im->Xsize + (guint64)box.left);
        if (pread(from->fd, row, size, (off_t)at) != (ssize_t)size) return -1;
        for (guint16 *sample = (void *)row; from->swapped && (VipsPel *)sample < row + size;
             sample++)
            *sample = GUINT16_SWAP_LE_BE(*sample);
    }
    return 0;
}

static void release(void *context)
{
    rows *from = context;
    close(from->fd);
    g_free(from);
}

VipsImage *stele_tiff_plain(const VipsImage *decoded, const stele_tags *tags, int fd)
{
    char order = 0;
    rows from = {.start = find_start(decoded, tags, (guint64)lseek(fd, 0, SEEK_END))};
    if (!from.start || !is_plain(decoded, tags) || pread(fd, &order, 1, 0) != 1) return NULL;
    from.swapped = decoded->BandFmt == VIPS_FORMAT_USHORT &&
                   (order == 'I') != (G_BYTE_ORDER == G_LITTLE_ENDIAN);
    from.fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (from.fd < 0) return NULL;
    stele_vips_form form = {decoded->Xsize, decoded->Ysize, decoded->Bands, decoded->BandFmt,
                            decoded->Type};
    return stele_vips_generate(form, fill, g_memdup2(&from, sizeof from), release);
}
