/* The ways to restore, each declared once. The option's choices, the report's statement and the
 * pipeline's turns all follow from a method's row. */
#ifndef STELE_ENGINE_METHODS_H
#define STELE_ENGINE_METHODS_H

#include "engine/learned/recipe.h"
#include "engine/options.h"

/* One that is neither `structured` nor learned is MESA alone. */
typedef struct {
    const char *name;
    const char *statement; /* What the report says of the pixels under the mask. */
    bool structured;       /* It lays blank surface first, and gives that texture afterwards. */
    bool writes;           /* It mends strokes on that surface, and draws a reading's letters. */
    bool as_published;     /* It corrects no lighting, no exemplar's scale and no hue. */

    int iterations; /* These two are the defaults of their options. */
    stele_weights_option layer_weights;

    const stele_recipe *recipe; /* NULL unless it is learned. */
} stele_method;

/* In the order of the option's choices. Ends with a row whose name is NULL. */
extern const stele_method stele_method_table[];

/* NULL for an unknown name. */
const stele_method *stele_method_find(const char *name);

static inline const stele_method *stele_method_of(const stele_options *options)
{
    return &stele_method_table[options->method];
}

/* The learned method that a job runs, as its method or for its surface; NULL for none. */
const stele_method *stele_learned_in(const stele_options *options);

/* Whether `stele train` can make a model for it. Accepts NULL. */
bool stele_method_has_model(const stele_method *method);

#endif
