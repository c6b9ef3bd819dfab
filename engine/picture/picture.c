#include "engine/picture/picture.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/image/library.h"
#include "engine/image/rows.h"
#include "engine/limits.h"

enum { MOST_BYTES_IN_MEMORY = 64 << 20 };

static stele_status refuse(const stele_picture *picture, stele_status status, const char *cause,
                           stele_error *err)
{
    return stele_fail(err, status, picture->input, "%s %s", picture->label, cause);
}

static stele_status refuse_broken(const stele_picture *picture, stele_error *err)
{
    g_autofree char *cause = stele_vips_cause();
    return stele_fail(err, STELE_ERR_INPUT, picture->input, "%s is a truncated or broken %s: %s",
                      picture->label, picture->format->name, *cause ? cause : "it ends early");
}

static stele_status check_samples(const stele_picture *picture, stele_error *err)
{
    const VipsImage *image = picture->image;
    VipsInterpretation type = image->Type;
    bool grey = type == VIPS_INTERPRETATION_B_W || type == VIPS_INTERPRETATION_GREY16;
    bool rgb = type == VIPS_INTERPRETATION_sRGB || type == VIPS_INTERPRETATION_RGB16;
    bool cmyk = type == VIPS_INTERPRETATION_CMYK && image->Bands >= 4;
    const char *cause = NULL;
    if (picture->records.several)
        cause = "has several pages or frames; save the one to restore by itself";
    else if (image->BandFmt != VIPS_FORMAT_UCHAR && image->BandFmt != VIPS_FORMAT_USHORT)
        cause = "has signed, 32-bit or floating-point samples; convert it to 8 or 16 bits";
    else if (!grey && !rgb && !cmyk)
        cause = "is not grey, RGB or CMYK; convert it to one of them";
    else if (image->Bands > (grey ? 1 : picture->colours) + 1)
        cause = "has channels besides its colours and alpha";
    return cause ? refuse(picture, STELE_ERR_UNSUPPORTED, cause, err) : STELE_OK;
}

/* Where libvips looks for it. */
static void attach_profile(VipsImage *image, GBytes *profile)
{
    if (profile)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(profile, NULL),
                                 g_bytes_get_size(profile));
}

static stele_status describe(stele_picture *picture, stele_error *err)
{
    VipsImage *image = picture->image;
    stele_records *records = &picture->records;
    stele_records_complete(records, image);
    attach_profile(image, records->profile);
    bool sideways = vips_image_get_orientation_swap(image);
    double across = records->across;
    records->across = sideways ? records->down : across;
    records->down = sideways ? across : records->down;
    picture->orientation = vips_image_get_orientation(image);
    picture->width = sideways ? image->Ysize : image->Xsize;
    picture->height = sideways ? image->Xsize : image->Ysize;
    picture->bands = image->Bands;
    picture->colours = picture->colour.channels = stele_image_colours(image);
    picture->full = image->BandFmt == VIPS_FORMAT_USHORT ? G_MAXUINT16 : G_MAXUINT8;
    int megapixels = stele_limit_get(STELE_LIMIT_MEGAPIXELS);
    if (VIPS_IMAGE_N_PELS(image) > (guint64)megapixels * 1000000 ||
        MAX(picture->width, picture->height) > STELE_LONGEST_SIDE)
        return stele_fail(err, STELE_ERR_LIMIT, picture->input,
                          "%s is %d x %d pixels; the limits are %d megapixels and %d on a side",
                          picture->label, picture->width, picture->height, megapixels,
                          STELE_LONGEST_SIDE);
    return check_samples(picture, err);
}

static stele_status read_header(stele_picture *picture, int fd, stele_error *err)
{
    struct stat about;
    if (fstat(fd, &about) != 0 || !S_ISREG(about.st_mode))
        return refuse(picture, STELE_ERR_INPUT, "is a folder, a pipe or a device, not a file", err);
    stele_status status =
        stele_format_sniff(&picture->format, fd, picture->input, picture->label, err);
    if (status) return status;
    picture->image = picture->format->load(fd, &picture->records);
    return picture->image ? describe(picture, err) : refuse_broken(picture, err);
}

static void write_label(stele_picture *picture, const char *name)
{
    g_strlcpy(picture->label, picture->input, sizeof picture->label);
    if (!name || !*name || strcmp(name, picture->input) == 0) return;
    char shortened[sizeof picture->label - sizeof "exemplar ''"];
    const char *end = NULL;
    g_strlcpy(shortened, name, sizeof shortened);
    g_utf8_validate(shortened, -1, &end);
    g_snprintf(picture->label, sizeof picture->label, "%s '%.*s'", picture->input,
               (int)(end - shortened), shortened);
}

