/* Restoration: pictures in, a picture and its findings out. */
#ifndef STELE_ENGINE_RESTORE_H
#define STELE_ENGINE_RESTORE_H

#include "engine/kinds.h"

stele_runner stele_restore;

/* Goes as far as placing the reading's letters; its result is their boxes, as COCO. The request
 * needs a transcription, and its mask.path may be NULL. The engine is not used. */
stele_runner stele_align;

/* Its result is a proposed mask, as PNG. The engine is not used. */
stele_runner stele_detect;

/* Scores the image as it is. It needs a reference, its text or a mask, and writes no file: its
 * result is the findings' metrics. */
stele_runner stele_evaluate;

#endif
