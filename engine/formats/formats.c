#include "engine/formats/formats.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "engine/formats/records.h"
#include "engine/image/library.h"
#include "engine/spelling.h"

enum { HEAD_SIZE = 64 };

static VipsImage *load_webp(int fd, stele_records *records)
{
    VipsImage *image = stele_vips_load("webpload_source", fd);
    records->several = image && vips_image_get_n_pages(image) > 1;
    return image;
}

#define AT(offset, bytes) (&(const stele_signature){offset, sizeof(bytes) - 1, bytes})

/* Those that are written come first, and are the choices of the option `format`. */
static const stele_format formats[] = {
    {"PNG", "image/png", .extensions = {".png"}, .signatures = {AT(0, "\x89PNG\r\n\x1a\n")},
     .load = stele_load_png, .save = stele_save_png},
    {"TIFF", "image/tiff", .extensions = {".tif", ".tiff"}, .variants = {".ptif", ".btf", ".tf8"},
     .signatures = {AT(0, "II*\0"), AT(0, "MM\0*"), AT(0, "II+\0"), AT(0, "MM\0+")},
     .load = stele_load_tiff, .save = stele_save_tiff, .holds_cmyk = true},
    {"JPEG 2000", "image/jp2", .extensions = {".jp2"}, .variants = {".j2k", ".j2c", ".jpf", ".jpx"},
     .signatures = {AT(4, "jP  "), AT(0, "\xff\x4f\xff\x51")}, .load = stele_load_jp2,
     .narrow = stele_narrow_jp2, .save = stele_save_jp2, .lossy = true},
    {"JPEG", "image/jpeg", .extensions = {".jpg", ".jpeg", ".jpe", ".jfif"},
     .signatures = {AT(0, "\xff\xd8\xff")}, .load = stele_load_jpeg, .lossy = true},
    {"WebP", "image/webp", .extensions = {".webp"}, .signatures = {AT(8, "WEBP")},
     .load = load_webp, .lossy = true},

    /* These are known only so that a refusal can name them. */
    {"HEIF, AVIF or video", .extensions = {".heic", ".heif", ".avif"},
     .signatures = {AT(4, "ftyp")}},
    {"JPEG XL", .extensions = {".jxl"}, .signatures = {AT(0, "\xff\x0a"), AT(4, "JXL ")}},
    {"a GIF", .extensions = {".gif"}, .signatures = {AT(0, "GIF8")}},
    {"a BMP", .extensions = {".bmp"}, .signatures = {AT(0, "BM")}},
    {"a Photoshop document", .extensions = {".psd"}, .signatures = {AT(0, "8BPS")}},
    {"a PDF", .signatures = {AT(0, "%PDF")}},
    {"a ZIP archive", .signatures = {AT(0, "PK\3\4")}},
    {0},
};

const stele_format *stele_format_written(int choice)
{
    return formats[choice].save ? &formats[choice] : NULL;
}

const char *stele_format_choice(int choice)
{
    return formats[choice].save ? formats[choice].media_type + strlen("image/") : NULL;
}

stele_naming stele_format_naming(const char *path, int *choice)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);
    for (const stele_format *format = formats; format->name; format++) {
        if (g_strv_contains(format->variants, extension)) return STELE_NAMES_READ;
        if (!g_strv_contains(format->extensions, extension)) continue;
        if (!format->save) return format->load ? STELE_NAMES_READ : STELE_NAMES_UNREAD;
        if (choice) *choice = (int)(format - formats);
        return STELE_NAMES_WRITTEN;
    }
    return STELE_NAMES_NO_PICTURE;
}

char *stele_formats_list(stele_format_listing listing)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const stele_format *format = formats; format->load; format++) {
        const char *word = listing == STELE_READ_NAMES      ? format->name
                           : listing == STELE_WRITTEN_TYPES ? format->media_type
                                                            : format->extensions[0];
        if (listing == STELE_READ_NAMES || format->save) g_ptr_array_add(words, (char *)word);
    }
    return stele_spell_alternatives(words);
}

/* NULL if none begins so. */
static const stele_format *find_signed(const char *head)
{
    for (const stele_format *format = formats; format->name; format++)
        for (const stele_signature *const *each = format->signatures; *each; each++)
            if (memcmp(head + (*each)->offset, (*each)->bytes, (*each)->size) == 0) return format;
    return NULL;
}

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

    *format = find_signed(head);
    if (*format && (*format)->load) return STELE_OK;
    g_autofree char *read = stele_formats_list(STELE_READ_NAMES);
    return stele_fail(err, STELE_ERR_INPUT, input, "%s is %s, not a %s picture", label,
                      *format ? (*format)->name : describe_text(head), read);
}
