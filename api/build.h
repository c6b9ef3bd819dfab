/* Building JSON. Every builder gives NULL when memory ran out, and json_pack passes a NULL member's
 * failure up. */
#ifndef STELE_API_BUILD_H
#define STELE_API_BUILD_H

#include <jansson.h>
#include <math.h>

/* Takes over both, and gives the array back. */
static inline json_t *append(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0) return array;
    json_decref(array);
    return NULL;
}

static inline json_t *put(json_t *object, const char *name, json_t *member)
{
    if (json_object_set_new(object, name, member) == 0) return object;
    json_decref(object);
    return NULL;
}

/* Whole numbers are written as such, and what JSON cannot hold as null. */
static inline json_t *number(double value)
{
    if (!isfinite(value)) return json_null();
    bool whole = value == floor(value) && fabs(value) < 1e15;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

static inline json_t *numbers(const double *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = append(array, number(values[i]));
    return array;
}

#endif
