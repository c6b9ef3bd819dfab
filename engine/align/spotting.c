#include "engine/align/spotting.h"

#include <glib.h>
#include <math.h>

#include "engine/align/laying.h"
#include "engine/image/boxes.h"

enum { ROUNDS = 3, LEAST_LETTERS = 4 };
/* A letter's match with its stencil, and its lead over any other reading of its place, as a share
 * of its gain. */
static const float LEAST_MATCH = 0.6F, LEAST_LEAD = 0.15F;
static const float LEAST_GAIN = 1.5F; /* For each letter of a line that is truly one. */

/* Part of another letter, or one with a faint bar, passes for these however well they match. */
static const char32_t FRAGMENTS[] = U"AΑCDFILTXZΓΛ";

/* A track, read by the best free choice of letters. The laying's passage borrows the signs. */
typedef struct {
    stele_laying laying;
    stele_sign *signs;
} line;

static uint32_t letter_of(int skeleton, stele_script script)
{
    const char32_t *letter = stele_skeletons[skeleton].letters;
    while (*letter && stele_letter_script(*letter) != script)
        letter++;
    return *letter;
}

static void spell(line *l, stele_script script)
{
    const stele_ribbon *ribbon = &l->laying.ribbon;
    g_autofree stele_free_step *best = stele_ribbon_read(ribbon, 0, ribbon->columns, 0);
    l->signs = g_renew(stele_sign, l->signs, ribbon->columns);
    int first = ribbon->columns;
    for (int x = ribbon->columns; x > 0; x -= best[x].advance)
        if (best[x].skeleton >= 0)
            l->signs[--first] = (stele_sign){.letter = letter_of(best[x].skeleton, script)};
    l->laying.passage = (stele_passage){l->signs + first, NULL, ribbon->columns - first};
}

/* false when memory ran out. */
static bool read_line(line *l, const stele_page *page, stele_track track,
                      const stele_stencils *stencils, stele_script script)
{
    for (int round = 0; round < ROUNDS; round++) {
        if (round > 0) track = stele_laying_track(&l->laying);
        stele_laying_release(&l->laying);
        if (!stele_ribbon_cut(&l->laying.ribbon, page, track) ||
            !stele_ribbon_score(&l->laying.ribbon, stencils))
            return false;
        spell(l, script);
        if (l->laying.passage.count < LEAST_LETTERS) return true;
        if (!stele_laying_fit(&l->laying, stencils)) return false;
    }
    return true;
}

/* Small letters have more columns to gain by. */
static float worth(const line *l)
{
    return l->laying.score * l->laying.ribbon.track.height;
}

/* Whether no better line runs in its place. */
static bool is_best(const line *l, const line *lines, int count)
{
    for (const line *other = lines; other < lines + count; other++)
        if (fabsf(stele_tracks_apart(&other->laying.ribbon.track, &l->laying.ribbon.track)) <
                STELE_TRACKS_CLOSEST &&
            (worth(other) > worth(l) || (worth(other) == worth(l) && other < l)))
            return false;
    return l->laying.score > LEAST_GAIN * l->laying.passage.count;
}

static float lead_of(const stele_laying *laying, int sign)
{
    return 1 - stele_laying_rival(laying, sign, 2) / laying->steps[sign].gain;
}

static bool is_fragment(int skeleton)
{
    for (const char32_t *letter = FRAGMENTS; *letter; letter++)
        if (stele_skeleton_find(*letter, skeleton) == skeleton) return true;
    return false;
}

bool stele_letter_can_be_spotted(uint32_t letter)
{
    for (int i = 0; (i = stele_skeleton_find(letter, i)) < STELE_SKELETONS; i++)
        if (!is_fragment(i)) return true;
    return false;
}

static void add_plain_letters(stele_labels *labels, const stele_laying *laying, int field,
                              float scale)
{
    labels->items = g_renew(stele_label, labels->items, labels->count + laying->passage.count);
    for (int i = 0; i < laying->passage.count; i++) {
        if (laying->steps[i].gain <= 0 || is_fragment(laying->steps[i].skeleton) ||
            laying->spots[i].match < LEAST_MATCH || lead_of(laying, i) < LEAST_LEAD)
            continue;
        labels->items[labels->count++] = (stele_label){.letter = laying->passage.signs[i].letter,
                                                       .field = field,
                                                       .box = stele_laying_box(laying, i, scale),
                                                       .quality = 1,
                                                       .spotted = true};
    }
}

stele_status stele_letters_spot(stele_labels *labels, const stele_fields *fields, int field,
                                stele_script script, const stele_watch *watch, stele_error *err)
{
    const stele_field *own = &fields->items[field];
    if (!stele_page_is_searchable(own, own->letter_height)) return STELE_OK;
    stele_page page;
    stele_repertoire repertoire = {0};
    stele_stencils stencils = {0};
    stele_tracks tracks = {0};
    stele_repertoire_add(&repertoire, script);
    bool ok = stele_page_make(&page, own, own->letter_height) &&
              stele_stencils_draw(&stencils, &repertoire, STELE_RIBBON_LETTER);
    stele_status status = stele_search_go_on(ok, watch, err);
    if (!status) status = stele_tracks_find(&tracks, &page, &repertoire, watch, err);

    int count = status ? 0 : tracks.count;
    line *lines = g_new0(line, count);
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < count; i++)
        ok = read_line(&lines[i], &page, tracks.items[i], &stencils, script) && ok;
    if (!status) status = stele_search_go_on(ok, watch, err);
    for (int i = 0; !status && i < count; i++)
        if (is_best(&lines[i], lines, count))
            add_plain_letters(labels, &lines[i].laying, field, page.scale);

    for (int i = 0; i < count; i++) {
        stele_laying_release(&lines[i].laying);
        g_free(lines[i].signs);
    }
    g_free(lines);
    g_free(tracks.items);
    stele_stencils_release(&stencils);
    stele_page_release(&page);
    return status;
}
