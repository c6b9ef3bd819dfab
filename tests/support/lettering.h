/* Plain Latin and Greek capitals of an exactly known size, on a grainy and unevenly lit ground. */
#ifndef STELE_TESTS_SUPPORT_LETTERING_H
#define STELE_TESTS_SUPPORT_LETTERING_H

#include "engine/image/plane.h"
#include "kernels/region.h"

typedef enum { INKED, PAINTED_LIGHT, CARVED, FINISHES } letter_finish;

typedef struct {
    float height; /* Pixels. */
    int lines, letters;
    float angle; /* Radians, clockwise. */
    letter_finish finish;
    bool greek;
    int seed;
} lettering;

/* Letters at random, with a margin of one letter. The caller releases the plane. */
stele_plane lettering_draw(lettering design);

/* Lines of text in the letters ADEFHILMNORSTV, with spaces between words; any other character is
 * passed over. `lines` and `letters` only size the plane. Sets one box for each letter. */
stele_plane lettering_write(lettering design, const char *text, stele_box *boxes);

/* The mean over the alphabet, in letter heights. */
float lettering_mean_width(bool greek);

#endif
