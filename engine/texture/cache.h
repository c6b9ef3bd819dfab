/* Exemplars' Grams, kept from job to job: the least recently used makes way. */
#ifndef STELE_ENGINE_TEXTURE_CACHE_H
#define STELE_ENGINE_TEXTURE_CACHE_H

#include <stdint.h>

#include "engine/limits.h"
#include "engine/mesa/grams.h"

/* It holds as many as one job may have exemplars, at 1.4 MB each. All zero is empty. */
typedef struct {
    struct {
        char *key;
        uint64_t used;
        stele_grams grams;
    } entries[STELE_MOST_EXEMPLARS];
    uint64_t clock;
} stele_gram_cache;

/* NULL if absent. The matrices last until that many other keys have been used. */
const stele_grams *stele_gram_cache_find(stele_gram_cache *cache, const char *key);

/* Takes over the matrices, which then last as above. */
void stele_gram_cache_add(stele_gram_cache *cache, const char *key, stele_grams grams);

void stele_gram_cache_clear(stele_gram_cache *cache);

#endif
