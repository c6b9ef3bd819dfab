/* openapi.yaml, held to the tables that it describes. */
#include <string.h>

#include "api/contract.h"
#include "api/job.h"
#include "api/problem.h"
#include "api/submission.h"
#include "engine/version.h"
#include "server/routes/routes.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static json_t *contract;

static void load_contract(void)
{
    contract = stele_openapi_json();
    ck_assert_msg(contract, "openapi.yaml is not YAML");
}

/* Follows names with slashes between them. */
static json_t *at(json_t *node, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++)
        node = json_object_get(node, *name);
    return node;
}

/* A number or a truth value too, as it would be typed. */
static const char *text_at(json_t *node, const char *path)
{
    json_t *value = at(node, path);
    if (!value || json_is_string(value)) return json_string_value(value);
    return keep(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
}

static void assert_lists(const json_t *listed, const char *const *names)
{
    ck_assert_uint_eq(json_array_size(listed), g_strv_length((char **)names));
    for (size_t i = 0; names[i]; i++)
        ck_assert_pstr_eq(json_string_value(json_array_get(listed, i)), names[i]);
}

static void assert_choices(const json_t *listed, const stele_option *option)
{
    for (size_t i = 0; i <= json_array_size(listed); i++) /* Both lists end with NULL. */
        ck_assert_pstr_eq(json_string_value(json_array_get(listed, i)),
                          stele_option_choice(option, (int)i));
}

static void assert_bound(json_t *schema, const char *name, double bound)
{
    ck_assert_ptr_nonnull(text_at(schema, name));
    ck_assert_double_eq(g_ascii_strtod(text_at(schema, name), NULL), bound);
}

START_TEST(options_match)
{
    json_t *listed = at(contract, "components/schemas/Options/properties");
    const stele_option *option = stele_option_table;
    for (; option->name; option++) {
        json_t *schema = at(listed, option->name);
        ck_assert_pstr_eq(text_at(schema, "description"), option->help);
        ck_assert_pstr_eq(text_at(schema, "default"), option->initial);
        if (option->kind == STELE_OPTION_WEIGHTS) schema = json_array_get(at(schema, "oneOf"), 0);
        if (option->kind == STELE_OPTION_CHOICE || option->kind == STELE_OPTION_WEIGHTS)
            assert_choices(at(schema, "enum"), option);
        if (option->kind == STELE_OPTION_NAME || option->kind == STELE_OPTION_TEXT)
            assert_bound(schema, "maxLength", option->max);
        if (option->kind == STELE_OPTION_INTEGER || option->kind == STELE_OPTION_NUMBER) {
            assert_bound(schema, "minimum", option->min);
            assert_bound(schema, "maximum", option->max);
        }
    }
    ck_assert_int_eq(json_object_size(listed), option - stele_option_table);
}
END_TEST

START_TEST(inputs_match)
{
    json_t *listed = at(contract, "components/schemas/FormInputs/properties");
    const stele_input *input = stele_input_table;
    for (; input->name; input++)
        ck_assert_msg(at(listed, input->name), "%s is not described", input->name);
    ck_assert_int_eq(json_object_size(listed), input - stele_input_table);
}
END_TEST

START_TEST(routes_match)
{
    json_t *paths = at(contract, "paths"), *item = NULL;
    const stele_route *route = stele_routes();
    for (; route->method; route++) {
        json_t *operation =
            at(json_object_get(paths, route->path), keep(g_ascii_strdown(route->method, -1)));
        ck_assert_msg(operation, "%s %s is not described", route->method, route->path);
        ck_assert_msg(!at(operation, "security") == (route->audience != STELE_PUBLIC),
                      "%s %s: only a public route says `security: []`", route->method, route->path);
        ck_assert(route->answer &&
                  (route->body < STELE_FILE || route->threading == STELE_OFFLOADED));
    }
    size_t operations = 0;
    const char *path = NULL;
    json_object_foreach(paths, path, item)
    {
        operations += json_object_size(item) - (at(item, "parameters") != NULL);
    }
    ck_assert_uint_eq(operations, route - stele_routes());
}
END_TEST

static void assert_same_members(json_t *document, json_t *listed)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(document, name, value)
    {
        ck_assert_msg(at(listed, name), "%s is not described", name);
    }
    ck_assert_uint_eq(json_object_size(document), json_object_size(listed));
}

START_TEST(documents_match)
{
    json_t *schemas = at(contract, "components/schemas");
    stele_job failed = {.status = STELE_JOB_FAILED, .error = {STELE_ERR_INPUT, "mask", "cause"}};
    json_auto_t *job = stele_job_json(&failed);
    json_object_update_new(job, json_pack("{s:[], s:[]}", "inputs", "outputs"));
    assert_same_members(job, at(schemas, "Job/properties"));
    assert_same_members(at(job, "progress"), at(schemas, "Job/properties/progress/properties"));
    assert_same_members(at(job, "error"), at(schemas, "Problem/properties"));
    assert_same_members(at(schemas, "FormInputs/properties"), at(schemas, "JsonInputs/properties"));
    assert_lists(at(schemas, "Status/enum"), stele_job_status_names);
    const char *kinds[STELE_KINDS + 1] = {0};
    memcpy(kinds, stele_kind_names, sizeof stele_kind_names);
    assert_lists(at(schemas, "Kind/enum"), kinds);
    json_auto_t *fields = json_object();
    for (const stele_service_option *field = stele_service_option_table; field->name; field++)
        if (field->purpose == STELE_FOR_JOB) json_object_set_new(fields, field->name, json_null());
    assert_same_members(fields, at(schemas, "Queueing/properties"));
    ck_assert_pstr_eq(text_at(contract, "info/version"), STELE_VERSION);
}
END_TEST

START_TEST(references_resolve)
{
    static const char mark[] = "$ref: '#/";
    for (const char *next = stele_openapi; (next = strstr(next, mark));) {
        next += strlen(mark);
        const char *path = keep(g_strndup(next, strcspn(next, "'")));
        ck_assert_msg(at(contract, path), "nothing is at %s", path);
    }
}
END_TEST

START_TEST(a_stored_error_is_the_same_problem)
{
    stele_error before = {_i, "mask", "λίθος %s"}, after;
    json_auto_t *packed = stele_error_pack(&before);
    stele_error_unpack(&after, packed);
    ck_assert_mem_eq(&after, &before, sizeof before);
}
END_TEST

TESTS(contract)
{
    tcase_add_checked_fixture(tests, load_contract, NULL);
    tcase_add_test(tests, options_match);
    tcase_add_test(tests, inputs_match);
    tcase_add_test(tests, routes_match);
    tcase_add_test(tests, documents_match);
    tcase_add_test(tests, references_resolve);
    tcase_add_loop_test(tests, a_stored_error_is_the_same_problem, STELE_OK + 1,
                        STELE_ERR_DEADLINE + 1);
}
