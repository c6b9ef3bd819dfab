#include "engine/align/search.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "engine/align/decoys.h"
#include "engine/align/hand.h"
#include "engine/align/order.h"
#include "engine/align/places.h"
#include "engine/align/verdict.h"
#include "engine/image/boxes.h"
#include "engine/text/alphabet.h"

enum {
    LONGEST_LINE = 1000, /* Signs. A longer one is prose that has lost its line breaks. */
    ROUNDS = 2,          /* After the first. */
    MOST_SIGNS = 100000,
    /* Of a field, in squares of its letters' height, for a second guess at that. */
    MOST_AREA_GUESSED = 700,
};

/* Letters so much taller than was expected are found only in part, so they get a search of their
 * own. */
static const float TALLEST = 1.5F;

typedef struct {
    const stele_reading *reading;
    stele_line_range lines;
    const stele_watch *watch;
    stele_page page;
    stele_repertoire repertoire;
    stele_stencils stencils;
    stele_point *pins;       /* For each of the reading's signs. */
    stele_passage text;      /* The signs of all of `lines`. */
    stele_passage *passages; /* For each of `lines`. */
    stele_layings layings;
} search;

static void choose_repertoire(search *s)
{
    bool used[STELE_SCRIPT_GREEK + 1] = {false};
    for (int i = 0; i < s->lines.count; i++)
        for (int j = 0; j < s->passages[i].count; j++)
            if (s->passages[i].signs[j].kind == STELE_SIGN_LETTER)
                used[stele_letter_script(s->passages[i].signs[j].letter)] = true;
    for (int script = 0; script <= STELE_SCRIPT_GREEK; script++)
        if (used[script]) stele_repertoire_add(&s->repertoire, (stele_script)script);
}

static void prepare_passages(search *s, const stele_alignment *alignment)
{
    s->pins = g_new(stele_point, s->reading->sign_count);
    s->passages = g_new(stele_passage, s->lines.count);
    for (int i = 0; i < s->reading->sign_count; i++) {
        const stele_place *place = &alignment->places[i];
        float scale = place->sight == STELE_SIGHT_PINNED ? s->page.scale : NAN;
        s->pins[i] =
            (stele_point){scale * stele_box_x(place->box), scale * stele_box_y(place->box)};
    }
    for (int i = 0; i < s->lines.count; i++) {
        const stele_reading_line *line = &s->reading->lines[s->lines.first + i];
        s->passages[i] = (stele_passage){s->reading->signs + line->first, s->pins + line->first,
                                         line->count <= LONGEST_LINE ? line->count : 0};
    }
    choose_repertoire(s);
}

/* Takes the chosen ribbons. */
static bool lay_chosen(search *s, stele_ribbon *ribbons, const int *chosen, int count)
{
    s->layings.items = g_new0(stele_laying, count);
    for (int i = 0; i < count; i++) {
        if (chosen[i] < 0 || s->passages[chosen[i]].count == 0) continue;
        s->layings.items[s->layings.count++] = (stele_laying){.line = s->lines.first + chosen[i],
                                                              .passage = s->passages[chosen[i]],
                                                              .ribbon = ribbons[i]};
        ribbons[i] = (stele_ribbon){0};
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < s->layings.count; i++)
        ok = stele_laying_fit(&s->layings.items[i], &s->stencils) && ok;
    return ok;
}

/* The first round, with plain drawings of the letters. */
static stele_status lay_lines(search *s, const stele_tracks *tracks, stele_error *err)
{
    stele_ribbon *ribbons = g_new0(stele_ribbon, tracks->count);
    int *chosen = g_new0(int, tracks->count);
    bool ok = stele_stencils_draw(&s->stencils, &s->repertoire, STELE_RIBBON_LETTER);
    if (ok) {
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
        for (int i = 0; i < tracks->count; i++)
            ok = stele_ribbon_cut(&ribbons[i], &s->page, tracks->items[i]) &&
                 stele_ribbon_score(&ribbons[i], &s->stencils) && ok;
    }
    stele_status status = stele_search_go_on(ok, s->watch, err);
    stele_order_task task = {s->text, s->passages,   s->lines.count,
                             ribbons, tracks->count, s->watch};
    if (!status) status = stele_order_choose(chosen, &task, err);
    if (!status)
        status = stele_search_go_on(lay_chosen(s, ribbons, chosen, tracks->count), s->watch, err);
    for (int i = 0; i < tracks->count; i++)
        stele_ribbon_release(&ribbons[i]);
    g_free(chosen);
    g_free(ribbons);
    return status;
}

