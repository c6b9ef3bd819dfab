#include "engine/exemplars.h"

enum { MOST_BYTES = 256 << 20 };

/* It holds one of the three. */
typedef struct {
    char *key;
    stele_survey survey;
    stele_field field;
    stele_grams grams;
    size_t bytes;
} entry;

/* Gives each of the planes values of its own, and adds their size to *bytes. false when memory ran
 * out. */
static bool copy_values(stele_plane *const *planes, size_t *bytes)
{
    bool whole = true;
    for (; *planes; planes++) {
        **planes = stele_plane_copy(*planes);
        whole = whole && (*planes)->values;
        *bytes += stele_plane_area(*planes) * sizeof(float);
    }
    return whole;
}

static bool copy_survey(stele_survey *out, const stele_survey *survey, size_t *bytes)
{
    *out = *survey;
    out->face = stele_region_copy(survey->face);
    stele_plane *colour = out->lighting.colour;
    stele_plane *planes[] = {colour, colour + 1, colour + 2, &out->grey, &out->missing, NULL};
    if (copy_values(planes, bytes) && out->face) return true;
    stele_survey_release(out);
    return false;
}

/* An exemplar has no damage, and planes of zeros take no memory until they are written. */
static bool copy_field(stele_field *out, const stele_field *field, size_t *bytes)
{
    *out = *field;
    out->tone = stele_plane_new(field->grey.width, field->grey.height);
    out->damage = stele_plane_new(field->grey.width, field->grey.height);
    stele_plane *detail = out->detail;
    stele_plane *planes[] = {detail, detail + 1, detail + 2, &out->grey, &out->intact, NULL};
    if (copy_values(planes, bytes) && out->tone.values && out->damage.values) return true;
    stele_field_release(out);
    return false;
}

static void copy_grams(stele_grams *out, const stele_grams *grams, size_t *bytes)
{
    *out = *grams;
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        size_t side = (size_t)grams->channels[tap], size = side * side * sizeof(float);
        out->matrix[tap] = g_memdup2(grams->matrix[tap], size); /* GLib's memory is malloc's. */
        *bytes += size;
    }
}

static void drop_oldest(stele_exemplar_cache *cache)
{
    entry *oldest = g_queue_pop_tail(&cache->entries);
    cache->bytes -= oldest->bytes;
    stele_survey_release(&oldest->survey);
    stele_field_release(&oldest->field);
    stele_grams_release(&oldest->grams);
    g_free(oldest->key);
    g_free(oldest);
}

static void add(stele_exemplar_cache *cache, const char *key, entry *fresh)
{
    fresh->key = g_strdup(key);
    g_queue_push_head(&cache->entries, g_memdup2(fresh, sizeof *fresh));
    cache->bytes += fresh->bytes;
    while (cache->bytes > MOST_BYTES)
        drop_oldest(cache);
}

static const entry *find(stele_exemplar_cache *cache, const char *key)
{
    for (GList *link = cache ? cache->entries.head : NULL; link; link = link->next) {
        if (!g_str_equal(((const entry *)link->data)->key, key)) continue;
        g_queue_unlink(&cache->entries, link);
        g_queue_push_head_link(&cache->entries, link);
        return link->data;
    }
    return NULL;
}

bool stele_exemplar_cache_find_survey(stele_survey *out, stele_exemplar_cache *cache,
                                      const char *key)
{
    const entry *found = find(cache, key);
    return found && copy_survey(out, &found->survey, &(size_t){0});
}

void stele_exemplar_cache_add_survey(stele_exemplar_cache *cache, const char *key,
                                     const stele_survey *survey)
{
    entry fresh = {0};
    if (cache && copy_survey(&fresh.survey, survey, &fresh.bytes)) add(cache, key, &fresh);
}

bool stele_exemplar_cache_find_field(stele_field *out, stele_exemplar_cache *cache, const char *key)
{
    const entry *found = find(cache, key);
    return found && copy_field(out, &found->field, &(size_t){0});
}

void stele_exemplar_cache_add_field(stele_exemplar_cache *cache, const char *key,
                                    const stele_field *field)
{
    entry fresh = {0};
    if (cache && copy_field(&fresh.field, field, &fresh.bytes)) add(cache, key, &fresh);
}

bool stele_exemplar_cache_find_grams(stele_grams *out, stele_exemplar_cache *cache, const char *key)
{
    const entry *found = find(cache, key);
    if (found) copy_grams(out, &found->grams, &(size_t){0});
    return found;
}

void stele_exemplar_cache_add_grams(stele_exemplar_cache *cache, const char *key,
                                    const stele_grams *grams)
{
    if (!cache) return;
    entry fresh = {0};
    copy_grams(&fresh.grams, grams, &fresh.bytes);
    add(cache, key, &fresh);
}

void stele_exemplar_cache_clear(stele_exemplar_cache *cache)
{
    while (cache->entries.length)
        drop_oldest(cache);
}
