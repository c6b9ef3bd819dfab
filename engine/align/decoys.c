#include "engine/align/decoys.h"

#include <math.h>
#include <stdlib.h>

#include "engine/random.h"

stele_chance stele_decoys_score(const stele_ribbon *ribbon, stele_verse verse, stele_verse text,
                                int count)
{
    stele_sign *signs = malloc((verse.count + 1) * sizeof *signs);
    if (!signs) return (stele_chance){NAN, NAN};
    stele_random random = {verse.count};
    float sum = 0, squares = 0;
    for (int n = 0; n < count; n++) {
        for (int i = 0; i < verse.count; i++) {
            const stele_sign *other = &text.signs[stele_random_below(&random, text.count)];
            signs[i] = verse.signs[i];
            if (other->kind == STELE_SIGN_LETTER) signs[i].letter = other->letter;
        }
        float score = stele_path_find(NULL, ribbon, (stele_verse){signs, NULL, verse.count});
        sum += score;
        squares += score * score;
    }
    free(signs);
    return (stele_chance){sum / count, (squares - sum * sum / count) / (count - 1)};
}
