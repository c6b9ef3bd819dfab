/* As Tesseract's ImageData serialises itself, in the machine's byte order. Its own converter would
 * rewrite the whole file for every line. */
#include "engine/ocr/lstmf.h"

#include "engine/staged.h"
#include "engine/text/ocr.h"

static void put_number(GString *out, size_t number)
{
    g_string_append_len(out, (const char *)&(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static void put_string(GString *out, const GString *string)
{
    put_number(out, string->len);
    g_string_append_len(out, string->str, (gssize)string->len);
}

static void put_line(GString *out, const stele_plane *line, const GString *text)
{
    g_autoptr(GString) picture = g_string_new(NULL);
    g_string_printf(picture, "P5\n%d %d\n255\n", line->width, line->height);
    for (size_t i = 0; i < stele_plane_area(line); i++)
        g_string_append_c(picture, (char)stele_ocr_level(line->values[i]));
    int16_t box[] = {0, 0, (int16_t)line->width, (int16_t)line->height};

    g_string_append_c(out, true); /* It is there. */
    put_number(out, 0);           /* No file's name. */
    put_number(out, 0);           /* Its page. */
    put_string(out, picture);
    put_number(out, 0); /* No language. */
    put_string(out, text);
    put_number(out, 1); /* A line without a box would be tried in negative too. */
    g_string_append_len(out, (const char *)box, sizeof box);
    put_number(out, 1); /* That box's text. */
    put_string(out, text);
    g_string_append_c(out, false); /* Not vertical. */
}

stele_status stele_lstmf_save(const char *path, stele_line_maker *maker, int count,
                              const stele_watch *watch, stele_error *err)
{
    g_autoptr(GString) out = g_string_new(NULL);
    put_number(out, (size_t)count);
    for (int i = 0; i < count; i++) {
        if (stele_watch_tell(watch, (stele_progress){"making lines", i, count}, err))
            return err->status;
        g_autoptr(GString) text = g_string_new(NULL);
        stele_plane line = stele_line_maker_next(maker, text);
        if (!line.values) return stele_fail_memory(err);
        put_line(out, &line, text);
        stele_plane_release(&line);
    }
    return stele_staged_save(path, "lines", out->str, out->len, err);
}
