#include "engine/glyphs/layout.h"

#include <glib.h>
#include <math.h>

#include "engine/align/rows.h"
#include "engine/image/boxes.h"
#include "engine/quantile.h"

/* No letter could be made out in anything lower. */
enum { LEAST_HEIGHT = 6 };

bool stele_box_is_letter_shaped(stele_box box)
{
    return box.height >= LEAST_HEIGHT && box.width > 0 && box.width <= 5 * box.height;
}

/* A search finds a bare stem in any upright stroke, unless the letters beside it hold it. */
static bool is_loose_stem(const stele_glyph_task *task, int sign)
{
    const stele_sign *signs = task->reading->signs;
    if (!stele_letters_alike(signs[sign].letter, 'I')) return false;
    for (int i = stele_max(sign - 1, 0); i < stele_min(sign + 2, task->reading->sign_count); i++)
        if (signs[i].kind == STELE_SIGN_LETTER && !signs[i].lost &&
            task->alignment->places[i].sight == STELE_SIGHT_NONE)
            return true;
    return false;
}

bool stele_sign_is_anchor(const stele_glyph_task *task, int sign)
{
    const stele_place *place = &task->alignment->places[sign];
    if (task->reading->signs[sign].kind != STELE_SIGN_LETTER ||
        !stele_box_is_letter_shaped(place->box))
        return false;
    /* One that is bracketed, indistinct or much damaged is better placed with the hand's own
     * glyphs. */
    return place->sight == STELE_SIGHT_PINNED ||
           (place->sight == STELE_SIGHT_SEEN && !task->reading->signs[sign].lost &&
            place->quality >= 0.25F && !is_loose_stem(task, sign) &&
            stele_plane_mean_in(&task->fields->items[0].damage, place->box) < 0.5F);
}

static bool is_above(stele_box box, stele_box other)
{
    float height = stele_max(box.height, other.height);
    return fabsf(stele_box_x(box) - stele_box_x(other)) < 4 * height &&
           stele_box_y(other) - stele_box_y(box) > 0.2F * height && box.y < other.y &&
           other.y + other.height - box.y - box.height > 0.25F * height;
}

/* An edition often prints a letter that was added above the line as if it stood in it. */
static int drop_additions(stele_specimen *specimens, int count)
{
    int kept = stele_min(count, 1);
    for (int i = 1; i < count; i++) {
        bool last = i == count - 1;
        if (last || !is_above(specimens[i].box, specimens[kept - 1].box) ||
            !is_above(specimens[i].box, specimens[i + 1].box))
            specimens[kept++] = specimens[i];
    }
    return kept;
}

static void collect_lines(stele_layout *layout, const stele_glyph_task *task)
{
    for (int l = 0; l < task->reading->line_count; l++) {
        const stele_reading_line *line = &task->reading->lines[l];
        stele_course *course = &layout->courses[layout->course_count++];
        stele_specimen *specimens = layout->specimens + layout->specimen_count;
        course->specimens = specimens;
        if (task->alignment->fits[l] != STELE_FIT_GOOD) continue;
        for (int i = line->first; i < line->first + line->count; i++) {
            const stele_sign *sign = &task->reading->signs[i];
            const stele_place *place = &task->alignment->places[i];
            if (sign->off_line || !stele_sign_is_anchor(task, i)) continue;
            specimens[course->count++] = (stele_specimen){
                sign->letter, sign, place->box, place->quality, place->sight == STELE_SIGHT_PINNED,
                false};
        }
        course->count = drop_additions(specimens, course->count);
        layout->specimen_count += course->count;
    }
}

/* The labels that no sign of the reading has taken. */
static void collect_rows(stele_layout *layout, const stele_glyph_task *task)
{
    stele_label *spare = g_new(stele_label, task->labels->count);
    stele_labels rest = {spare, 0};
    for (int i = 0; i < task->labels->count; i++) {
        const stele_label *label = &task->labels->items[i];
        bool taken = false;
        for (int s = 0; label->field == 0 && !taken && s < task->reading->sign_count; s++)
            taken = stele_box_equal(task->alignment->places[s].box, label->box);
        if (!taken && label->letter && stele_box_is_letter_shaped(label->box))
            spare[rest.count++] = *label;
    }
    for (int field = 0; field < task->fields->count; field++) {
        stele_rows rows = stele_rows_gather(&rest, field);
        for (const stele_row *row = rows.items; row < rows.items + rows.count; row++) {
            layout->courses[layout->course_count++] =
                (stele_course){.field = field,
                               .specimens = layout->specimens + layout->specimen_count,
                               .count = row->count};
            for (const stele_label *l = row->labels; l < row->labels + row->count; l++)
                layout->specimens[layout->specimen_count++] =
                    (stele_specimen){l->letter, NULL, l->box, l->quality, !l->spotted, l->spotted};
        }
        stele_rows_release(&rows);
    }
    g_free(spare);
}

