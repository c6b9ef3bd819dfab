/* What an owner keeps besides jobs: uploads, and collections of exemplars. Any thread may call.
 * What another owner has gives STELE_ERR_ABSENT, just as what nobody has. On success the caller
 * owns any JSON, which is rows by column name. */
#ifndef STELE_SERVER_JOBS_HOLDINGS_H
#define STELE_SERVER_JOBS_HOLDINGS_H

#include "server/jobs/queue.h"

/* A file in any of the owner's uploads, collections or jobs: its hash, size and any name. */
stele_status stele_owned_file_find(stele_stored_file *file, stele_queue *queue, const char *owner,
                                   const char *hash, stele_error *err);

/* An upload is {id, name, size, created}. One that is sent again keeps its time, and its name
 * unless it is given another. */
stele_status stele_upload_add(stele_queue *queue, const char *owner, const stele_job_file *file,
                              stele_error *err);
stele_status stele_upload_find(json_t **upload, stele_queue *queue, const char *owner,
                               const char *hash, stele_error *err);
stele_status stele_uploads_list(json_t **uploads, stele_queue *queue, const char *owner,
                                stele_list_page page, stele_error *err);

/* Jobs and collections that use the file keep it. */
stele_status stele_upload_delete(stele_queue *queue, const char *owner, const char *hash,
                                 stele_error *err);

typedef struct {
    const char *owner, *name;
    const stele_job_file *files;
    size_t file_count;
    bool may_replace; /* Else a name that is taken gives STELE_ERR_STATE. */
    bool replaced;    /* Set by stele_collection_put. */
} stele_collection;

/* As JSON it is {id, created, files: [{role, name, hash, size}]}, whose id is its name. */
stele_status stele_collection_put(stele_queue *queue, stele_collection *collection,
                                  stele_error *err);
stele_status stele_collection_find(json_t **collection, stele_queue *queue, const char *owner,
                                   const char *name, stele_error *err);
stele_status stele_collections_list(json_t **collections, stele_queue *queue, const char *owner,
                                    stele_list_page page, stele_error *err);
stele_status stele_collection_delete(stele_queue *queue, const char *owner, const char *name,
                                     stele_error *err);

#endif
