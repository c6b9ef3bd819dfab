/* The XMP by which a picture says that it is no plain photograph. */
#ifndef STELE_ENGINE_FORMATS_XMP_H
#define STELE_ENGINE_FORMATS_XMP_H

#include <glib.h>

/* Each text is UTF-8, and is left out where it is empty. */
typedef struct {
    bool composite;
    const char *method, *identifier, *citation, *rights, *note;
} stele_declaration;

/* The photograph's own packet, which may be NULL, with the declaration in place of whatever it
 * said of the same things. The caller owns the result. *lost is set if the packet was broken, or
 * went on elsewhere. */
GBytes *stele_xmp_declare(GBytes *original, const stele_declaration *declaration, bool *lost);

#endif
