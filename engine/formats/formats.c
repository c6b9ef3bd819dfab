#include "engine/formats/formats.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "engine/formats/records.h"
#include "engine/image/library.h"
#include "engine/options.h"

enum { HEAD_SIZE = 64 };

static VipsImage *load_webp(int fd, stele_records *records)
{
    VipsImage *image = stele_vips_load("webpload_source", fd);
    records->several = image && vips_image_get_n_pages(image) > 1;
    return image;
}

static const stele_format png = {
    "PNG", "image/png", {".png"}, stele_load_png, .save = stele_save_png};
static const stele_format tiff = {"TIFF",
                                  "image/tiff",
                                  {".tif", ".tiff"},
                                  stele_load_tiff,
                                  .save = stele_save_tiff,
                                  .holds_cmyk = true};
static const stele_format jp2 = {
    "JPEG 2000", "image/jp2", {".jp2"}, stele_load_jp2, .save = stele_save_jp2, .lossy = true};
static const stele_format jpeg = {"JPEG", "image/jpeg", .load = stele_load_jpeg, .lossy = true};
static const stele_format webp = {"WebP", "image/webp", .load = load_webp, .lossy = true};

const stele_format *stele_format_written(int choice)
{
    static const stele_format *const written[] = {
        [STELE_FORMAT_PNG] = &png, [STELE_FORMAT_TIFF] = &tiff, [STELE_FORMAT_JP2] = &jp2};
    return choice < (int)G_N_ELEMENTS(written) ? written[choice] : NULL;
}

stele_naming stele_format_naming(const char *path, int *choice)
{
    static const char *const read[] = {".jpg", ".jpeg", ".jpe", ".jfif", ".webp", ".ptif", ".btf",
                                       ".tf8", ".j2k",  ".j2c", ".jpf",  ".jpx",  NULL};
    static const char *const strange[] = {".gif",  ".bmp", ".heic", ".heif",
                                          ".avif", ".jxl", ".psd",  NULL};
    const char *dot = path ? strrchr(path, '.') : NULL;
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    for (int each = 0; stele_format_written(each); each++) {
        if (!g_strv_contains(stele_format_written(each)->extensions, extension)) continue;
        if (choice) *choice = each;
        return STELE_NAMES_WRITTEN;
    }
    if (g_strv_contains(read, extension)) return STELE_NAMES_READ;
    return g_strv_contains(strange, extension) ? STELE_NAMES_STRANGER : STELE_NAMES_NO_PICTURE;
}

#define AT(place, text) .offset = (place), .bytes = (text), .size = sizeof(text) - 1

static const struct {
    size_t offset, size;
    const char *bytes;
    const stele_format *format;
    const char *stranger; /* What a file that we do not read is. */
} signatures[] = {
    {AT(0, "\x89PNG\r\n\x1a\n"), .format = &png},
    {AT(0, "\xff\xd8\xff"), .format = &jpeg},
    {AT(0, "II*\0"), .format = &tiff},
    {AT(0, "MM\0*"), .format = &tiff},
    {AT(0, "II+\0"), .format = &tiff},
    {AT(0, "MM\0+"), .format = &tiff},
    {AT(8, "WEBP"), .format = &webp},
    {AT(4, "jP  "), .format = &jp2},
    {AT(0, "\xff\x4f\xff\x51"), .format = &jp2},
    {AT(0, "%PDF"), .stranger = "a PDF"},
    {AT(4, "ftyp"), .stranger = "HEIF, AVIF or video"},
    {AT(0, "GIF8"), .stranger = "a GIF"},
    {AT(0, "BM"), .stranger = "a BMP"},
    {AT(0, "8BPS"), .stranger = "a Photoshop document"},
    {AT(0, "PK\3\4"), .stranger = "a ZIP archive"},
};

static const char *describe_text(const char *head)
{
    head += strspn(head, "\xef\xbb\xbf \t\r\n"); /* A byte-order mark, and blanks. */
    if (*head == '<') return strcasestr(head, "html") ? "an HTML page" : "HTML, XML or SVG";
    if (*head == '{' || *head == '[') return "JSON";
    return "of an unknown kind";
}

stele_status stele_format_sniff(const stele_format **format, int fd, const char *input,
                                const char *label, stele_error *err)
{
    char head[HEAD_SIZE + 1] = {0};
    ssize_t size = pread(fd, head, HEAD_SIZE, 0);
    if (size < 0)
        return stele_fail(err, STELE_ERR_IO, input, "%s cannot be read: %s", label,
                          g_strerror(errno));
    if (size == 0) return stele_fail(err, STELE_ERR_INPUT, input, "%s is an empty file", label);

    const char *stranger = describe_text(head);
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (memcmp(head + signatures[i].offset, signatures[i].bytes, signatures[i].size) != 0)
            continue;
        *format = signatures[i].format;
        if (*format) return STELE_OK;
        stranger = signatures[i].stranger;
    }
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s is %s, not a PNG, JPEG, TIFF, JPEG 2000 or WebP picture", label,
                      stranger);
}