static bool lay_on(stele_laying *next, const search *s, int index, stele_track track)
{
    const stele_laying *last = &s->layings.items[index];
    *next = (stele_laying){.line = last->line, .passage = last->passage};
    stele_stencils own = {0};
    bool ok = stele_ribbon_cut(&next->ribbon, &s->page, track) &&
              stele_hand_learn(&own, &s->stencils, &next->ribbon, &s->layings, index) &&
              stele_ribbon_score(&next->ribbon, &own) && stele_laying_fit(next, &own);
    stele_stencils_release(&own);
    return ok;
}

/* Any text gains something on a rough edge, and the more so in small letters. */
static float lead_of(const stele_laying *laying, const search *s)
{
    enum { DECOYS = 4 };
    return laying->score -
           stele_decoys_score(&laying->ribbon, laying->passage, s->text, DECOYS).mean;
}

/* Replaces *best if the line does better on that track. Its own may be on no writing at all, if it
 * is `elsewhere`. */
static bool try_track(stele_laying *best, const search *s, int index, stele_track track,
                      bool elsewhere)
{
    stele_laying other;
    bool ok = lay_on(&other, s, index, track);
    if (ok && (elsewhere ? lead_of(&other, s) > lead_of(best, s) : other.score > best->score)) {
        stele_laying worse = *best;
        *best = other;
        other = worse;
    }
    stele_laying_release(&other);
    return ok;
}

/* In the page's pixels. */
static float drop_between(const stele_laying *from, const stele_laying *to)
{
    const stele_track *upper = &from->ribbon.track, *lower = &to->ribbon.track;
    return stele_tracks_apart(upper, lower) * (upper->height + lower->height) / 2;
}

static float usual_height(const stele_layings *layings)
{
    float sum = 0, total = 1e-6F;
    for (const stele_laying *l = layings->items; l < layings->items + layings->count; l++) {
        sum += l->score * l->ribbon.track.height;
        total += l->score;
    }
    return sum / total;
}

/* A faint line may have been led astray, so it also tries to run as its clearer neighbour does:
 * where it is, and where the spacing of the lines puts it, since an edge may have halved it. */
static bool lay_again(stele_laying *next, const search *s, int index)
{
    const stele_laying *last = &s->layings.items[index], *guide = last;
    if (index > 0) guide = last - 1;
    if (index + 1 < s->layings.count && last[1].score > guide->score) guide = last + 1;
    if (!lay_on(next, s, index, stele_laying_track(last))) return false;
    if (last->score >= guide->score / 2) return true;

    stele_track here = stele_laying_track(guide), spaced = here;
    here.y += drop_between(guide, last);
    if (!try_track(next, s, index, here, false)) return false;
    int beyond = index + 2 * (int)(guide - last);
    if (beyond < 0 || beyond >= s->layings.count) return true;
    spaced.y += drop_between(&s->layings.items[beyond], guide);
    spaced.height = usual_height(&s->layings);
    bool elsewhere = fabsf(spaced.y - here.y) > spaced.height / 2;
    bool hardly_seen = last->score < guide->score / 4;
    return !(elsewhere || hardly_seen) || try_track(next, s, index, spaced, elsewhere);
}

/* A later round, on the tracks that the letters took and in the object's own hand. */
static bool improve(search *s)
{
    stele_layings next = {g_new0(stele_laying, s->layings.count), s->layings.count};
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < next.count; i++)
        ok = lay_again(&next.items[i], s, i) && ok;
    stele_layings_release(&s->layings);
    s->layings = next;
    return ok;
}

