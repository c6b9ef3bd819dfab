/* Where a run of signs stood, between the letters that survive on either side. */
#ifndef STELE_ENGINE_GLYPHS_SPACING_H
#define STELE_ENGINE_GLYPHS_SPACING_H

enum { STELE_MOST_STEPS = 161 };

/* What this hand would leave between two boxes. Lengths are in the field's pixels. */
typedef struct {
    float usual, spread;
    float least; /* Usual, where the hand is at its tightest. */
    bool open;   /* Any wider is as good: there is nothing on one side to keep close to. */
} stele_gap;

typedef struct {
    int sign;
    stele_gap before;
    float width;
    float x;   /* Its middle. */
    float sag; /* How far below the line its traces put it. */
    /* For each number of steps that it might move, from the leftmost: */
    float costs[STELE_MOST_STEPS], sags[STELE_MOST_STEPS];
} stele_slot;

typedef struct {
    stele_slot *slots;
    int count;
    stele_gap after;
    float left, right; /* The neighbours' near edges; a gap that is open has only a limit there. */
    float step;
    int reach; /* The most steps that a slot may move each way. */
} stele_span;

/* Whether the slots fit between the ends, as narrow and as close as this hand ever writes. */
bool stele_spacing_has_room(const stele_span *span);

/* Spaces them equally between two neighbours, or at the usual gaps from one, and sets the reach.
 * Letters give a little in width to the room, as they do for whoever writes them. */
void stele_spacing_spread(stele_span *span);

/* Moves them to where their own costs and those of their gaps are least together. */
void stele_spacing_settle(stele_span *span);

#endif
