#include "tests/support/tablet.h"

#include <check.h>

#include "engine/image/boxes.h"
#include "engine/image/mean.h"
#include "tests/support/scratch.h"

static stele_plane kept(stele_plane plane)
{
    ck_assert_ptr_nonnull(keep(plane.values));
    return plane;
}

static stele_plane blank_like(const stele_plane *plane)
{
    return kept(stele_plane_new(plane->width, plane->height));
}

tablet *tablet_write(lettering design, const char *text)
{
    tablet *t = keep(g_new0(tablet, 1));
    t->random.state = (uint64_t)design.seed;
    t->truth = kept(lettering_write(design, text, t->boxes));
    stele_plane light = kept(stele_plane_blur(&t->truth, design.height));
    stele_field *field = &t->fields[t->field_count++];
    *field = (stele_field){.letter_height = design.height,
                           .grey = blank_like(&light),
                           .tone = blank_like(&light),
                           .damage = blank_like(&light),
                           .intact = blank_like(&light)};
    for (size_t i = 0; i < stele_plane_area(&light); i++) {
        field->grey.values[i] = t->truth.values[i] -= light.values[i];
        field->intact.values[i] = 1;
    }
    for (int c = 0; c < 3; c++)
        field->detail[c] = field->grey;
    return t;
}

void tablet_mask(tablet *t, stele_box box)
{
    stele_plane_set_in(&t->fields[0].damage, box, 1);
    stele_plane_set_in(&t->fields[0].intact, box, 0);
}

/* With a variance of about 1. */
static stele_plane noise(tablet *t, stele_box box, float sigma)
{
    stele_plane white = kept(stele_plane_new(box.width, box.height));
    for (size_t i = 0; i < stele_plane_area(&white); i++)
        white.values[i] = 2 * sqrtf((float)M_PI) * sigma * stele_random_normal(&t->random);
    return kept(stele_plane_blur(&white, sigma));
}

void tablet_harm(tablet *t, stele_box box, harm how)
{
    stele_field *field = &t->fields[0];
    stele_plane grain = noise(t, box, 0.7F), blots = noise(t, box, field->letter_height / 10);
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            stele_plane_row(&field->grey, box.y + y)[box.x + x] =
                how.kept * stele_plane_row(&t->truth, box.y + y)[box.x + x] +
                how.grain * stele_plane_row(&grain, y)[x] +
                how.blots * stele_plane_row(&blots, y)[x] + how.tone;
    tablet_mask(t, box);
}

void tablet_scratch(tablet *t, float x, float y, float angle, float width)
{
    for (int row = 0; row < t->truth.height; row++)
        for (int column = 0; column < t->truth.width; column++) {
            float across = (row - y) * cosf(angle) - (column - x) * sinf(angle);
            if (fabsf(across) > width / 2) continue;
            stele_plane_row(&t->fields[0].grey, row)[column] = 0.4F * across / width;
            tablet_mask(t, (stele_box){column, row, 1, 1});
        }
}

/* Takes the damage's own tone from it, as reading a field does. */
static void level(stele_field *field)
{
    stele_plane tone =
        kept(stele_mean_nearby(&field->grey, &field->damage, field->letter_height / 2, 1e-6F));
    for (size_t i = 0; i < stele_plane_area(&tone); i++) {
        field->tone.values[i] += field->damage.values[i] * tone.values[i];
        field->grey.values[i] -= field->damage.values[i] * tone.values[i];
    }
}

stele_status tablet_mend(tablet *t, stele_traces traces, const stele_watch *watch)
{
    stele_error err = {0};
    level(&t->fields[0]);
    ck_assert_int_eq(stele_fill_start(&t->fill, t->fields, &err), STELE_OK);
    stele_status status = stele_strokes_mend(&t->fill, &(stele_fields){t->fields, t->field_count},
                                             traces, watch, &err);
    for (int c = 0; c < 3; c++) {
        kept(t->fill.surface[c]);
        kept(t->fill.detail[c]);
    }
    kept(t->fill.worn);
    kept(t->fill.strokes);
    kept(t->fill.letters);
    return status;
}

float tablet_share(const tablet *t, const stele_plane *plane, stele_box box)
{
    const stele_plane *damage = &t->fields[0].damage;
    stele_plane masked = kept(stele_plane_product(plane, damage));
    return stele_plane_mean_in(&masked, box) / stele_plane_mean_in(damage, box);
}

static float covariance(const tablet *t, const stele_plane *a, const stele_plane *b, stele_box box)
{
    float sigma = t->fields[0].letter_height / 40;
    stele_plane one = kept(stele_plane_blur(a, sigma)), other = kept(stele_plane_blur(b, sigma));
    stele_plane product = kept(stele_plane_product(&one, &other));
    return tablet_share(t, &product, box) -
           tablet_share(t, &one, box) * tablet_share(t, &other, box);
}

float tablet_marks(const tablet *t, stele_box box)
{
    const stele_plane *result = &t->fill.detail[1];
    return sqrtf(covariance(t, result, result, box) / covariance(t, &t->truth, &t->truth, box));
}

float tablet_likeness(const tablet *t, stele_box box)
{
    return covariance(t, &t->fill.detail[1], &t->truth, box) /
           (covariance(t, &t->truth, &t->truth, box) * tablet_marks(t, box));
}
