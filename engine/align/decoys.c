#include "engine/align/decoys.h"

#include <glib.h>

#include "engine/random.h"

stele_chance stele_decoys_score(const stele_ribbon *ribbon, stele_passage passage,
                                stele_passage text, int count)
{
    stele_sign *signs = g_new(stele_sign, passage.count);
    stele_random random = {passage.count};
    float sum = 0, squares = 0;
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < passage.count; i++) {
            const stele_sign *other = &text.signs[stele_random_below(&random, text.count)];
            signs[i] = passage.signs[i];
            if (other->kind == STELE_SIGN_LETTER) signs[i].letter = other->letter;
        }
        float score = stele_path_find(NULL, ribbon, (stele_passage){signs, NULL, passage.count});
        sum += score;
        squares += score * score;
    }
    g_free(signs);
    return (stele_chance){sum / count, (squares - sum * sum / count) / (count - 1)};
}