static const stele_norm *find_norm(const stele_layout *layout, uint32_t letter)
{
    for (int i = 0; i < layout->norm_count; i++)
        if (stele_letters_alike(layout->norms[i].letter, letter)) return &layout->norms[i];
    return NULL;
}

/* `values` is scratch, here and below, with room for two numbers for each specimen. */
static void measure_norms(stele_layout *layout, float *values)
{
    if (layout->specimen_count == 0) return;
    float *line_heights = g_new0(float, layout->specimen_count);
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++) {
        for (int i = 0; i < c->count; i++)
            values[i] = c->specimens[i].box.height;
        c->height = stele_median(values, c->count, 1);
        for (int i = 0; i < c->count; i++)
            line_heights[c->specimens + i - layout->specimens] = c->height;
    }
    float *heights = values + layout->specimen_count;
    for (int first = 0; first < layout->specimen_count; first++) {
        uint32_t letter = layout->specimens[first].letter;
        if (find_norm(layout, letter)) continue;
        int count = 0;
        for (int i = first; i < layout->specimen_count; i++) {
            if (!stele_letters_alike(layout->specimens[i].letter, letter)) continue;
            values[count] = layout->specimens[i].box.width / line_heights[i];
            heights[count++] = layout->specimens[i].box.height / line_heights[i];
        }
        layout->norms[layout->norm_count++] = (stele_norm){
            letter, stele_median(values, count, 1), stele_median(heights, count, 1), {0}};
    }
    for (int i = 0; i < layout->specimen_count; i++)
        values[i] = layout->specimens[i].box.width / line_heights[i];
    layout->width = stele_median(values, layout->specimen_count, 0);
    g_free(line_heights);
}

/* Compares each letter with its own norm, so that a line full of tall or wide ones does not seem
 * larger than it is. */
static void measure_sizes(stele_layout *layout, float *values)
{
    float *widths = values + layout->specimen_count;
    int count = 0;
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++)
        for (int i = 0; i < c->count; i++)
            values[count++] = c->height;
    float usual = stele_median(values, count, 1);
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++) {
        for (int i = 0; i < c->count; i++) {
            const stele_norm *norm = find_norm(layout, c->specimens[i].letter);
            values[i] = c->specimens[i].box.height / norm->height;
            widths[i] = c->specimens[i].box.width / norm->width;
        }
        c->height = fmaxf(stele_median(values, c->count, usual), LEAST_HEIGHT);
        /* Boxes are not drawn exactly enough to tell such lines apart. */
        if (fabsf(c->height / usual - 1) < 0.05F) c->height = usual;
        float stretch = stele_median(widths, c->count, c->height) / c->height;
        c->stretch = powf(stretch, c->count / (c->count + 2.0F));
    }
}

static float span_of(const stele_course *c)
{
    if (c->count == 0) return 0;
    return (stele_box_x(c->specimens[c->count - 1].box) - stele_box_x(c->specimens[0].box)) /
           c->height;
}

/* Writes the slopes from each letter to the one half a line on, and returns how many. */
static int list_slopes(float *slopes, const stele_course *c)
{
    int count = 0, half = (c->count + 1) / 2;
    for (int i = 0; i + half < c->count; i++) {
        stele_box from = c->specimens[i].box, to = c->specimens[i + half].box;
        float dx = stele_box_x(to) - stele_box_x(from);
        if (dx > c->height) slopes[count++] = (stele_box_y(to) - stele_box_y(from)) / dx;
    }
    return count;
}

/* A short line takes the slant of the others. */
static void measure_slants(stele_layout *layout, float *values)
{
    int count = 0;
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++)
        if (c->field == 0) count += list_slopes(values + count, c);
    float shared = stele_median(values, count, 0);
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++) {
        float usual = c->field == 0 ? shared : 0, span = span_of(c);
        float own = stele_median(values, list_slopes(values, c), usual);
        c->slope = usual + (own - usual) * span * span / (span * span + 25);
        for (int i = 0; i < c->count; i++)
            values[i] =
                stele_box_y(c->specimens[i].box) - c->slope * stele_box_x(c->specimens[i].box);
        c->level = stele_median(values, c->count, 0);
    }
}

static bool has_gap_after(const stele_specimen *s, const stele_course *c, bool between_words)
{
    return s + 1 < c->specimens + c->count && s->sign && s[1].sign == s->sign + 1 &&
           !s->sign->ligatured && s->sign->word_ends == between_words;
}

