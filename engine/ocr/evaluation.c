#include "engine/ocr/evaluation.h"

#include "engine/metrics/legibility.h"
#include "engine/random.h"
#include "engine/text/ocr.h"

enum { ONE_IN = 5 };

static bool has_reading(GPtrArray *readings, const stele_specimen *specimen)
{
    return g_ptr_array_find_with_equal_func(readings, specimen->reading, g_str_equal, NULL);
}

void stele_ocr_hold_back(GArray *held_back, GArray *taught, uint64_t seed)
{
    gsize count = 0;
    g_autofree stele_specimen *all = g_array_steal(taught, &count);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (gsize i = 0; i < count; i++)
        if (!has_reading(kept, &all[i])) g_ptr_array_add(kept, all[i].reading);
    stele_random random = {seed};
    for (unsigned held = kept->len > 1 ? MAX(kept->len / ONE_IN, 1) : 0; held > 0; held--)
        g_ptr_array_remove_index_fast(kept, (unsigned)stele_random_below(&random, (int)kept->len));
    for (gsize i = 0; i < count; i++)
        g_array_append_val(has_reading(kept, &all[i]) ? taught : held_back, all[i]);
}

void stele_ocr_drop_shared(GArray *taught, const GArray *held_back)
{
    g_autoptr(GPtrArray) readings = g_ptr_array_new();
    for (unsigned i = 0; i < held_back->len; i++)
        g_ptr_array_add(readings, g_array_index(held_back, stele_specimen, i).reading);
    for (unsigned i = taught->len; i-- > 0;)
        if (has_reading(readings, &g_array_index(taught, stele_specimen, i)))
            g_array_remove_index(taught, i);
}

static stele_status read_phrase(int *edits, stele_ocr *ocr, const stele_phrase *phrase,
                                stele_error *err)
{
    const float margin = 0.1F * STELE_EXCERPT_LETTER_HEIGHT;
    float left = phrase->letters[0].left, right = phrase->letters[phrase->count - 1].right;
    stele_sheet sheet = {&phrase->grey, &phrase->damage, STELE_EXCERPT_LETTER_HEIGHT, 1};
    stele_band band = {(left + right) / 2, (float)phrase->grey.height / 2, sheet.letter_height, 0,
                       0};
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) truth = g_string_new(NULL);
    if (stele_legibility_read(text, ocr, &sheet, &band, right - left + 2 * margin, err))
        return err->status;
    for (int i = 0; i < phrase->count; i++)
        g_string_append_unichar(truth, phrase->letters[i].letter);
    *edits += stele_legibility_edits(text->str, truth->str);
    return STELE_OK;
}

stele_status stele_ocr_count_edits(int *edits, const GArray *specimens, const char *language,
                                   const stele_watch *watch, stele_error *err)
{
    *edits = 0;
    stele_status status = STELE_OK;
    for (unsigned i = 0; !status && i < specimens->len; i++) {
        const stele_specimen *specimen = &g_array_index(specimens, stele_specimen, i);
        g_autofree char *text = stele_specimens_text(specimen, 1);
        stele_ocr *ocr = NULL;
        status = stele_ocr_open(
            &ocr, language ? language : stele_ocr_stock(stele_text_script(text)), err);
        for (unsigned j = 0; !status && j < specimen->phrases->len; j++) {
            status = stele_watch_tell(
                watch, (stele_progress){"testing", (int)i, (int)specimens->len}, err);
            if (!status)
                status = read_phrase(edits, ocr, &g_array_index(specimen->phrases, stele_phrase, j),
                                     err);
        }
        stele_ocr_close(ocr);
    }
    return status;
}
