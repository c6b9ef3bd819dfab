#include "engine/views/export.h"

#include "engine/options.h"

static int usual_format(const stele_picture *picture)
{
    if (picture->colours == 4) return STELE_FORMAT_TIFF;
    for (int choice = 0; stele_format_written(choice); choice++)
        if (stele_format_written(choice) == picture->format) return choice;
    return STELE_FORMAT_PNG;
}

stele_status stele_export_choose_format(int *format, const stele_picture *picture, stele_error *err)
{
    if (*format == STELE_UNSET) *format = usual_format(picture);
    const stele_format *chosen = stele_format_written(*format);
    if (picture->colours == 4 && !chosen->holds_cmyk)
        return stele_fail(err, STELE_ERR_UNSUPPORTED, "format",
                          "format %s cannot hold %s, which is CMYK; use tiff", chosen->name,
                          picture->label);
    if (chosen != picture->format && picture->records.native_colours && !picture->records.profile)
        return stele_fail(err, STELE_ERR_UNSUPPORTED, "format",
                          "format %s cannot hold the colour space of %s; keep it a %s",
                          chosen->name, picture->label, picture->format->name);
    return STELE_OK;
}

stele_records stele_export_records(const stele_picture *picture, const stele_format *format)
{
    stele_records records = picture->records;
    if (format == picture->format) return records;
    records.native = NULL;
    if (records.native_words) records.omitted |= STELE_OMITS_TEXT;
    /* Every format, and every reader, takes plain grey of 1, 2 or 4 bits. */
    if (picture->bands > 1 || 8 % records.depth) records.depth = 0;
    return records;
}
