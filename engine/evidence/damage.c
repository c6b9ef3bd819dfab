#include "engine/evidence/evidence.h"
#include "engine/image/boxes.h"
#include "engine/image/patches.h"

/* Even a faint stroke is declared. */
static const float LEAST_DRAWN = 0.3F;

/* Lists the patches of `region`, which are all `like` that, in up to `most` boxes. */
static bool list_regions(stele_findings *findings, const stele_region *region, int most,
                         stele_treated like)
{
    stele_box boxes[STELE_MOST_REGIONS];
    int count = region ? stele_patches_find(boxes, most, region) : -1;
    for (int i = 0; i < count; i++) {
        like.box = boxes[i];
        findings->regions[findings->region_count++] = like;
    }
    return count >= 0;
}

stele_status stele_evidence_of_whole(stele_work *work, stele_error *err)
{
    bool learned = stele_work_method(work)->recipe;
    stele_mark mark = learned ? STELE_MARK_LEARNED : STELE_MARK_TEXTURE;
    stele_region *all = work->marks.of[mark] = stele_region_copy(work->damage);
    work->marks.letter_height = work->survey.letter_height;
    work->findings->marked_pixels[mark] = work->damage->area;
    stele_treated like = {.treatment = learned ? STELE_TREATMENT_LEARNED : STELE_TREATMENT_TEXTURE};
    if (learned)
        stele_findings_warn(work->findings, STELE_WARN_MAY_INVENT,
                            "this method can invent strokes and whole letters, and nothing checks "
                            "them; compare the result with the photograph");
    return list_regions(work->findings, all, STELE_MOST_REGIONS, like) ? STELE_OK
                                                                       : stele_fail_memory(err);
}

static bool is_supplied(const stele_outcome *outcome)
{
    return outcome->status == STELE_LETTER_SUPPLIED;
}

static bool is_missing(const stele_outcome *outcome)
{
    return outcome->status == STELE_LETTER_MISSING && outcome->reason != STELE_REASON_OUTSIDE_MASK;
}

/* The damage in the boxes of the chosen letters, and a little way round them. */
static stele_region *under_letters(const stele_work *work, bool (*chosen)(const stele_outcome *))
{
    const stele_findings *findings = work->findings;
    stele_region *all = stele_region_new();
    for (int i = 0; findings->outcomes && i < findings->reading.sign_count; i++) {
        stele_box box = findings->outcomes[i].box;
        if (stele_box_area(box) == 0 || !chosen(&findings->outcomes[i])) continue;
        stele_region *one = stele_region_clip(work->damage, stele_box_grow(box, box.height / 6));
        stele_region_replace(&all, stele_region_union(all, one));
        stele_region_free(one);
    }
    return all;
}

static stele_region *where(const stele_work *work, const stele_plane *plane, float least)
{
    return stele_frame_select(&work->fields.items[0].frame, plane, work->damage, least);
}

/* Moves what it can of `wanted`, which it frees, out of *rest. */
static stele_region *take(stele_region **rest, stele_region *wanted)
{
    stele_region_replace(&wanted, stele_region_intersect(wanted, *rest));
    stele_region_replace(rest, stele_region_subtract(*rest, wanted));
    return wanted;
}

static bool share_out(stele_work *work, const stele_region *glyphs)
{
    stele_region **marks = work->marks.of, *rest = stele_region_copy(work->damage);
    marks[STELE_MARK_DOUBTFUL] = take(&rest, under_letters(work, stele_outcome_is_doubtful));
    marks[STELE_MARK_SUPPLIED] = take(&rest, under_letters(work, is_supplied));
    stele_region *strokes = where(work, &work->fill.strokes, LEAST_DRAWN);
    marks[STELE_MARK_MENDED] = take(&rest, stele_region_union(strokes, glyphs));
    stele_region_free(strokes);
    if (!rest) return false;

    stele_region *lost = stele_evidence_lost_writing(work->findings, rest);
    stele_region *undrawn = under_letters(work, is_missing);
    marks[STELE_MARK_LOST] = take(&rest, stele_region_union(lost, undrawn));
    marks[STELE_MARK_SURFACE] = rest;
    stele_region_free(undrawn);
    stele_region_free(lost);
    return rest;
}

