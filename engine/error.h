/* Failures as values: described once, where they happen, and passed up. */
#ifndef STELE_ENGINE_ERROR_H
#define STELE_ENGINE_ERROR_H

typedef enum {
    STELE_OK,
    STELE_ERR_OPTION,      /* An unknown name, or a value out of range. */
    STELE_ERR_INPUT,       /* An input is missing, broken, or does not fit the others. */
    STELE_ERR_UNSUPPORTED, /* A sound input that Stele could not keep whole. */
    STELE_ERR_LIMIT,       /* An input is past a stated limit. */
    STELE_ERR_MODEL,       /* Weights or OCR data are absent or broken. */
    STELE_ERR_MEMORY,
    STELE_ERR_DEVICE,
    STELE_ERR_IO,
    STELE_ERR_CANCELLED,
    STELE_ERR_SYNTAX,      /* A request that cannot be parsed. */
    STELE_ERR_CRASH,       /* The process doing the work died. */
    STELE_ERR_ABSENT,      /* No such job. */
    STELE_ERR_STATE,       /* A job is not in the state that the request needs. */
    STELE_ERR_BUSY,        /* Too much work is waiting. */
    STELE_ERR_FULL,        /* The disk is. */
    STELE_ERR_UNAVAILABLE, /* For now: the database or the store is away, or the daemon stops. */
    STELE_ERR_DEADLINE,
} stele_status;

typedef struct {
    stele_status status;
    char input[64];   /* The part or option at fault, or empty. */
    char detail[384]; /* Clients read this: no paths, whole UTF-8 characters. */
} stele_error;

/* Fills err and returns status. input may be NULL. */
[[gnu::format(printf, 4, 5)]]
stele_status stele_fail(stele_error *err, stele_status status, const char *input,
                        const char *format, ...);

static inline stele_status stele_fail_memory(stele_error *err)
{
    stele_fail(err, STELE_ERR_MEMORY, 0, "out of memory");
    return STELE_ERR_MEMORY;
}

#endif
