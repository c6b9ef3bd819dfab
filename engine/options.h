/* A restoration's options, each declared once: fields, JSON members and flags all land here. */
#ifndef STELE_ENGINE_OPTIONS_H
#define STELE_ENGINE_OPTIONS_H

#include "engine/error.h"

typedef struct {
    int placeholder;
} stele_options;

void stele_options_init(stele_options *options);

/* `name` is spelt with underscores. An unknown one is an error that suggests the nearest. */
stele_status stele_options_set(stele_options *options, const char *name, const char *text,
                               stele_error *err);

#endif
