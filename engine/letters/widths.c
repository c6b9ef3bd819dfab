#include "engine/letters/widths.h"

#include <glib.h>

#include "kernels/integers.h"

/* What a letter's width can be, in letter heights: from I to M. */
static const float NARROWEST = 0.08F, WIDEST = 1.5F;
static const float LEAST_CONFIDENCE = 0.1F;
static const float MOST_LOST = 0.1F; /* Of any column of a box. */
/* The capitals whose shape only one of the two alphabets has. */
static const char TELLING_LETTERS[] = "DFGLQRSUVΓΔΘΛΞΠΣΦΨΩ";

/* One model's reading of the excerpts. */
typedef struct {
    stele_letter_widths found;
    float confidence;         /* Summed over the letters. */
    float telling_confidence; /* The same, over the telling ones. */
} reading;

static bool is_whole_letter(const stele_ocr_box *box, const stele_excerpt *excerpt)
{
    if (!box->letter || box->confidence < LEAST_CONFIDENCE) return false;
    if (box->left <= 0 || box->right >= excerpt->line.width) return false; /* Cut through. */
    float width = (float)(box->right - box->left) / STELE_EXCERPT_LETTER_HEIGHT;
    if (width < NARROWEST || width > WIDEST) return false;
    for (int x = box->left; x < box->right; x++)
        if (excerpt->lost.values[x] > MOST_LOST) return false;
    return true;
}

static void add_letters(reading *read, const stele_ocr_line *line, const stele_excerpt *excerpt)
{
    stele_letter_widths *found = &read->found;
    for (const stele_ocr_box *box = line->boxes; box < line->boxes + line->count; box++) {
        if (!is_whole_letter(box, excerpt) || found->count == STELE_WIDTHS_MOST) continue;
        found->widths[found->count++] = (double)excerpt->scale * (box->right - box->left);
        read->confidence += box->confidence;
        if (g_utf8_strchr(TELLING_LETTERS, -1, box->letter))
            read->telling_confidence += box->confidence;
    }
}

static stele_status read_excerpts(reading *read, const stele_excerpts *excerpts,
                                  const char *language, const stele_watch *watch, stele_error *err)
{
    *read = (reading){0};
    g_strlcpy(read->found.language, language, sizeof read->found.language);
    stele_ocr *ocr;
    stele_status status = stele_ocr_open(&ocr, language, err);
    for (int i = 0; !status && i < excerpts->count; i++) {
        stele_ocr_line line;
        status = stele_watch_tell(watch, (stele_progress){"measuring", i, excerpts->count}, err);
        if (!status) status = stele_ocr_read(&line, ocr, &excerpts->items[i].line, err);
        if (!status) add_letters(read, &line, &excerpts->items[i]);
    }
    stele_ocr_close(ocr);
    return status;
}

/* The sum starts above zero, so that a handful of letters does not decide. */
static float telling_share(const reading *read)
{
    return read->telling_confidence / (read->confidence + 5);
}

/* The Latin model is the more confident even on Greek capitals, so the choice goes by how much of
 * each model's confidence lies in letters of its own. */
static stele_status read_latin_or_greek(reading *read, const stele_excerpts *excerpts,
                                        const stele_watch *watch, stele_error *err)
{
    reading greek;
    stele_status status = read_excerpts(read, excerpts, "lat", watch, err);
    if (!status) status = read_excerpts(&greek, excerpts, "grc", watch, err);
    if (!status && telling_share(&greek) > telling_share(read)) *read = greek;
    return status;
}

stele_status stele_widths_read(stele_letter_widths *result, const stele_sheet *sheets, int count,
                               const char *language, const stele_watch *watch, stele_error *err)
{
    stele_excerpts excerpts = {0};
    stele_status status = STELE_OK;
    for (int i = 0; !status && i < count; i++) {
        /* An equal share of what the sheets before it have left. */
        int share = stele_ceil_div(STELE_EXCERPTS_MOST - excerpts.count, count - i);
        status = stele_watch_tell(watch, (stele_progress){"measuring", 0, 0}, err);
        if (!status && !stele_excerpts_add(&excerpts, &sheets[i], share))
            status = stele_fail_memory(err);
    }
    reading read = {0};
    if (!status)
        status = language && *language ? read_excerpts(&read, &excerpts, language, watch, err)
                                       : read_latin_or_greek(&read, &excerpts, watch, err);
    /* A model that the user named and that is absent is the request's fault, not the server's. */
    if (status == STELE_ERR_MODEL && language && *language && *err->input)
        status = err->status = STELE_ERR_OPTION;
    stele_excerpts_release(&excerpts);
    *result = read.found;
    result->source = "ocr";
    result->fit = stele_widths_fit(result->widths, result->count);
    return status;
}