/* One crack may run into a chip, so a region ends where its treatment or its traces do. */
static bool list_treatments(stele_work *work, const stele_region *glyphs)
{
    stele_region *const *marks = work->marks.of, *rest = stele_region_copy(work->damage);
    stele_region *worn = where(work, &work->fill.worn, 0.5F);
    const struct {
        const stele_region *region;
        stele_treated like;
    } kinds[] = {
        {glyphs, {.treatment = STELE_TREATMENT_LETTERS}},
        {marks[STELE_MARK_LOST], {.treatment = STELE_TREATMENT_SURFACE, .writing_lost = true}},
        {marks[STELE_MARK_SURFACE], {.treatment = STELE_TREATMENT_SURFACE}},
        {work->damage, {.treatment = STELE_TREATMENT_STROKES}},
    };
    int most = STELE_MOST_REGIONS / (2 * G_N_ELEMENTS(kinds));
    bool ok = true;
    for (size_t i = 0; ok && i < G_N_ELEMENTS(kinds); i++) {
        stele_region *bare = take(&rest, stele_region_copy(kinds[i].region));
        stele_region *traced = take(&bare, stele_region_copy(worn));
        stele_treated with_traces = kinds[i].like;
        with_traces.traces = true;
        ok = list_regions(work->findings, traced, most, with_traces) &&
             list_regions(work->findings, bare, most, kinds[i].like);
        stele_region_free(traced);
        stele_region_free(bare);
    }
    stele_region_free(worn);
    stele_region_free(rest);
    return ok;
}

/* Faint traces can be read as the wrong letter, and only a reading would show it. */
static bool warn_of_unread_traces(stele_work *work, const stele_region *glyphs)
{
    stele_region *unread = where(work, &work->fill.worn, 0.5F);
    stele_region_replace(&unread,
                         stele_region_intersect(unread, work->marks.of[STELE_MARK_MENDED]));
    stele_region_replace(&unread, stele_region_subtract(unread, glyphs));
    int reach = (int)(work->findings->letter_height / 4);
    stele_region_replace(
        &unread, stele_patches_core(unread, reach, work->picture->width, work->picture->height));
    if (!unread) return false;
    if (unread->area)
        stele_findings_warn(
            work->findings, STELE_WARN_TRACES_UNREAD,
            "letters were drawn out of faint traces that no reading confirms, as at "
            "x %d, y %d; compare them with the photograph",
            unread->runs[0].x0, unread->runs[0].y);
    stele_region_free(unread);
    return true;
}

stele_status stele_evidence_of_damage(stele_work *work, stele_error *err)
{
    work->marks.letter_height = work->survey.letter_height;
    stele_region *glyphs = under_letters(work, stele_outcome_has_glyph);
    bool ok = share_out(work, glyphs) && list_treatments(work, glyphs) &&
              warn_of_unread_traces(work, glyphs);
    stele_region_free(glyphs);
    if (!ok) return stele_fail_memory(err);

    for (int kind = 0; kind < STELE_MARK_KINDS; kind++)
        if (work->marks.of[kind]) work->findings->marked_pixels[kind] = work->marks.of[kind]->area;
    const stele_region *lost = work->marks.of[STELE_MARK_LOST];
    if (lost->area)
        stele_findings_warn(work->findings, STELE_WARN_WRITING_LOST,
                            "writing may be lost where the result shows blank surface, as at x %d, "
                            "y %d; that is no vacat",
                            lost->runs[0].x0, lost->runs[0].y);
    return STELE_OK;
}
