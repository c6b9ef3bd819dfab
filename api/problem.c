#include "api/problem.h"

#include <glib.h>
#include <string.h>

#include "api/values.h"

typedef struct {
    int http;
    const char *code, *title;
} problem;

static problem problem_for(stele_status status)
{
    switch (status) { /* No default: -Wswitch reports omissions. */
    case STELE_ERR_SYNTAX: return (problem){400, "syntax", "Malformed request"};
    case STELE_ERR_OPTION: return (problem){422, "option", "Invalid option"};
    case STELE_ERR_INPUT: return (problem){422, "input", "Invalid input"};
    case STELE_ERR_UNSUPPORTED: return (problem){422, "unsupported", "Unsupported input"};
    case STELE_ERR_LIMIT: return (problem){413, "limit", "Past a limit"};
    case STELE_ERR_ABSENT: return (problem){404, "absent", "Not found"};
    case STELE_ERR_STATE: return (problem){409, "state", "Conflict"};
    case STELE_ERR_CANCELLED: return (problem){409, "cancelled", "Cancelled"};
    case STELE_ERR_MODEL: return (problem){503, "model", "Model unavailable"};
    case STELE_ERR_MEMORY: return (problem){503, "memory", "Out of memory"};
    case STELE_ERR_DEVICE: return (problem){500, "device", "Device failure"};
    case STELE_ERR_IO: return (problem){500, "storage", "Storage failure"};
    case STELE_ERR_CRASH: return (problem){500, "crash", "Worker crashed"};
    case STELE_ERR_BUSY: return (problem){429, "busy", "Too busy"};
    case STELE_ERR_FULL: return (problem){507, "full", "Disk full"};
    case STELE_ERR_UNAVAILABLE: return (problem){503, "unavailable", "Service unavailable"};
    case STELE_ERR_DEADLINE: return (problem){504, "deadline", "Deadline passed"};
    case STELE_OK: break;
    }
    return (problem){0};
}

json_t *stele_problem_json(const stele_error *err)
{
    problem kind = problem_for(err->status);
    return json_pack("{s:s+, s:s, s:i, s:o, s:o*}", "type", "/problems/", kind.code, "title",
                     kind.title, "status", kind.http, "detail", stele_text_json(err->detail),
                     "input", err->input[0] ? stele_text_json(err->input) : NULL);
}

json_t *stele_problem_plain(unsigned status, const char *title, const char *detail)
{
    return json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title", title, "status",
                     (int)status, "detail", stele_text_json(detail));
}

unsigned stele_problem_status(const json_t *problem)
{
    return (unsigned)json_integer_value(json_object_get(problem, "status"));
}

json_t *stele_error_pack(const stele_error *err)
{
    return json_pack("{s:s, s:o, s:o}", "code", problem_for(err->status).code, "input",
                     stele_text_json(err->input), "detail", stele_text_json(err->detail));
}

static stele_status status_named(const char *code)
{
    for (stele_status status = STELE_OK + 1; problem_for(status).code; status++)
        if (g_str_equal(problem_for(status).code, code)) return status;
    return STELE_ERR_CRASH;
}

void stele_error_unpack(stele_error *err, const json_t *packed)
{
    const char *code = "", *input = "", *detail = "";
    json_unpack((json_t *)packed, "{s:s, s:s, s:s}", "code", &code, "input", &input, "detail",
                &detail);
    stele_fail(err, status_named(code), input, "%s", detail);
}

bool stele_problem_read(stele_error *err, const json_t *document)
{
    const char *type = NULL, *input = NULL, *detail = NULL;
    if (json_unpack((json_t *)document, "{s:s, s:s, s?s}", "type", &type, "detail", &detail,
                    "input", &input))
        return false;
    const char *slash = strrchr(type, '/');
    stele_fail(err, slash ? status_named(slash + 1) : STELE_ERR_IO, input, "%s", detail);
    return true;
}
