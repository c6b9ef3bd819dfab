/* Which format a result takes, and what of its photograph's records. */
#ifndef STELE_ENGINE_VIEWS_EXPORT_H
#define STELE_ENGINE_VIEWS_EXPORT_H

#include "engine/picture/picture.h"

/* Settles *format, a choice of that option or unset, and refuses if that cannot hold the picture's
 * colours. Needs only the header. */
stele_status stele_export_choose_format(int *format, const stele_picture *picture,
                                        stele_error *err);

/* Those of the picture's records that the format can hold, borrowed. Their `omitted` says what
 * is left out. */
stele_records stele_export_records(const stele_picture *picture, const stele_format *format);

#endif
