#include "engine/glyphs/layout.h"

#include <glib.h>
#include <math.h>

#include "engine/glyphs/anchors.h"
#include "engine/image/boxes.h"
#include "engine/quantile.h"

static const stele_letter_metrics *metrics_of(const stele_text_layout *layout, uint32_t letter)
{
    for (int i = 0; i < layout->metrics_count; i++)
        if (stele_letters_alike(layout->metrics[i].letter, letter)) return &layout->metrics[i];
    return NULL;
}

/* `values` is scratch, here and below, with room for two numbers for each letter. */
static void measure_metrics(stele_text_layout *layout, float *values)
{
    if (layout->letter_count == 0) return;
    float *line_heights = g_new0(float, layout->letter_count);
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++) {
        for (int i = 0; i < line->count; i++)
            values[i] = line->letters[i].box.height;
        line->height = stele_median(values, line->count, 1);
        for (int i = 0; i < line->count; i++)
            line_heights[line->letters + i - layout->letters] = line->height;
    }
    float *heights = values + layout->letter_count;
    for (int first = 0; first < layout->letter_count; first++) {
        uint32_t letter = layout->letters[first].letter;
        if (metrics_of(layout, letter)) continue;
        int count = 0;
        for (int i = first; i < layout->letter_count; i++) {
            if (!stele_letters_alike(layout->letters[i].letter, letter)) continue;
            values[count] = layout->letters[i].box.width / line_heights[i];
            heights[count++] = layout->letters[i].box.height / line_heights[i];
        }
        layout->metrics[layout->metrics_count++] = (stele_letter_metrics){
            letter, stele_median(values, count, 1), stele_median(heights, count, 1), {0}};
    }
    for (int i = 0; i < layout->letter_count; i++)
        values[i] = layout->letters[i].box.width / line_heights[i];
    layout->width = stele_median(values, layout->letter_count, 0);
    g_free(line_heights);
}

/* Compares each letter with its own usual box, so that a line full of tall or wide ones does not
 * seem larger than it is. */
static void measure_sizes(stele_text_layout *layout, float *values)
{
    float *widths = values + layout->letter_count;
    int count = 0;
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++)
        for (int i = 0; i < line->count; i++)
            values[count++] = line->height;
    float usual = stele_median(values, count, 1);
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++) {
        for (int i = 0; i < line->count; i++) {
            const stele_letter_metrics *metrics = metrics_of(layout, line->letters[i].letter);
            values[i] = line->letters[i].box.height / metrics->height;
            widths[i] = line->letters[i].box.width / metrics->width;
        }
        line->height = fmaxf(stele_median(values, line->count, usual), STELE_LOWEST_LETTER);
        /* Boxes are not drawn exactly enough to tell such lines apart. */
        if (fabsf(line->height / usual - 1) < 0.05F) line->height = usual;
        float stretch = stele_median(widths, line->count, line->height) / line->height;
        line->stretch = powf(stretch, line->count / (line->count + 2.0F));
    }
}

static float span_of(const stele_written_line *line)
{
    if (line->count == 0) return 0;
    return (stele_box_x(line->letters[line->count - 1].box) - stele_box_x(line->letters[0].box)) /
           line->height;
}

/* Writes the slopes from each letter to the one half a line on, and returns how many. */
static int list_slopes(float *slopes, const stele_written_line *line)
{
    int count = 0, half = (line->count + 1) / 2;
    for (int i = 0; i + half < line->count; i++) {
        stele_box from = line->letters[i].box, to = line->letters[i + half].box;
        float dx = stele_box_x(to) - stele_box_x(from);
        if (dx > line->height) slopes[count++] = (stele_box_y(to) - stele_box_y(from)) / dx;
    }
    return count;
}

/* A short line takes the slant of the others. */
static void measure_slants(stele_text_layout *layout, float *values)
{
    int count = 0;
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++)
        if (line->field == 0) count += list_slopes(values + count, line);
    float shared = stele_median(values, count, 0);
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++) {
        float usual = line->field == 0 ? shared : 0, span = span_of(line);
        float own = stele_median(values, list_slopes(values, line), usual);
        line->slope = usual + (own - usual) * span * span / (span * span + 25);
        for (int i = 0; i < line->count; i++)
            values[i] =
                stele_box_y(line->letters[i].box) - line->slope * stele_box_x(line->letters[i].box);
        line->level = stele_median(values, line->count, 0);
    }
}

static bool has_gap_after(const stele_known_letter *s, const stele_written_line *line,
                          bool between_words)
{
    return s + 1 < line->letters + line->count && s->sign && s[1].sign == s->sign + 1 &&
           !s->sign->ligatured && s->sign->word_ends == between_words;
}

