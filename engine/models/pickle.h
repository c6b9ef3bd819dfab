/* Finds the tensors that a pickle of PyTorch's describes. Nothing is imported, called or built: a
 * pickle's names are only compared with the few that mean a tensor. */
#ifndef STELE_ENGINE_MODELS_PICKLE_H
#define STELE_ENGINE_MODELS_PICKLE_H

#include "engine/models/safetensors.h"

enum { STELE_STORAGE_KEY_SIZE = 32 };

typedef struct {
    char key[STELE_STORAGE_KEY_SIZE];
    int type; /* A stele_stored_type, or -1 for 64-bit values, which are only passed over. */
} stele_storage;

typedef struct {
    stele_stored_tensor tensor; /* Its offset is in values, from the start of its storage. */
    stele_storage storage;
    bool usable; /* It holds floats, with no gaps and in the usual order. */
} stele_pickled;

/* Start it with three empty arrays. */
typedef struct {
    GArray *tensors;   /* Of stele_pickled: those that stand under a name. */
    GArray *storages;  /* Of stele_storage: every one that is referred to. */
    GPtrArray *listed; /* The strings of the pickle's result, where that is a list. Owned. */
} stele_pickle;

/* Reads the pickle at *offset, adds what it finds, and moves *offset past it. Time and memory are
 * bounded, whatever the bytes. */
stele_status stele_pickle_read(stele_pickle *found, GBytes *file, size_t *offset, stele_error *err);

#endif
