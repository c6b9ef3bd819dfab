#include "engine/texture/cache.h"

#include <glib.h>

const stele_grams *stele_gram_cache_find(stele_gram_cache *cache, const char *key)
{
    for (int i = 0; i < STELE_MOST_EXEMPLARS; i++)
        if (g_strcmp0(cache->entries[i].key, key) == 0) {
            cache->entries[i].used = ++cache->clock;
            return &cache->entries[i].grams;
        }
    return NULL;
}

static void evict(stele_gram_cache *cache, int i)
{
    g_free(g_steal_pointer(&cache->entries[i].key));
    stele_grams_release(&cache->entries[i].grams);
    cache->entries[i].used = 0;
}

void stele_gram_cache_add(stele_gram_cache *cache, const char *key, stele_grams grams)
{
    int oldest = 0, capacity = stele_limit_get(STELE_LIMIT_EXEMPLARS);
    for (int i = 1; i < capacity; i++)
        if (cache->entries[i].used < cache->entries[oldest].used) oldest = i;
    evict(cache, oldest);
    cache->entries[oldest].key = g_strdup(key);
    cache->entries[oldest].used = ++cache->clock;
    cache->entries[oldest].grams = grams;
}

void stele_gram_cache_clear(stele_gram_cache *cache)
{
    for (int i = 0; i < STELE_MOST_EXEMPLARS; i++)
        evict(cache, i);
}