/* Writes the gaps between letters that follow one another, in line heights; returns how many. */
static int list_gaps(float *gaps, const stele_course *c, bool between_words)
{
    int count = 0;
    for (const stele_specimen *s = c->specimens; s < c->specimens + c->count; s++)
        if (has_gap_after(s, c, between_words))
            gaps[count++] = stele_box_gap(s->box, s[1].box) / c->height;
    return count;
}

static void measure_gaps(stele_layout *layout, float *values)
{
    float *between = values + layout->specimen_count;
    int count = 0, words = 0;
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++) {
        count += list_gaps(values + count, c, false);
        words += list_gaps(between + words, c, true);
    }
    layout->gap = stele_median(values, count, 0.1F);
    float extra = fmaxf(stele_median(between, words, layout->gap) - layout->gap, 0);
    count = 0;
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++) {
        int own = list_gaps(values + count, c, false);
        float gap = stele_median(values + count, own, layout->gap);
        gap = layout->gap + (gap - layout->gap) * own / (own + 2.0F);
        for (; own > 0; own--, count++)
            values[count] = fabsf(values[count] - gap);
        c->gap = gap * c->height;
        c->word_gap = (gap + extra) * c->height;
    }
    layout->gap_spread = fmaxf(1.5F * stele_median(values, count, 0.06F), 0.06F);
}

/* A stem is given more room than its box takes, and a slanting side less. */
static void measure_bearing(stele_norm *norm, int side, const stele_layout *layout, float *values)
{
    int count = 0;
    for (stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++)
        for (const stele_specimen *s = c->specimens; s < c->specimens + c->count; s++)
            if (has_gap_after(s, c, false) && stele_letters_alike(s[!side].letter, norm->letter))
                values[count++] = (stele_box_gap(s->box, s[1].box) - c->gap) / c->height;
    norm->bearings[side] = stele_median(values, count, 0) * count / (count + 3);
}

stele_layout stele_layout_measure(const stele_glyph_task *task)
{
    int most = task->reading->sign_count + task->labels->count;
    stele_layout layout = {
        .courses = g_new0(stele_course, task->reading->line_count + task->labels->count),
        .specimens = g_new0(stele_specimen, most),
        .norms = g_new0(stele_norm, most)};
    collect_lines(&layout, task);
    collect_rows(&layout, task);
    float *values = g_new(float, 2 * layout.specimen_count + 1);
    measure_norms(&layout, values);
    measure_sizes(&layout, values);
    measure_slants(&layout, values);
    measure_gaps(&layout, values);
    for (int i = 0; i < 2 * layout.norm_count; i++)
        measure_bearing(&layout.norms[i / 2], i % 2, &layout, values);
    g_free(values);
    return layout;
}

void stele_layout_release(stele_layout *layout)
{
    g_free(layout->courses);
    g_free(layout->specimens);
    g_free(layout->norms);
    *layout = (stele_layout){0};
}

float stele_layout_width(const stele_layout *layout, const stele_course *course, uint32_t letter)
{
    const stele_norm *norm = find_norm(layout, letter);
    float guess = stele_letters_alike(letter, 'I') ? 0.4F * layout->width : layout->width;
    return (norm ? norm->width : guess) * course->height * course->stretch;
}

float stele_layout_gap(const stele_layout *layout, const stele_course *course, uint32_t left,
                       uint32_t right)
{
    const stele_norm *before = find_norm(layout, left), *after = find_norm(layout, right);
    return course->gap +
           course->height * ((before ? before->bearings[1] : 0) + (after ? after->bearings[0] : 0));
}

bool stele_course_admits(const stele_course *course, stele_box box)
{
    return box.height > 0.3F * course->height && box.height < 2.5F * course->height;
}

/* The nearer letters' mean distance below the straight line. Tails and tall letters stray from it,
 * so each counts as no further than `most` from `guess`. */
static float sag_at(const stele_course *course, float x, float guess, float most)
{
    float sum = 0, total = 0.3F;
    for (int i = 0; i < course->count; i++) {
        stele_box box = course->specimens[i].box;
        float distance = (stele_box_x(box) - x) / (2 * course->height);
        float sag = stele_box_y(box) - course->level - course->slope * stele_box_x(box);
        float weight = 1 / (1 + distance * distance * distance * distance);
        sum += weight * fminf(fmaxf(sag, guess - most), guess + most);
        total += weight;
    }
    return sum / total;
}

float stele_course_middle(const stele_course *course, float x)
{
    float rough = sag_at(course, x, 0, 0.4F * course->height);
    return course->level + course->slope * x + sag_at(course, x, rough, 0.08F * course->height);
}
