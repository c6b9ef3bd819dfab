#include "engine/ocr/specimens.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/object/lines.h"
#include "engine/work.h"

/* In letter heights. */
static const float DEPTH = 2, MARGIN = 2;
static const float WIDEST_SPACE = 1.5F; /* A wider one may hold something that nobody read. */
static const int WIDEST_LETTER = 3;
static const float MOST_ROOM = 0.12F; /* Beside a letter: more would take in an interpunct. */

static const float MOST_DAMAGE = 0.1F;
static const float TRACES = 0.25F; /* The quality of a box of the third grade. */

/* A phrase while it is gathered. */
typedef struct {
    stele_box boxes[STELE_PHRASE_LONGEST]; /* In the picture's pixels. */
    stele_phrase phrase;
} gathering;

static bool is_found(const stele_work *work, int index)
{
    const stele_sign *sign = &work->findings->reading.signs[index];
    const stele_place *place = &work->alignment.places[index];
    if (sign->kind != STELE_SIGN_LETTER || sign->lost || sign->unclear || sign->erased ||
        sign->off_line || sign->ligatured || (index > 0 && sign[-1].ligatured))
        return false;
    return place->sight >= STELE_SIGHT_SEEN &&
           place->box.width <= WIDEST_LETTER * place->box.height &&
           place->quality > (place->sight == STELE_SIGHT_PINNED ? TRACES : 0) &&
           stele_plane_mean_in(&work->fields.items[0].damage, place->box) < MOST_DAMAGE;
}

static bool continues(const gathering *run, stele_box box)
{
    if (run->phrase.count == 0) return true;
    stele_box last = run->boxes[run->phrase.count - 1];
    return run->phrase.count < STELE_PHRASE_LONGEST && stele_box_x(box) > stele_box_x(last) &&
           (float)stele_box_gap(last, box) < WIDEST_SPACE * (float)box.height;
}

/* The picture's x of `middle` is the strip's middle column, and `zoom` the strip's scale. */
static void find_columns(gathering *run, float middle, float zoom)
{
    stele_phrase *phrase = &run->phrase;
    float most = MOST_ROOM * STELE_EXCERPT_LETTER_HEIGHT;
    for (int i = 0; i < phrase->count; i++) {
        const stele_box *box = &run->boxes[i];
        float before = i > 0 ? zoom * (float)stele_box_gap(box[-1], *box) / 2 : most / 2;
        float after =
            i + 1 < phrase->count ? zoom * (float)stele_box_gap(*box, box[1]) / 2 : most / 2;
        float left = (float)phrase->grey.width / 2 + zoom * ((float)box->x - middle);
        phrase->letters[i].left = left - CLAMP(before, -most, most);
        phrase->letters[i].right = left + zoom * (float)box->width + CLAMP(after, -most, most);
    }
}

/* Cuts the phrase from the sheet that jobs read, and starts another. false when memory ran out. */
static bool conclude(stele_specimen *specimen, gathering *run, const stele_survey *survey)
{
    stele_phrase *phrase = &run->phrase;
    stele_course course = stele_course_through(run->boxes, phrase->count);
    bool ok = true;
    if (phrase->count >= STELE_PHRASE_SHORTEST &&
        course.height >= STELE_BAND_LOWEST * survey->cell) {
        float middle = (course.left + course.right) / 2, cell = survey->cell;
        float slant = hypotf(1, course.slope);
        float length = ((course.right - course.left) * slant + 2 * MARGIN * course.height) / cell;
        stele_band band = {middle / cell, stele_course_y(&course, middle) / cell,
                           course.height / cell, course.slope, 0};
        phrase->grey = stele_band_level(&survey->grey, &band, length, DEPTH);
        phrase->damage = stele_band_level(&survey->missing, &band, length, DEPTH);
        find_columns(run, middle, slant * STELE_EXCERPT_LETTER_HEIGHT / course.height);
        g_array_append_val(specimen->phrases, *phrase);
        specimen->letters += phrase->count;
        ok = phrase->grey.values && phrase->damage.values;
    }
    *run = (gathering){0};
    return ok;
}

static bool gather_line(stele_specimen *specimen, const stele_work *work,
                        const stele_reading_line *line)
{
    gathering run = {0};
    bool ok = true, blank_so_far = true;
    for (int i = line->first; ok && i < line->first + line->count; i++) {
        const stele_sign *sign = &work->findings->reading.signs[i];
        if (sign->kind == STELE_SIGN_SYMBOL || sign->kind == STELE_SIGN_VACAT) continue;
        stele_box box =
            stele_frame_leave(&work->fields.items[0].frame, work->alignment.places[i].box);
        bool found = is_found(work, i);
        if (!found || !continues(&run, box)) ok = conclude(specimen, &run, &work->survey);
        if (found) {
            run.phrase.opens |= blank_so_far;
            run.boxes[run.phrase.count] = box;
            run.phrase.letters[run.phrase.count++].letter = sign->letter;
        }
        blank_so_far = false;
    }
    run.phrase.closes = true;
    return ok && conclude(specimen, &run, &work->survey);
}

stele_status stele_specimen_take(stele_specimen *out, const stele_request *request,
                                 const stele_watch *watch, stele_error *err)
{
    *out = (stele_specimen){.phrases = g_array_new(false, false, sizeof(stele_phrase))};
    if (!request->transcription.path)
        return stele_fail(err, STELE_ERR_INPUT, "transcription",
                          "transcription is missing; every picture needs one");
    stele_work work;
    stele_work_begin(&work, request, watch);
    stele_status status = stele_work_read(&work, err);
    if (!status) status = stele_work_assess(&work, err);
    if (!status) status = stele_work_see(&work, err);
    if (!status) status = stele_work_align(&work, err);
    const stele_reading *reading = &work.findings->reading;
    for (int i = 0; !status && i < reading->line_count; i++)
        if (work.alignment.fits[i] == STELE_FIT_GOOD &&
            !gather_line(out, &work, &reading->lines[i]))
            status = stele_fail_memory(err);
    g_strlcpy(out->reading, work.findings->transcription.sha256, sizeof out->reading);
    stele_work_end(&work);
    return status;
}

void stele_specimen_release(stele_specimen *specimen)
{
    for (unsigned i = 0; specimen->phrases && i < specimen->phrases->len; i++) {
        stele_phrase *phrase = &g_array_index(specimen->phrases, stele_phrase, i);
        stele_plane_release(&phrase->grey);
        stele_plane_release(&phrase->damage);
    }
    g_clear_pointer(&specimen->phrases, g_array_unref);
}

static void release(void *specimen)
{
    stele_specimen_release(specimen);
}

GArray *stele_specimens_new(void)
{
    GArray *specimens = g_array_new(false, false, sizeof(stele_specimen));
    g_array_set_clear_func(specimens, release);
    return specimens;
}

char *stele_specimens_text(const stele_specimen *specimens, unsigned count)
{
    GString *text = g_string_new(NULL);
    for (const stele_specimen *specimen = specimens; specimen < specimens + count; specimen++)
        for (unsigned i = 0; i < specimen->phrases->len; i++) {
            const stele_phrase *phrase = &g_array_index(specimen->phrases, stele_phrase, i);
            for (int j = 0; j < phrase->count; j++)
                g_string_append_unichar(text, phrase->letters[j].letter);
        }
    return g_string_free(text, false);
}
