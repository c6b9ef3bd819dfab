/* A restoration's last step. */
#include "engine/work.h"

#include "engine/formats/saving.h"
#include "engine/formats/xmp.h"
#include "engine/image/boxes.h"
#include "engine/views/export.h"
#include "engine/views/previews.h"

typedef struct {
    const char *path, *role;
    VipsImage *(*paint)(const stele_repair *repair);
    int format;
    stele_records records;
    char *sha256; /* Gets its hash, unless it is NULL. */
    stele_staged file;
} output;

static stele_status stage(output *out, const stele_work *work, stele_error *err)
{
    if (!out->path) return STELE_OK;
    if (stele_staged_open(&out->file, out->path, out->role, err)) return err->status;
    stele_repair repair = {work->picture, work->damage, work->pixels, &work->marks};
    stele_saving to = {&out->file, out->paint(&repair), &out->records, .watch = work->watch};
    if (!to.image) return stele_fail_memory(err);
    stele_status status = stele_save(to, stele_format_written(out->format), out->sha256, err);
    g_object_unref(to.image);
    return status;
}

static stele_status write_all_or_none(output *all, size_t count, const stele_work *work,
                                      stele_error *err)
{
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = stage(&all[i], work, err);
    for (size_t i = 0; !status && i < count; i++)
        status = stele_staged_commit(&all[i].file, err);
    for (size_t i = 0; i < count; i++) {
        if (status) stele_staged_withdraw(&all[i].file);
        stele_staged_discard(&all[i].file);
    }
    return status;
}

/* Gives the records a new packet, which the caller frees. */
static void declare(stele_records *records, const stele_work *work)
{
    const stele_options *options = work->options;
    stele_declaration declaration = {work->damage->area > 0, stele_work_method(work)->name,
                                     options->identifier,    options->citation,
                                     options->rights,        options->note};
    bool lost = false;
    records->xmp = stele_xmp_declare(records->xmp, &declaration, &lost);
    if (lost) records->omitted |= STELE_OMITS_XMP;
}

stele_status stele_work_write(stele_work *work, const stele_outputs *outputs, stele_error *err)
{
    const stele_format *format = stele_format_written(work->options->format);
    stele_records kept = stele_export_records(work->picture, format);
    /* A grey or CMYK picture's profile would not fit the tint. */
    stele_records shown = {.across = kept.across,
                           .down = kept.down,
                           .profile = work->picture->colours == 3 ? kept.profile : NULL};
    declare(&kept, work);
    declare(&shown, work);
    g_autofree char *omissions = stele_records_omissions(&kept);
    if (omissions)
        stele_findings_warn(work->findings, STELE_WARN_METADATA_DROPPED,
                            "the result lacks these of the image's: %s", omissions);
    bool divides = kept.premultiplied && format != work->picture->format;
    output all[] = {
        {outputs->mask, "used_mask", stele_paint_mask, .format = STELE_FORMAT_PNG},
        {outputs->marked, "marked", stele_paint_marked, STELE_FORMAT_PNG, .records = shown},
        {outputs->picture, "output", divides ? stele_paint_straight : stele_paint_restored,
         work->options->format, kept, .sha256 = work->findings->result_sha256},
    };
    work->findings->media_type = format->media_type;

    stele_repair repair = {work->picture, work->damage, work->pixels, &work->marks};
    stele_status status =
        outputs->previews ? stele_previews_make(&work->findings->previews, &repair, err) : STELE_OK;
    if (!status) status = write_all_or_none(all, G_N_ELEMENTS(all), work, err);
    g_bytes_unref(kept.xmp);
    g_bytes_unref(shown.xmp);
    return status;
}

stele_status stele_work_write_mask(stele_work *work, const char *path, stele_error *err)
{
    output mask = {path, "output", stele_paint_mask, STELE_FORMAT_PNG,
                   .sha256 = work->findings->result_sha256};
    work->findings->media_type = "image/png";
    return write_all_or_none(&mask, 1, work, err);
}

/* It borrows its source's name. */
static stele_coco_letter coco_letter(const stele_findings *findings, int line, int sign)
{
    const stele_outcome *outcome = &findings->outcomes[sign];
    stele_box picture = {0, 0, findings->image.width, findings->image.height};
    stele_coco_letter letter = {.letter = findings->reading.signs[sign].letter,
                                .box = stele_box_intersect(outcome->box, picture),
                                .grade = 3};
    if (outcome->status == STELE_LETTER_FOUND) letter.grade = outcome->quality > 0.75F ? 1 : 2;
    stele_coco_name_sign(&letter.pin, &findings->reading, line, sign);
    g_strlcpy(letter.pin.status, stele_letter_status_names[outcome->status],
              sizeof letter.pin.status);
    if (stele_outcome_has_glyph(outcome)) {
        letter.pin.source = stele_findings_picture(findings, outcome->source_field)->name;
        letter.pin.source_box = outcome->source_box;
    }
    return letter;
}

stele_status stele_work_write_letters(stele_work *work, const char *path, stele_error *err)
{
    const stele_findings *findings = work->findings;
    const stele_reading *reading = &findings->reading;
    g_autofree stele_coco_letter *letters = g_new(stele_coco_letter, reading->sign_count);
    stele_coco_picture picture = {findings->image.name, findings->image.width,
                                  findings->image.height, letters, 0};
    for (int l = 0; l < reading->line_count; l++) {
        const stele_reading_line *line = &reading->lines[l];
        for (int i = line->first; i < line->first + line->count; i++) {
            if (findings->outcomes[i].status == STELE_LETTER_MISSING) continue;
            letters[picture.count] = coco_letter(findings, l, i);
            picture.count += stele_box_area(letters[picture.count].box) > 0;
        }
    }
    work->findings->media_type = "application/json";
    if (stele_coco_save(&picture, path, err)) return err->status;
    return stele_hash_file(work->findings->result_sha256, path, "output", err);
}
