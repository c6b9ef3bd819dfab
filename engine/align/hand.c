#include "engine/align/hand.h"

#include <math.h>

enum { MOST_EXAMPLES = 8 };
static const float LEAST_MATCH = 0.35F;
static const float MOST_HIDDEN = 0.15F;
static const float PLAIN_WEIGHT = 1.5F; /* In examples. */

typedef struct {
    const stele_plane *grooves;
    const stele_spot *spot;
    int rung;
} example;

/* The best first. */
typedef struct {
    example items[MOST_EXAMPLES + 1];
    int count;
} examples;

static void offer(examples *kept, example candidate)
{
    int at = kept->count;
    for (; at > 0 && kept->items[at - 1].spot->match < candidate.spot->match; at--)
        kept->items[at] = kept->items[at - 1];
    kept->items[at] = candidate;
    if (kept->count < MOST_EXAMPLES) kept->count++;
}

static void gather(examples found[STELE_SKELETONS], const stele_laying *laying)
{
    for (int i = 0; i < laying->passage.count; i++) {
        const stele_step *step = &laying->steps[i];
        const stele_spot *spot = &laying->spots[i];
        if (step->advance > 0 && spot->match >= LEAST_MATCH && spot->hidden <= MOST_HIDDEN)
            offer(&found[step->skeleton], (example){&laying->ribbon.grooves, spot, step->rung});
    }
}

static void add_evenly(stele_plane *sum, const stele_plane *term, float weight)
{
    float squares = 1e-6F;
    for (size_t i = 0; i < stele_plane_area(term); i++)
        squares += term->values[i] * term->values[i];
    weight /= sqrtf(squares);
    for (size_t i = 0; i < stele_plane_area(term); i++)
        sum->values[i] += weight * term->values[i];
}

static stele_plane mix(const stele_plane plain[STELE_RUNGS], int rung, const examples *found)
{
    stele_plane patch = stele_plane_new(plain[rung].width, plain[rung].height);
    stele_plane sum = stele_plane_copy(&patch);
    if (sum.values) {
        add_evenly(&sum, &plain[rung], PLAIN_WEIGHT);
        for (const example *e = found->items; e < found->items + found->count; e++) {
            stele_pose pose = e->spot->pose;
            pose.step_x *= (float)plain[e->rung].width / plain[rung].width;
            stele_grooves_sample(&patch, e->grooves, pose);
            add_evenly(&sum, &patch, 1);
        }
        stele_stencil_trim(&sum);
    }
    stele_plane_release(&patch);
    return sum;
}

bool stele_hand_learn(stele_stencils *out, const stele_stencils *plain, const stele_ribbon *ribbon,
                      const stele_layings *layings, int except)
{
    *out = (stele_stencils){.height = plain->height};
    examples found[STELE_SKELETONS] = {0};
    for (int i = 0; i < layings->count; i++)
        if (i != except) gather(found, &layings->items[i]);
    for (int i = 0; i < STELE_SKELETONS; i++)
        for (int own = 0; plain->drawings[i][0].values && own < STELE_RIBBON_RUNGS; own++) {
            int rung = stele_ribbon_rung(ribbon, own);
            out->drawings[i][rung] = mix(plain->drawings[i], rung, &found[i]);
            if (!out->drawings[i][rung].values) return false;
        }
    return true;
}
