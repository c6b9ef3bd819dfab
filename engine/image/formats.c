#include "engine/image/formats.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_SIZE = 64 };

static const stele_format png = {STELE_PNG, "PNG", "pngload_source"};
static const stele_format jpeg = {STELE_JPEG, "JPEG", "jpegload_source"};
static const stele_format tiff = {STELE_TIFF, "TIFF", "tiffload_source"};
static const stele_format webp = {STELE_WEBP, "WebP", "webpload_source"};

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
    {AT(0, "%PDF"), .stranger = "a PDF"},
    {AT(4, "jP  "), .stranger = "JPEG 2000"},
    {AT(0, "\xff\x4f\xff\x51"), .stranger = "JPEG 2000"},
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
                      "%s is %s, not a PNG, JPEG, TIFF or WebP picture", label, stranger);
}
