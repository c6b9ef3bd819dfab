/* Exemplars' surveys, fields and Grams, kept from job to job under the file's hash, so that a known
 * exemplar is not even decoded again. */
#ifndef STELE_ENGINE_EXEMPLARS_H
#define STELE_ENGINE_EXEMPLARS_H

#include <glib.h>

#include "engine/mesa/grams.h"
#include "engine/object/field.h"

/* All zero is empty. Past 256 MiB, the least recently used makes way. */
typedef struct {
    GQueue entries;
    size_t bytes;
} stele_exemplar_cache;

/* These accept a NULL cache, and copy: the caller always releases *out. A key must name all that
 * its value depends on. */
bool stele_exemplar_cache_find_survey(stele_survey *out, stele_exemplar_cache *cache,
                                      const char *key);
void stele_exemplar_cache_add_survey(stele_exemplar_cache *cache, const char *key,
                                     const stele_survey *survey);
bool stele_exemplar_cache_find_field(stele_field *out, stele_exemplar_cache *cache,
                                     const char *key);
void stele_exemplar_cache_add_field(stele_exemplar_cache *cache, const char *key,
                                    const stele_field *field);
bool stele_exemplar_cache_find_grams(stele_grams *out, stele_exemplar_cache *cache,
                                     const char *key);
void stele_exemplar_cache_add_grams(stele_exemplar_cache *cache, const char *key,
                                    const stele_grams *grams);

void stele_exemplar_cache_clear(stele_exemplar_cache *cache);

#endif
