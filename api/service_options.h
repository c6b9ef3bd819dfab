/* What a request asks of the service rather than of the engine. */
#ifndef STELE_API_SERVICE_OPTIONS_H
#define STELE_API_SERVICE_OPTIONS_H

#include <stdint.h>

#include "api/values.h"

enum { STELE_LONGEST_FILE_NAME = 255 }; /* Characters. */

/* What a request's body is for. */
typedef enum { STELE_FOR_JOB, STELE_FOR_UPLOAD, STELE_FOR_COLLECTION } stele_purpose;

/* All zero where nothing was asked. */
typedef struct {
    int priority;
    int64_t deadline; /* Microseconds since 1970. */
    char collection[STELE_NAME_SIZE];
    char webhook[2048];
    char name[4 * STELE_LONGEST_FILE_NAME + 1]; /* Of the upload or the collection being made. */
} stele_service_options;

typedef struct {
    const char *name;
    stele_purpose purpose;
    stele_status (*set)(stele_service_options *, const char *text, stele_error *);
} stele_service_option;

/* Ends with a row whose name is NULL. */
extern const stele_service_option stele_service_option_table[];

/* NULL for an unknown name. */
const stele_service_option *stele_service_option_find(stele_purpose purpose, const char *name);

#endif
