/* A zip file that is made as it is read, so that neither memory nor a disk has to hold it. Members
 * are stored as they are, since pictures are compressed already; those past 4 GiB use Zip64. */
#ifndef STELE_API_ARCHIVE_ZIP_H
#define STELE_API_ARCHIVE_ZIP_H

#include <stddef.h>
#include <stdint.h>

typedef struct stele_zip stele_zip;

/* Every member is dated `time`, in seconds since 1970. The caller owns the result. */
stele_zip *stele_zip_new(int64_t time);

/* Accepts NULL. */
void stele_zip_free(stele_zip *zip);

/* Each of these is false if it failed. A member's path is UTF-8, and its bytes follow it. */
bool stele_zip_begin(stele_zip *zip, const char *path, int64_t size);
bool stele_zip_write(stele_zip *zip, const void *bytes, size_t size);
bool stele_zip_finish(stele_zip *zip);

/* Takes up to `size` of the bytes made so far, and returns how many. */
size_t stele_zip_take(stele_zip *zip, void *buffer, size_t size);

#endif
