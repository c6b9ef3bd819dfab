/* What a request asks of the service rather than of the engine. */
#ifndef STELE_API_TICKET_H
#define STELE_API_TICKET_H

#include <stdint.h>

#include "engine/error.h"

enum {
    STELE_NAME_SIZE = 65,
    STELE_LONGEST_FILE_NAME = 255 /* Characters. */,
    STELE_MAX_PRIORITY = 100
};

/* What a request's body is for. */
typedef enum { STELE_FOR_JOB, STELE_FOR_UPLOAD, STELE_FOR_COLLECTION } stele_purpose;

/* All zero where nothing was asked. */
typedef struct {
    int priority;
    int64_t deadline; /* Microseconds since 1970. */
    char collection[STELE_NAME_SIZE];
    char webhook[2048];
    char name[4 * STELE_LONGEST_FILE_NAME + 1]; /* Of the upload or the collection being made. */
} stele_ticket;

typedef struct {
    const char *name;
    stele_purpose purpose;
    stele_status (*set)(stele_ticket *, const char *text, stele_error *);
} stele_ticket_field;

/* Ends with a row whose name is NULL. */
extern const stele_ticket_field stele_ticket_fields[];

/* NULL for an unknown name. */
const stele_ticket_field *stele_ticket_field_find(stele_purpose purpose, const char *name);

/* For names of collections and keys, which stand in URLs as they are. */
stele_status stele_name_check(const char *input, const char *text, stele_error *err);

#endif
