#include "engine/nn/curvature.h"

#include <math.h>

/* The slot of a remembered step; age 0 is the newest. */
static int slot_at(const stele_curvature *c, int age)
{
    return (c->spare - 1 - age + c->slots) % c->slots;
}

bool stele_curvature_learn(stele_curvature *c, const double dots[STELE_DOTS])
{
    int newest = c->spare;
    c->gg = dots[STELE_DOT_STEEPNESS];
    for (int k = 0; k < c->slots; k++) {
        c->sg[k] = dots[STELE_DOT_GRADIENT + 2 * k];
        c->yg[k] = dots[STELE_DOT_GRADIENT + 2 * k + 1];
        c->sy[k][newest] = dots[STELE_DOT_CHANGE + 2 * k];
        c->yy[k][newest] = c->yy[newest][k] = dots[STELE_DOT_CHANGE + 2 * k + 1];
    }
    /* Less than this would send the next step a thousand times as far. */
    if (!(c->sy[newest][newest] > 1e-3 * fabs(dots[STELE_DOT_SLOPE]))) return false;
    c->spare = (newest + 1) % c->slots;
    if (c->count < c->slots - 1) c->count++;
    return true;
}

void stele_curvature_direct(const stele_curvature *c, double length, stele_search_orders *orders)
{
    double alpha[STELE_SEARCH_SLOTS] = {0}, s_gain[STELE_SEARCH_SLOTS] = {0};
    for (int age = 0; age < c->count; age++) {
        int i = slot_at(c, age);
        double sq = c->sg[i];
        for (int newer = 0; newer < age; newer++)
            sq -= alpha[slot_at(c, newer)] * c->sy[i][slot_at(c, newer)];
        alpha[i] = sq / c->sy[i][i];
    }

    int newest = slot_at(c, 0);
    double gamma = c->sy[newest][newest] / c->yy[newest][newest];
    for (int age = c->count - 1; age >= 0; age--) {
        int i = slot_at(c, age);
        double yr = gamma * c->yg[i];
        for (int other = 0; other < c->count; other++) {
            int j = slot_at(c, other);
            yr -= gamma * alpha[j] * c->yy[i][j];
            if (other > age) yr += s_gain[j] * c->sy[j][i];
        }
        s_gain[i] = alpha[i] - yr / c->sy[i][i];
    }

    orders->gradient_gain = (float)(-length * gamma);
    for (size_t k = 0; k < STELE_SEARCH_SLOTS; k++) {
        orders->gains[2 * k] = (float)(-length * s_gain[k]);
        orders->gains[2 * k + 1] = (float)(length * gamma * alpha[k]);
    }
}
