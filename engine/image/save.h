/* Which format a result takes, and what of its photograph's records. */
#ifndef STELE_ENGINE_IMAGE_SAVE_H
#define STELE_ENGINE_IMAGE_SAVE_H

#include "engine/image/picture.h"

/* Settles *format, one of STELE_FORMAT_* or unset, and refuses if that cannot hold the picture's
 * colours. Needs only the header. */
stele_status stele_save_choose(int *format, const stele_picture *picture, stele_error *err);

/* Those of the picture's records that the format can hold, borrowed. Their `omitted` says what
 * is left out. */
stele_records stele_save_records(const stele_picture *picture, const stele_format *format);

#endif