static stele_status search_page(search *s, stele_alignment *alignment, stele_error *err)
{
    stele_tracks tracks = {0};
    prepare_passages(s, alignment);
    stele_status status = stele_tracks_find(&tracks, &s->page, &s->repertoire, s->watch, err);
    if (!status && tracks.count > 0) status = lay_lines(s, &tracks, err);
    g_free(tracks.items);
    for (int round = 0; !status && round < ROUNDS; round++)
        status = stele_search_go_on(improve(s), s->watch, err);
    if (!status)
        status = stele_search_go_on(stele_verdict_reach(alignment->fits, &s->layings, s->text),
                                    s->watch, err);
    return status;
}

/* The mean height of the lines that fit, over the page's own; 0 if none does. */
static float fitting_size(const stele_layings *layings, const stele_line_fit *fits)
{
    float sum = 0;
    int count = 0;
    for (const stele_laying *l = layings->items; l < layings->items + layings->count; l++) {
        if (fits[l->line] != STELE_FIT_GOOD) continue;
        sum += l->ribbon.track.height / STELE_PAGE_LETTER_HEIGHT;
        count++;
    }
    return sum / stele_max(count, 1);
}

/* Forgets what an earlier search found. */
static void clear_lines(stele_alignment *alignment, const search *s)
{
    memset(alignment->fits + s->lines.first, 0, s->lines.count * sizeof *alignment->fits);
    stele_place *places = alignment->places + (s->text.signs - s->reading->signs);
    for (int i = 0; i < s->text.count; i++)
        if (places[i].sight != STELE_SIGHT_PINNED) places[i] = (stele_place){0};
}

/* For letters about `height` pixels tall. Sets *size as fitting_size does. */
static stele_status search_at(float *size, search s, stele_alignment *alignment,
                              const stele_field *field, float height, stele_error *err)
{
    clear_lines(alignment, &s);
    stele_status status = stele_search_go_on(stele_page_make(&s.page, field, height), s.watch, err);
    if (!status) status = search_page(&s, alignment, err);
    if (!status) stele_places_write(alignment, s.reading, &s.layings, s.page.scale);
    *size = status ? 0 : fitting_size(&s.layings, alignment->fits);
    stele_layings_release(&s.layings);
    stele_stencils_release(&s.stencils);
    stele_page_release(&s.page);
    g_free(s.passages);
    g_free(s.pins);
    return status;
}

stele_status stele_alignment_search(stele_alignment *alignment, const stele_field *field,
                                    const stele_reading *reading, stele_line_range lines,
                                    const stele_watch *watch, stele_error *err)
{
    /* The field's letter height may be a bad guess. Each of these reaches to the next. */
    static const float GUESSES[] = {1, 2.5F, 0.4F};
    if (lines.count == 0) return STELE_OK;
    const stele_reading_line *first = &reading->lines[lines.first], *last = first + lines.count - 1;
    stele_passage text = {reading->signs + first->first, NULL,
                          last->first + last->count - first->first};
    if (text.count > MOST_SIGNS)
        return stele_fail(err, STELE_ERR_LIMIT, "transcription",
                          "transcription has %d signs to look for, over the limit of %d; name the "
                          "part that the image shows with lines or text_part",
                          text.count, MOST_SIGNS);
    search s = {.reading = reading, .lines = lines, .watch = watch, .text = text};
    stele_status status = STELE_OK;
    float size = 0;
    for (size_t i = 0; !status && size == 0 && i < sizeof GUESSES / sizeof *GUESSES; i++) {
        float height = GUESSES[i] * field->letter_height;
        float area = stele_plane_area(&field->grey) / (height * height);
        bool possible = stele_page_is_searchable(field, height) && stele_passage_showing(text) > 0;
        if (!possible || (i > 0 && area > MOST_AREA_GUESSED)) continue;
        status = search_at(&size, s, alignment, field, height, err);
        if (size > TALLEST) status = search_at(&size, s, alignment, field, height * size, err);
    }
    /* It cannot then be told which of the lines the photograph was meant to show. */
    for (int i = 0; size == 0 && i < lines.count; i++)
        alignment->fits[lines.first + i] = STELE_FIT_POOR;
    return status;
}
