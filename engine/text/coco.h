/* Letter boxes in COCO's JSON, as READ exports them and as `stele align` writes them. */
#ifndef STELE_ENGINE_TEXT_COCO_H
#define STELE_ENGINE_TEXT_COCO_H

#include "engine/text/reading.h"
#include "kernels/region.h"

/* What `stele align` adds to an annotation. All zero in a box from anywhere else. */
typedef struct {
    int part;
    char line[16];
    int position;    /* Among that line's letters, from 1; 0 where the box names no letter. */
    char status[16]; /* As in the report. */
    bool supplied;   /* Set on loading: the letter goes there, but is not there to be copied. */
    /* The glyph to draw: the name of the image or exemplar that has it, or NULL, and its box in
     * that picture's pixels. */
    char *source;
    stele_box source_box;
} stele_coco_pin;

typedef struct {
    /* Folded as a reading's are, and in the script of most of the picture's letters where it looks
     * the same in both. 0 for punctuation. */
    uint32_t letter;
    stele_box box; /* In the picture's pixels, inside it, and never empty. */
    int grade;     /* BaseType: 1 for a well-preserved letter, down to 5; 0 where none is given. */
    stele_coco_pin pin;
} stele_coco_letter;

typedef struct {
    const char *name; /* Borrowed. */
    int width, height;
    stele_coco_letter *letters; /* In the file's order, which is not reading order. */
    int count;
} stele_coco_picture;

/* Fills the letters of each picture, given its name and size. A picture that the file does not
 * describe gets none; a file that describes none of them is an error. Always release each. */
stele_status stele_coco_load(stele_coco_picture *pictures, int count, const stele_file *file,
                             const char *input, stele_error *err);

/* Accepts all zero, and leaves it without letters. */
void stele_coco_release(stele_coco_picture *picture);

/* Writes one picture's letters. A failure leaves no file. */
stele_status stele_coco_save(const stele_coco_picture *picture, const char *path, stele_error *err);

/* Sets a pin's part, line and position, from indices into the reading's lines and signs. */
void stele_coco_name_sign(stele_coco_pin *pin, const stele_reading *reading, int line, int sign);

/* pictures are the image and then the exemplars. Fails if a glyph is pinned to none of them. */
stele_status stele_coco_check_sources(const stele_coco_picture *pictures, int count,
                                      stele_error *err);

/* Which of the reading's signs each box pins, or -1 where it names none. If one names a sign that
 * is now another letter, its line has changed since they were written, and none of that line's
 * pins. */
void stele_coco_find_signs(int *signs, const stele_coco_picture *picture,
                           const stele_reading *reading);

#endif
