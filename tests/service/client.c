#include "tests/service/client.h"

#include <arpa/inet.h>
#include <check.h>
#include <curl/curl.h>
#include <glib.h>
#include <string.h>

#include "tests/support/scratch.h"

struct call {
    CURLM *multi;
    CURL *curl;
    curl_mime *form;
    struct curl_slist *headers;
    GString *head, *body;
};

static int daemon_port;
static const char *client_key, *trusted;
static json_t *documents; /* Owns every reply's JSON. */

const char *client_url(void)
{
    return format("http://127.0.0.1:%d", daemon_port);
}

void client_use_port(int port)
{
    daemon_port = port;
}

void client_use_key(const char *key)
{
    client_key = key;
}

void client_use_tls(const char *certificate)
{
    trusted = certificate;
}

int connect_to_daemon(void)
{
    struct sockaddr_in address = {AF_INET, htons(daemon_port), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0);
    return fd;
}

const char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    return keep(text);
}

static size_t append(char *bytes, size_t size, size_t count, void *text)
{
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

static void add_part(curl_mime *form, const char *field)
{
    const char *value = strchr(field, '=') + 1;
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, format("%.*s", (int)(value - 1 - field), field));
    if (*value == '@')
        ck_assert_int_eq(curl_mime_filedata(part, scratch_path(value + 1)), CURLE_OK);
    else
        curl_mime_data(part, value, CURL_ZERO_TERMINATED);
}

static call *prepare(request request)
{
    CURL *curl = curl_easy_init();
    call *made = g_new(call, 1);
    *made = (call){curl_multi_init(), curl, .head = g_string_new(""), .body = g_string_new("")};
    for (const char *const *header = request.headers; header && *header; header++)
        made->headers = curl_slist_append(made->headers, *header);
    if (client_key)
        made->headers =
            curl_slist_append(made->headers, format("Authorization: Bearer %s", client_key));
    if (trusted) curl_easy_setopt(curl, CURLOPT_CAINFO, trusted);
    if (request.form) {
        made->form = curl_mime_init(curl);
        for (const char *const *field = request.form; *field; field++)
            add_part(made->form, *field);
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, made->form);
    }
    if (request.body) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body);
    if (g_str_equal(request.method, "HEAD")) curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(curl, CURLOPT_URL,
                     format("%s://127.0.0.1:%d%s", trusted ? "https" : "http",
                            request.port ? request.port : daemon_port, request.path));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, made->headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, made->head);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, made->body);
    curl_multi_add_handle(made->multi, curl);
    return made;
}

/* false once the call is over. */
static bool advance(call *call)
{
    int running = 0;
    curl_multi_poll(call->multi, NULL, 0, 10, NULL);
    curl_multi_perform(call->multi, &running);
    return running;
}

call *begin_request(request request)
{
    call *call = prepare(request);
    curl_off_t sent = 0, total = 0;
    while ((request.form || request.body) && advance(call)) {
        curl_easy_getinfo(call->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
        curl_easy_getinfo(call->curl, CURLINFO_CONTENT_LENGTH_UPLOAD_T, &total);
        if (sent > 0 && sent == total) break;
    }
    return call;
}

void await_text(call *call, const char *text)
{
    while (!strstr(call->body->str, text))
        ck_assert_msg(advance(call) || strstr(call->body->str, text), "%.500s", call->body->str);
}

void hang_up(call *call)
{
    curl_multi_remove_handle(call->multi, call->curl);
    curl_easy_cleanup(call->curl);
    curl_multi_cleanup(call->multi);
    curl_mime_free(call->form);
    curl_slist_free_all(call->headers);
    keep(g_string_free(call->head, FALSE));
    keep(g_string_free(call->body, FALSE));
    g_free(call);
}

static reply finish(call *call, bool may_fail)
{
    while (advance(call))
        continue;
    CURLcode code = curl_multi_info_read(call->multi, &(int){0})->data.result;
    ck_assert_msg(may_fail || !code, "%s", curl_easy_strerror(code));
    long status = 0;
    if (!code) curl_easy_getinfo(call->curl, CURLINFO_RESPONSE_CODE, &status);
    reply reply = {(int)status, call->head->str, call->body->str, call->body->len,
                   json_loadb(call->body->str, call->body->len, 0, NULL)};
    if (!documents) documents = json_array();
    json_array_append_new(documents, reply.json);
    hang_up(call);
    return reply;
}

reply finish_request(call *call)
{
    return finish(call, false);
}

reply try_request(request request)
{
    return finish(prepare(request), true);
}

reply send_request(request request)
{
    return finish_request(prepare(request));
}

const char *header_of(reply reply, const char *name)
{
    const char *label = format("\n%s: ", name), *found = strcasestr(reply.headers, label);
    if (!found) return "";
    found += strlen(label);
    return format("%.*s", (int)strcspn(found, "\r"), found);
}

const char *text_of(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

size_t count_of(reply reply, const char *array)
{
    ck_assert_msg(json_is_array(json_object_get(reply.json, array)), "%.500s", reply.body);
    return json_array_size(json_object_get(reply.json, array));
}

bool same_body(reply a, reply b)
{
    return a.size && a.size == b.size && memcmp(a.body, b.body, a.size) == 0;
}

void assert_problem(reply reply, int status, const char *input, const char *cause)
{
    ck_assert_msg(reply.status == status, "%d, not %d: %.500s", reply.status, status, reply.body);
    ck_assert_str_eq(header_of(reply, "Content-Type"), "application/problem+json");
    ck_assert_int_eq(json_integer_value(json_object_get(reply.json, "status")), status);
    ck_assert(*text_of(reply.json, "type") && *text_of(reply.json, "title"));
    ck_assert_str_eq(text_of(reply.json, "input"), input);
    ck_assert_msg(strstr(text_of(reply.json, "detail"), cause), "no '%s' in %s", cause, reply.body);
    ck_assert_msg(!strstr(reply.body, scratch_path("")), "a path in %s", reply.body);
}