stele_status stele_picture_open(stele_picture **out, const stele_file *file, const char *input,
                                stele_error *err)
{
    *out = NULL;
    if (!file->path) return stele_fail(err, STELE_ERR_INPUT, input, "%s is missing", input);
    stele_vips_start();
    stele_picture *picture = g_new0(stele_picture, 1);
    picture->input = input;
    write_label(picture, file->name);

    int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A pipe must not hang us. */
    stele_status status = fd >= 0 ? read_header(picture, fd, err)
                                  : stele_fail(err, STELE_ERR_INPUT, input, "%s cannot be read: %s",
                                               picture->label, g_strerror(errno));
    if (fd >= 0) close(fd);
    if (status) stele_picture_close(g_steal_pointer(&picture));
    *out = picture;
    return status;
}

static void replace_image(stele_picture *picture, VipsImage *next)
{
    g_object_unref(picture->image);
    picture->image = next;
}

static void replace_resized(stele_picture *picture, VipsImage *next)
{
    replace_image(picture, next);
    picture->width = next->Xsize;
    picture->height = next->Ysize;
}

bool stele_picture_narrow(stele_picture *picture, stele_box box, int halvings)
{
    stele_narrower *narrow = picture->format->narrow;
    VipsImage *part = narrow ? narrow(picture->image, box, halvings) : NULL;
    if (!part) return false;
    attach_profile(part, picture->records.profile);
    replace_resized(picture, part);
    return true;
}

/* libvips passes over a JPEG's broken scan, and from 8.16.1 a TIFF's lost strips. Only the words of
 * libjpeg and libtiff are left. */
static bool decoder_made_pixels_up(void)
{
    return g_regex_match_simple("Read error|premature end of data segment|bad (Huffman|arithmetic) "
                                "code|instead of RST",
                                vips_error_buffer(), G_REGEX_RAW, 0);
}

/* Computes the picture's pixels and keeps them, so that any box can be read. */
static stele_status store(stele_picture *picture, const stele_watch *watch, stele_error *err)
{
    bool small = VIPS_IMAGE_SIZEOF_IMAGE(picture->image) <= MOST_BYTES_IN_MEMORY;
    if (!small && picture->records.seekable && picture->orientation == 1) return STELE_OK;
    VipsImage *stored = small ? vips_image_new_memory() : vips_image_new_temp_file("%s.v");
    if (!stored) return stele_fail_memory(err);
    stele_vips_watch watching = {.watch = watch, .stage = "reading"};
    vips_error_clear();
    stele_vips_follow(stored, &watching);
    bool failed = vips_image_write(picture->image, stored) || vips_image_pio_input(stored);
    stele_vips_unfollow(stored, &watching);
    replace_image(picture, stored);
    if (watching.cancelled) return stele_fail(err, STELE_ERR_CANCELLED, NULL, "cancelled");
    if (failed && !small && stele_vips_system_failed())
        return stele_fail(err, STELE_ERR_IO, NULL,
                          "%s is decoded into TMPDIR, which is full or cannot be written",
                          picture->label);
    if (failed || decoder_made_pixels_up()) return refuse_broken(picture, err);
    return STELE_OK;
}

stele_status stele_picture_decode(stele_picture *picture, const stele_watch *watch,
                                  stele_error *err)
{
    stele_status status = store(picture, watch, err);
    if (status || picture->orientation == 1) return status;

    VipsImage *upright = NULL;
    if (vips_autorot(picture->image, &upright, NULL)) return stele_fail_memory(err);
    replace_image(picture, upright);
    return store(picture, watch, err); /* Else each row read would visit a whole column. */
}

stele_status stele_picture_resample(stele_picture *picture, double scale, stele_error *err)
{
    VipsImage *resized = NULL;
    /* Means of whole blocks take a fraction of the time of a filter. */
    double block = round(1 / scale);
    bool whole = block > 1 && fabs(block * scale - 1) < 1e-9 &&
                 block <= MIN(picture->width, picture->height);
    if (whole ? vips_shrink(picture->image, &resized, block, block, NULL)
              : vips_resize(picture->image, &resized, scale, NULL))
        return stele_fail_memory(err);
    replace_resized(picture, resized);
    return STELE_OK;
}

void stele_picture_close(stele_picture *picture)
{
    if (!picture) return;
    if (picture->image) g_object_unref(picture->image);
    stele_records_release(&picture->records);
    stele_colour_release(&picture->colour);
    g_free(picture);
}
