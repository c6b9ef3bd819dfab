#include "api/contract.h"

#include <string.h>
#include <yaml.h>

#include "engine/version.h"

const char stele_openapi[] = {
#embed "../openapi.yaml"
    , 0};

/* Without quotes, whatever reads as a number, a truth value or null is one. */
static json_t *scalar_json(const yaml_node_t *node)
{
    const char *text = (const char *)node->data.scalar.value;
    bool plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    json_t *value = plain ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    return value ? value : json_string(text);
}

static json_t *node_json(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (node->type == YAML_SCALAR_NODE) return scalar_json(node);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *array = json_array();
        for (int *item = node->data.sequence.items.start; item < node->data.sequence.items.top;
             item++)
            json_array_append_new(array, node_json(document, *item));
        return array;
    }
    json_t *object = json_object();
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document, pair->key);
        json_object_set_new(object, (const char *)key->data.scalar.value,
                            node_json(document, pair->value));
    }
    return object;
}

json_t *stele_openapi_json(void)
{
    yaml_parser_t parser;
    yaml_document_t document;
    json_t *contract = NULL;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)stele_openapi,
                                 strlen(stele_openapi));
    if (yaml_parser_load(&parser, &document)) {
        contract = node_json(&document, 1);
        yaml_document_delete(&document);
    }
    yaml_parser_delete(&parser);
    return contract;
}

json_t *stele_index_json(void)
{
    return json_pack("{s:s, s:s, s:{s:s, s:s, s:s, s:s}}", "name", "stele", "version",
                     STELE_VERSION, "links", "openapi", "/openapi.yaml", "restore", "/v1/restore",
                     "align", "/v1/align", "jobs", "/v1/jobs");
}
