/* A restoration's options, each declared once: fields, JSON members and flags all land here. */
#ifndef STELE_ENGINE_OPTIONS_H
#define STELE_ENGINE_OPTIONS_H

#include <stddef.h>

#include "engine/error.h"
#include "engine/spelling.h"
#include "engine/vgg/vgg.h"

enum {
    STELE_UNSET = -1,              /* A number or a choice that the job works out for itself. */
    STELE_OPTION_TEXT_SIZE = 4096, /* Holds any option's value, with its terminator. */
};

/* Each follows the order of its option's `choices`. */
enum { STELE_DAMAGE_AUTO, STELE_DAMAGE_LOST, STELE_DAMAGE_WORN };
enum { STELE_MASK_FROM_DETECTOR, STELE_MASK_FROM_READING };
enum { STELE_SURFACE_AUTO, STELE_SURFACE_STRIP, STELE_SURFACE_DEEPFILL };
enum { STELE_GLYPHS_BEST, STELE_GLYPHS_RANDOM };
enum { STELE_ERASURES_KEEP, STELE_ERASURES_RESTORE };
enum { STELE_WEIGHTS_LETTERS, STELE_WEIGHTS_EQUAL, STELE_WEIGHTS_GIVEN };
enum { STELE_RULE_MIN, STELE_RULE_MEAN };
enum { STELE_INIT_IMAGE, STELE_INIT_NOISE };
enum { STELE_BACKBONE_VGG19, STELE_BACKBONE_VGG16 };
enum { STELE_DEVICE_AUTO, STELE_DEVICE_CPU, STELE_DEVICE_CUDA };
enum { STELE_PRECISION_AUTO, STELE_PRECISION_FP32 };
enum { STELE_FORMAT_PNG, STELE_FORMAT_TIFF }; /* The rest are only in formats/formats.c. */

typedef struct {
    int rule;
    double given[STELE_TAPS];
} stele_weights_option;

/* Holds no pointer, so it may be copied. Absent text is empty. */
typedef struct {
    int method; /* A row of stele_method_table. */
    int damage, mask_from, surface, glyphs, erasures, text_part;
    char lines[STELE_OPTION_TEXT_SIZE];
    int iterations;
    double tolerance, max_seconds;
    stele_weights_option layer_weights;
    int exemplar_rule, init, backbone, device, precision;
    char model[STELE_OPTION_TEXT_SIZE];
    int network_width, network_depth;
    double letter_height;
    char language[STELE_OPTION_TEXT_SIZE];
    int dilate, seed, format;
    bool strict;
    char identifier[STELE_OPTION_TEXT_SIZE], citation[STELE_OPTION_TEXT_SIZE];
    char rights[STELE_OPTION_TEXT_SIZE], note[STELE_OPTION_TEXT_SIZE];
} stele_options;

typedef enum {
    STELE_OPTION_CHOICE,  /* int */
    STELE_OPTION_INTEGER, /* int */
    STELE_OPTION_NUMBER,  /* double */
    STELE_OPTION_SWITCH,  /* bool: "true" or "false". A bare flag means "true". */
    STELE_OPTION_WEIGHTS, /* A choice, or five numbers with commas between, in brackets or not. */
    STELE_OPTION_NAME,    /* Text that can never be a path. */
    STELE_OPTION_TEXT,
} stele_option_kind;

typedef struct {
    const char *name;
    stele_option_kind kind;
    size_t offset;
    const char *const *choices;          /* Ends with NULL. */
    const char *(*choice_at)(int index); /* In their place, where another table names them. */
    double min, max;
    const char *initial; /* NULL where the option starts unset. */
    const char *help;
} stele_option;

/* Ends with a row whose name is NULL. */
extern const stele_option stele_option_table[];

/* NULL for an unknown name. */
const stele_option *stele_option_find(const char *name);

/* NULL just past the last. */
const char *stele_option_choice(const stele_option *option, int index);

void stele_options_init(stele_options *options);

/* `name` is spelt with underscores. An unknown one is an error that suggests the nearest option
 * or input. A failure leaves the options as they were. */
stele_status stele_options_set(stele_options *options, const char *name, const char *text,
                               stele_error *err);

/* That error by itself, for a caller with names of its own, which it has put to `others`. */
stele_status stele_options_refuse(const stele_spelling *others, stele_error *err);

/* Writes text that stele_options_set turns into the same value. false where it is unset. */
bool stele_options_get(const stele_options *options, const stele_option *option,
                       char text[STELE_OPTION_TEXT_SIZE]);

/* options->backbone as stele_backbone_choose takes it: NULL where it is unset. */
const char *stele_options_backbone(const stele_options *options);

/* What the option accepts, such as "min or mean", for help and for errors. For g_free(). */
char *stele_option_describe(const stele_option *option);

#endif
