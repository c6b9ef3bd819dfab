/* The account of a fill: what was made up, where, and from what. */
#ifndef STELE_ENGINE_EVIDENCE_EVIDENCE_H
#define STELE_ENGINE_EVIDENCE_EVIDENCE_H

#include "engine/work.h"

/* Moves the outcomes into their pictures' pixels, and warns of the lines and letters at which a
 * person should look. */
void stele_evidence_of_letters(stele_findings *findings, const stele_fields *fields);

/* Where writing may have stood in `blank`, going by the lines that were seen and by a reading whose
 * letters have been accounted for. As for any region, the caller owns it. */
stele_region *stele_evidence_lost_writing(const stele_findings *findings,
                                          const stele_region *blank);

/* Shares the damage out among the marks, and lists it as regions. The letters come first. */
stele_status stele_evidence_of_damage(stele_work *work, stele_error *err);

/* For the methods that treat all the damage alike: by texture alone, or by a network. */
stele_status stele_evidence_of_whole(stele_work *work, stele_error *err);

#endif
