#include "engine/align/search.h"

#include <math.h>
#include <stdlib.h>

#include "engine/align/hand.h"
#include "engine/align/order.h"
#include "engine/align/places.h"
#include "engine/align/verdict.h"
#include "engine/image/boxes.h"
#include "engine/text/alphabet.h"

enum { LONGEST_LINE = 1000 /* Signs. A longer one is prose that has lost its line breaks. */ };

typedef struct {
    const stele_reading *reading;
    stele_line_range lines;
    const stele_watch *watch;
    stele_page page;
    stele_repertoire repertoire;
    stele_stencils stencils;
    stele_point *pins;   /* For each of the reading's signs. */
    stele_verse *verses; /* For each of `lines`. */
    stele_layings layings;
} search;

static stele_status carry_on(const search *s, bool ok, stele_error *err)
{
    return ok ? stele_watch_tell(s->watch, (stele_progress){"aligning", 0, 0}, err)
              : stele_fail_memory(err);
}

static void choose_repertoire(search *s)
{
    bool used[STELE_SCRIPT_GREEK + 1] = {false};
    for (int i = 0; i < s->lines.count; i++)
        for (int j = 0; j < s->verses[i].count; j++)
            if (s->verses[i].signs[j].kind == STELE_SIGN_LETTER)
                used[stele_letter_script(s->verses[i].signs[j].letter)] = true;
    for (int i = 0; i < STELE_SKELETONS; i++)
        for (const char32_t *letter = stele_skeletons[i].letters; *letter; letter++)
            s->repertoire.skeletons[i] |= used[stele_letter_script(*letter)];
}

static bool prepare_verses(search *s, const stele_alignment *alignment)
{
    s->pins = malloc((s->reading->sign_count + 1) * sizeof *s->pins);
    s->verses = malloc(s->lines.count * sizeof *s->verses);
    if (!s->pins || !s->verses) return false;
    for (int i = 0; i < s->reading->sign_count; i++) {
        const stele_place *place = &alignment->places[i];
        float scale = place->sight == STELE_SIGHT_PINNED ? s->page.scale : NAN;
        s->pins[i] =
            (stele_point){scale * stele_box_x(place->box), scale * stele_box_y(place->box)};
    }
    for (int i = 0; i < s->lines.count; i++) {
        const stele_reading_line *line = &s->reading->lines[s->lines.first + i];
        s->verses[i] = (stele_verse){s->reading->signs + line->first, s->pins + line->first,
                                     line->count <= LONGEST_LINE ? line->count : 0};
    }
    choose_repertoire(s);
    return true;
}

/* Takes the chosen ribbons. */
static bool lay_chosen(search *s, stele_ribbon *ribbons, const int *chosen, int count)
{
    s->layings.items = calloc(count, sizeof *s->layings.items);
    if (!s->layings.items) return false;
    for (int i = 0; i < count; i++) {
        if (chosen[i] < 0 || s->verses[chosen[i]].count == 0) continue;
        s->layings.items[s->layings.count++] = (stele_laying){.line = s->lines.first + chosen[i],
                                                              .verse = s->verses[chosen[i]],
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
    stele_ribbon *ribbons = calloc(tracks->count, sizeof *ribbons);
    int *chosen = calloc(tracks->count, sizeof *chosen);
    bool ok =
        ribbons && chosen && stele_stencils_draw(&s->stencils, &s->repertoire, STELE_RIBBON_LETTER);
    if (ok) {
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
        for (int i = 0; i < tracks->count; i++)
            ok = stele_ribbon_cut(&ribbons[i], &s->page, tracks->items[i]) &&
                 stele_ribbon_score(&ribbons[i], &s->stencils) && ok;
    }
    stele_status status = carry_on(s, ok, err);
    stele_order_task task = {s->verses, s->lines.count, ribbons, tracks->count, s->watch};
    if (ok && !status) status = stele_order_choose(chosen, &task, err);
    if (ok && !status) status = carry_on(s, lay_chosen(s, ribbons, chosen, tracks->count), err);
    for (int i = 0; ribbons && i < tracks->count; i++)
        stele_ribbon_release(&ribbons[i]);
    free(ribbons);
    free(chosen);
    return status;
}

static bool lay_again(stele_laying *next, const search *s, int index)
{
    const stele_laying *last = &s->layings.items[index];
    *next = (stele_laying){.line = last->line, .verse = last->verse};
    stele_stencils own = {0};
    bool ok = stele_ribbon_cut(&next->ribbon, &s->page, stele_laying_track(last)) &&
              stele_hand_learn(&own, &s->stencils, &next->ribbon, &s->layings, index) &&
              stele_ribbon_score(&next->ribbon, &own) && stele_laying_fit(next, &own);
    stele_stencils_release(&own);
    return ok;
}

/* A later round, on the tracks that the letters took and in the object's own hand. */
static bool improve(search *s)
{
    stele_layings next = {calloc(s->layings.count + 1, sizeof *next.items), s->layings.count};
    if (!next.items) return false;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < next.count; i++)
        ok = lay_again(&next.items[i], s, i) && ok;
    stele_layings_release(&s->layings);
    s->layings = next;
    return ok;
}

stele_status stele_alignment_search(stele_alignment *alignment, const stele_field *field,
                                    const stele_reading *reading, stele_line_range lines,
                                    const stele_watch *watch, stele_error *err)
{
    if (lines.count == 0) return STELE_OK;
    search s = {.reading = reading, .lines = lines, .watch = watch};
    stele_tracks tracks = {0};
    bool ok =
        stele_page_make(&s.page, field, field->letter_height) && prepare_verses(&s, alignment);
    stele_status status = carry_on(&s, ok, err);
    if (!status) status = stele_tracks_find(&tracks, &s.page, &s.repertoire, watch, err);
    if (!status && tracks.count > 0) status = lay_lines(&s, &tracks, err);
    for (int round = 0; !status && round < 2; round++)
        status = carry_on(&s, improve(&s), err);
    if (!status) status = carry_on(&s, stele_verdict_reach(alignment->fits, &s.layings), err);
    if (!status) stele_places_write(alignment, reading, &s.layings, s.page.scale);
    stele_layings_release(&s.layings);
    stele_stencils_release(&s.stencils);
    free(tracks.items);
    free(s.verses);
    free(s.pins);
    stele_page_release(&s.page);
    return status;
}