/* Writes the gaps between letters that follow one another, in line heights; returns how many. */
static int list_gaps(float *gaps, const stele_written_line *line, bool between_words)
{
    int count = 0;
    for (const stele_known_letter *s = line->letters; s < line->letters + line->count; s++)
        if (has_gap_after(s, line, between_words))
            gaps[count++] = stele_box_gap(s->box, s[1].box) / line->height;
    return count;
}

static void measure_gaps(stele_text_layout *layout, float *values)
{
    float *between = values + layout->letter_count;
    int count = 0, words = 0;
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++) {
        count += list_gaps(values + count, line, false);
        words += list_gaps(between + words, line, true);
    }
    layout->gap = stele_median(values, count, 0.1F);
    float extra = fmaxf(stele_median(between, words, layout->gap) - layout->gap, 0);
    count = 0;
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++) {
        int own = list_gaps(values + count, line, false);
        float gap = stele_median(values + count, own, layout->gap);
        gap = layout->gap + (gap - layout->gap) * own / (own + 2.0F);
        for (; own > 0; own--, count++)
            values[count] = fabsf(values[count] - gap);
        line->gap = gap * line->height;
        line->word_gap = (gap + extra) * line->height;
    }
    layout->gap_spread = fmaxf(1.5F * stele_median(values, count, 0.06F), 0.06F);
}

/* A stem is given more room than its box takes, and a slanting side less. */
static void measure_bearing(stele_letter_metrics *metrics, int side,
                            const stele_text_layout *layout, float *values)
{
    int count = 0;
    for (stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++)
        for (const stele_known_letter *s = line->letters; s < line->letters + line->count; s++)
            if (has_gap_after(s, line, false) &&
                stele_letters_alike(s[!side].letter, metrics->letter))
                values[count++] = (stele_box_gap(s->box, s[1].box) - line->gap) / line->height;
    metrics->bearings[side] = stele_median(values, count, 0) * count / (count + 3);
}

stele_text_layout stele_layout_measure(const stele_glyph_task *task)
{
    stele_text_layout layout = stele_anchors_gather(task);
    layout.metrics = g_new0(stele_letter_metrics, layout.letter_count);
    float *values = g_new(float, 2 * layout.letter_count + 1);
    measure_metrics(&layout, values);
    measure_sizes(&layout, values);
    measure_slants(&layout, values);
    measure_gaps(&layout, values);
    for (int i = 0; i < 2 * layout.metrics_count; i++)
        measure_bearing(&layout.metrics[i / 2], i % 2, &layout, values);
    g_free(values);
    return layout;
}

void stele_layout_release(stele_text_layout *layout)
{
    g_free(layout->lines);
    g_free(layout->letters);
    g_free(layout->metrics);
    *layout = (stele_text_layout){0};
}

float stele_layout_width(const stele_text_layout *layout, const stele_written_line *line,
                         uint32_t letter)
{
    const stele_letter_metrics *metrics = metrics_of(layout, letter);
    float guess = stele_letters_alike(letter, 'I') ? 0.4F * layout->width : layout->width;
    return (metrics ? metrics->width : guess) * line->height * line->stretch;
}

float stele_layout_gap(const stele_text_layout *layout, const stele_written_line *line,
                       uint32_t left, uint32_t right)
{
    const stele_letter_metrics *before = metrics_of(layout, left),
                               *after = metrics_of(layout, right);
    return line->gap +
           line->height * ((before ? before->bearings[1] : 0) + (after ? after->bearings[0] : 0));
}

bool stele_line_admits(const stele_written_line *line, stele_box box)
{
    return box.height > 0.3F * line->height && box.height < 2.5F * line->height;
}

/* The nearer letters' mean distance below the straight line. Tails and tall letters stray from it,
 * so each counts as no further than `most` from `guess`. */
static float sag_at(const stele_written_line *line, float x, float guess, float most)
{
    float sum = 0, total = 0.3F;
    for (int i = 0; i < line->count; i++) {
        stele_box box = line->letters[i].box;
        float distance = (stele_box_x(box) - x) / (2 * line->height);
        float sag = stele_box_y(box) - line->level - line->slope * stele_box_x(box);
        float weight = 1 / (1 + distance * distance * distance * distance);
        sum += weight * stele_clampf(sag, guess - most, guess + most);
        total += weight;
    }
    return sum / total;
}

float stele_line_middle(const stele_written_line *line, float x)
{
    float rough = sag_at(line, x, 0, 0.4F * line->height);
    return line->level + line->slope * x + sag_at(line, x, rough, 0.08F * line->height);
}
