/* Reading a report. A path is members' names with slashes between; "" is the node itself. What is
 * absent, as in an older release's report, reads as NULL, "" or NaN. */
#ifndef STELE_API_ARCHIVE_MEMBERS_H
#define STELE_API_ARCHIVE_MEMBERS_H

#include <jansson.h>

#include "kernels/region.h"

/* All borrowed. JSON's null gives NULL too. */
json_t *stele_member(const json_t *node, const char *path);
const char *stele_member_text(const json_t *node, const char *path);
double stele_member_number(const json_t *node, const char *path);
bool stele_member_is(const json_t *node, const char *path, const char *text);

/* All zero where there is none. */
stele_box stele_member_box(const json_t *node, const char *path);

#define STELE_EACH(item, array)                                                                    \
    for (size_t item##_at = 0; ((item) = json_array_get(array, item##_at)); item##_at++)

/* What the documents call the object: its identifier, else its photograph's name. */
const char *stele_report_title(const json_t *report);

/* The caller's own words, by option. Ends with a row whose path is NULL. */
typedef struct {
    const char *path, *label;
} stele_caption;
extern const stele_caption stele_captions[];

#endif
