/* A stand-in for Hugging Face on a loopback port, which lives until the test ends. */
#ifndef STELE_TESTS_SUPPORT_MOCK_HUB_H
#define STELE_TESTS_SUPPORT_MOCK_HUB_H

#include <glib.h>
#include <stdatomic.h>

#define MOCK_COMMIT "0123456789abcdef0123456789abcdef01234567"

typedef enum {
    HUB_FAITHFUL,      /* Redirects to a file server, naming the commit, and honours Range. */
    HUB_IGNORES_RANGE, /* Always sends the whole file. */
    HUB_REFUSES_HEAD,  /* Answers only GET. */
    HUB_NAMES_NO_COMMIT,
    HUB_MOVES_MAIN,    /* After the first request, `main` is gone and only the commit serves. */
    HUB_DROPS_ONCE,    /* Breaks off the first long reply. */
    HUB_DROPS_ALWAYS,  /* Never gets past the middle of the file. */
    HUB_STALLS,        /* Falls silent at the middle of the file. */
    HUB_REPLACES_FILE, /* Names no commit, and its ETag changes. */
    HUB_SHIFTS_RANGE,  /* Sends from later than it was asked to. */
    HUB_LOOPS,         /* Redirects for ever. */
} hub_habit;

typedef struct {
    GBytes *file; /* If NULL, the hub answers `status`. */
    unsigned status;
    atomic_int requests;
    atomic_size_t bytes_sent;
} mock_repository;

typedef struct {
    mock_repository vgg19, vgg16;
    _Atomic hub_habit habit;
    /* Optional: called on the hub's thread before each request is answered. */
    void (*before_reply)(void);
} mock_hub;

/* Points HF_ENDPOINT at a new hub, which answers 404 until it is given files. */
mock_hub *mock_hub_start(void);

#endif
