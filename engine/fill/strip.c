/* One blank strip, tiled over the damage. */
#include "engine/fill/quilt.h"

#include "engine/image/boxes.h"

/* Just enough to hide the joins. */
static const float feather = 0.125F;

/* The largest rectangle of clear cells. Each row is the base of a histogram of the clear cells that
 * stand on it; the stack holds the columns where the bars still open began. */
static stele_box largest_strip(const stele_plane *clear)
{
    int *bars = g_new0(int, clear->width + 1);
    stele_box *open = g_new(stele_box, clear->width + 1), best = {0};
    for (int y = 0; y < clear->height; y++)
        for (int x = 0, count = 0; x <= clear->width; x++) {
            bars[x] = x < clear->width && stele_plane_row(clear, y)[x] > 0 ? bars[x] + 1 : 0;
            int left = x;
            while (count && open[count - 1].height >= bars[x]) {
                stele_box closed = open[--count];
                left = closed.x;
                closed.width = x - left;
                if (stele_box_area(closed) > stele_box_area(best)) best = closed;
            }
            open[count++] = (stele_box){left, y + 1 - bars[x], 0, bars[x]};
        }
    g_free(open);
    g_free(bars);
    return best;
}

void stele_quilt_of_strip(stele_quilt *out, const stele_blank *target, const stele_blank *source)
{
    stele_box strip = largest_strip(&source->clear), tile = strip;
    *out = (stele_quilt){strip.width, strip.height, feather,
                         g_array_new(FALSE, FALSE, sizeof(stele_patch))};
    int across = strip.width - (int)(feather * (float)strip.width);
    int down = strip.height - (int)(feather * (float)strip.height);
    for (tile.y = 0; tile.y < target->damage.height; tile.y += down)
        for (tile.x = 0; tile.x < target->damage.width; tile.x += across) {
            stele_patch patch = {strip.x, strip.y, tile.x, tile.y};
            if (stele_plane_mean_in(&target->damage, tile) > 0)
                g_array_append_val(out->patches, patch);
        }
}
