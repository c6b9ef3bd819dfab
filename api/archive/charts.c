#include "api/archive/charts.h"

#include <math.h>

#include "api/archive/markup.h"
#include "api/archive/members.h"

enum { WIDTH = 540, HEIGHT = 280, LEFT = 68, RIGHT = 520, TOP = 12, BOTTOM = 236 };
enum { TICKS = 6, BINS = 24, MOST_DOTS = 40 };

typedef struct {
    double low, high, step; /* Of the logarithms, if it is logarithmic. */
    bool logarithmic;
} axis;

/* The least of 1, 2 or 5 times a power of ten that is at least this. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static axis axis_over(double low, double high, double least_step)
{
    if (!(high > low)) high = low + 1;
    double step = round_step(fmax((high - low) / TICKS, least_step));
    return (axis){floor(low / step) * step, ceil(high / step) * step, step, false};
}

static double place(axis along, double value, double from, double to)
{
    return from + (to - from) * (value - along.low) / (along.high - along.low);
}

static void find_range(double *low, double *high, const json_t *values)
{
    const json_t *each = NULL;
    *low = *high = NAN;
    STELE_EACH (each, values) {
        *low = fmin(*low, stele_member_number(each, ""));
        *high = fmax(*high, stele_member_number(each, ""));
    }
    if (isnan(*low)) *low = *high = 0;
}

static int count_steps(axis along)
{
    return (int)lround((along.high - along.low) / along.step);
}

/* Leaves the element open. */
static void draw_frame(GString *page, stele_chart_labels labels, axis x, axis y)
{
    stele_markup(page,
                 "<svg class=\"chart\" role=\"img\" viewBox=\"0 0 %d %d\"><title>%s</title>\n",
                 WIDTH, HEIGHT, labels.title);
    for (int tick = 0; tick <= count_steps(y); tick++) {
        double value = y.low + tick * y.step, at = place(y, value, BOTTOM, TOP);
        stele_markup(page,
                     "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                     "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                     LEFT, at, RIGHT, LEFT - 6, at + 4, y.logarithmic ? pow(10, value) : value);
    }
    for (int tick = 0; tick <= count_steps(x); tick++) {
        double value = x.low + tick * x.step;
        stele_markup(page, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g</text>\n",
                     place(x, value, LEFT, RIGHT), BOTTOM + 18, value);
    }
    stele_markup(
        page,
        "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n"
        "<text transform=\"translate(12 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>\n",
        (LEFT + RIGHT) / 2, HEIGHT - 5, labels.across, (TOP + BOTTOM) / 2, labels.down);
}

void stele_chart_curve(GString *page, stele_chart_labels labels, const json_t *values)
{
    double low = 0, high = 0;
    find_range(&low, &high, values);
    size_t count = json_array_size(values), stride = 1 + count / WIDTH;
    bool logarithmic = low > 0 && high > 100 * low;
    axis x = axis_over(0, (double)count - 1, 1);
    axis y = logarithmic ? axis_over(log10(low), log10(high), 1) : axis_over(fmin(low, 0), high, 0);
    y.logarithmic = logarithmic;
    draw_frame(page, labels, x, y);

    g_autoptr(GString) points = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        double value = stele_member_number(json_array_get(values, i), "");
        if (isnan(value) || (i % stride && i + 1 < count)) continue;
        double across = place(x, (double)i, LEFT, RIGHT);
        double down = place(y, logarithmic ? log10(value) : value, BOTTOM, TOP);
        g_string_append_printf(points, "%.1f,%.1f ", across, down);
        if (count <= MOST_DOTS)
            stele_markup(page, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\"/>", across, down);
    }
    stele_markup(page, "<polyline class=\"curve\" points=\"%s\"/></svg>\n", points->str);
}

void stele_chart_histogram(GString *page, stele_chart_labels labels, const json_t *values,
                           const json_t *cuts)
{
    double low = 0, high = 0;
    find_range(&low, &high, values);
    axis x = axis_over(low, high, 1);
    double width = round_step(fmax((x.high - x.low) / BINS, 1));
    int counts[BINS] = {0}, most = 0, bins = MIN((int)ceil((x.high - x.low) / width), BINS);
    const json_t *each = NULL;
    STELE_EACH (each, values) {
        if (!json_is_number(each)) continue;
        int *count = &counts[MIN((int)((json_number_value(each) - x.low) / width), bins - 1)];
        ++*count;
        most = MAX(most, *count);
    }
    axis y = axis_over(0, most, 1);
    draw_frame(page, labels, x, y);

    for (int bin = 0; bin < bins; bin++) {
        double left = place(x, x.low + bin * width, LEFT, RIGHT);
        double right = place(x, fmin(x.low + (bin + 1) * width, x.high), LEFT, RIGHT);
        stele_markup(page, "<path class=\"bar\" d=\"M%.1f %dV%.1fH%.1fV%dZ\"/>\n", left + 1, BOTTOM,
                     place(y, counts[bin], BOTTOM, TOP), right - 1, BOTTOM);
    }
    STELE_EACH (each, cuts) {
        double at = place(x, json_number_value(each), LEFT, RIGHT);
        if (at >= LEFT && at <= RIGHT)
            stele_markup(page, "<path class=\"cut\" d=\"M%.1f %dV%d\"/>\n", at, TOP, BOTTOM);
    }
    g_string_append(page, "</svg>\n");
}
