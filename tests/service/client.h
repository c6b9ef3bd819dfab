/* HTTP requests to the test's own daemon. Replies are valid until the test ends. */
#ifndef STELE_TESTS_SERVICE_CLIENT_H
#define STELE_TESTS_SERVICE_CLIENT_H

#include <jansson.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *method, *path;
    const char *const *headers; /* "Name: value". */
    const char *const *form;    /* As curl's -F takes them, with files in the scratch folder. */
    const char *body;
    int port; /* 0 for the one that the client uses. */
} request;

typedef struct {
    int status;
    const char *headers, *body;
    size_t size;
    json_t *json; /* NULL unless the body is JSON. */
} reply;

void client_use_port(int port);
const char *client_url(void);
void client_use_key(const char *key);         /* NULL for none. */
void client_use_tls(const char *certificate); /* The path of the one to trust. */

/* A plain connection, which the caller closes. */
int connect_to_daemon(void);

reply send_request(request request);

/* The same, but gives the status 0 where no whole answer came. */
reply try_request(request request);

#define GET(...) send_request((request){"GET", .path = __VA_ARGS__})
#define POST(...) send_request((request){"POST", .path = __VA_ARGS__})
#define POST_JSON(where, text)                                                                     \
    POST(where, .headers = LIST("Content-Type: application/json"), .body = (text))
#define PUT(...) send_request((request){"PUT", .path = __VA_ARGS__})
#define DELETE(...) send_request((request){"DELETE", .path = __VA_ARGS__})

/* Sends any body whole, but reads no reply. Pass the result to one of the two below. */
typedef struct call call;
call *begin_request(request request);
reply finish_request(call *call);
void hang_up(call *call);

/* Reads on until the body so far holds `text`. */
void await_text(call *call, const char *text);

/* "" where there is none. */
const char *header_of(reply reply, const char *name);
const char *text_of(const json_t *object, const char *name);

size_t count_of(reply reply, const char *array);

[[gnu::format(printf, 1, 2)]]
const char *format(const char *pattern, ...);

bool same_body(reply a, reply b);

/* An RFC 9457 problem with this status, whose detail holds `cause`. input may be "". */
void assert_problem(reply reply, int status, const char *input, const char *cause);

#endif
