#include "engine/align/rows.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "engine/image/boxes.h"
#include "engine/quantile.h"

/* A row that is being followed from left to right. */
typedef struct {
    float level, height; /* Of its last few letters, with the slant taken out. */
    float levels;        /* The sum over all its letters. */
    int count, number;
} open_row;

static int by_x(const void *a, const void *b)
{
    const stele_label *p = a, *q = b;
    float order = stele_box_x(p->box) - stele_box_x(q->box);
    if (order == 0) order = stele_box_y(p->box) - stele_box_y(q->box);
    if (order == 0) return (p->letter > q->letter) - (p->letter < q->letter);
    return order > 0 ? 1 : -1;
}

static int by_level(const void *a, const void *b)
{
    const open_row *p = a, *q = b;
    float order = p->levels / p->count - q->levels / q->count;
    return order == 0 ? p->number - q->number : order > 0 ? 1 : -1;
}

/* The median slope from each box to the first that stands beside it. */
static float slant_of(const stele_label *labels, int count)
{
    if (count < 2) return 0;
    float *slopes = g_new(float, count);
    int found = 0;
    for (int i = 0; i < count; i++) {
        stele_box from = labels[i].box;
        for (int j = i + 1; j < count; j++) {
            float dx = stele_box_x(labels[j].box) - stele_box_x(from);
            float dy = stele_box_y(labels[j].box) - stele_box_y(from);
            if (dx > 3 * from.height) break;
            if (dx < 0.7F * from.height || fabsf(dy) > 0.5F * from.height) continue;
            slopes[found++] = dy / dx;
            break;
        }
    }
    float slant = stele_median(slopes, found, 0);
    g_free(slopes);
    return slant;
}

/* Puts a box on the nearest row, or on a new one, and returns its number. */
static int follow(open_row *open, int *count, stele_box box, float slant)
{
    float level = stele_box_y(box) - slant * stele_box_x(box), least = 0.55F;
    open_row *nearest = NULL;
    for (open_row *t = open; t < open + *count; t++) {
        /* A stray box must not lead a line's later letters away from it. */
        float distance = fabsf(level - t->level) / t->height + 0.2F / t->count;
        if (distance < least) least = distance, nearest = t;
    }
    if (!nearest) {
        nearest = &open[*count];
        *nearest = (open_row){.number = (*count)++};
    }
    float share = 1.0F / stele_min(++nearest->count, 4);
    nearest->level += share * (level - nearest->level);
    nearest->height += share * (box.height - nearest->height);
    nearest->levels += level;
    return nearest->number;
}

stele_rows stele_rows_gather(const stele_labels *labels, int field)
{
    stele_label *sorted = g_new(stele_label, labels->count);
    int count = 0;
    for (int i = 0; i < labels->count; i++)
        if (labels->items[i].field == field && stele_box_area(labels->items[i].box) > 0)
            sorted[count++] = labels->items[i];
    if (count > 0) qsort(sorted, count, sizeof *sorted, by_x);

    stele_rows rows = {.labels = g_new(stele_label, count)};
    open_row *open = g_new0(open_row, count);
    int *row_of = g_new(int, count);
    float slant = slant_of(sorted, count);
    for (int i = 0; i < count; i++)
        row_of[i] = follow(open, &rows.count, sorted[i].box, slant);
    if (count > 0) qsort(open, rows.count, sizeof *open, by_level);

    rows.items = g_new(stele_row, rows.count);
    int *next = g_new0(int, rows.count);
    for (int r = 0, first = 0; r < rows.count; first += open[r++].count) {
        rows.items[r] = (stele_row){rows.labels + first, open[r].count};
        next[open[r].number] = first;
    }
    for (int i = 0; i < count; i++)
        rows.labels[next[row_of[i]]++] = sorted[i];
    g_free(next);
    g_free(row_of);
    g_free(open);
    g_free(sorted);
    return rows;
}

void stele_rows_release(stele_rows *rows)
{
    g_free(rows->items);
    g_free(rows->labels);
    *rows = (stele_rows){0};
}
