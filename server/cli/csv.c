#include "server/cli/csv.h"

#include <csv.h>
#include <string.h>

typedef struct {
    GPtrArray *rows;
    GStrvBuilder *cells;
} parsed;

static void end_cell(void *text, size_t, void *context)
{
    g_strv_builder_add(((parsed *)context)->cells, text);
}

static void end_row(int, void *context)
{
    parsed *table = context;
    g_ptr_array_add(table->rows, g_strv_builder_end(table->cells));
}

static void free_row(void *cells)
{
    g_strfreev(cells);
}

stele_status stele_csv_parse(GPtrArray **rows, const char *text, char delimiter, const char *input,
                             stele_error *err)
{
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(free_row);
    parsed table = {found, cells};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)delimiter);
    size_t size = strlen(text);
    bool whole = csv_parse(&parser, text, size, end_cell, end_row, &table) == size &&
                 csv_fini(&parser, end_cell, end_row, &table) == 0;
    csv_free(&parser);
    *rows = whole ? g_steal_pointer(&found) : NULL;
    if (whole) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s, row %u: a quotation mark is astray; put such a cell in quotes, and "
                      "double those inside it",
                      input, found->len + 1);
}

static bool looks_like_formula(const char *cell)
{
    char *end = NULL;
    g_ascii_strtod(cell, &end);
    cell += strspn(cell, " ");
    return *cell && strchr("=+-@\t\r\n", *cell) && *end;
}

void stele_csv_add(GString *table, const char *const *cells)
{
    for (; *cells; cells++) {
        g_autofree char *valid = g_utf8_make_valid(*cells, -1);
        g_autofree char *text = g_strconcat(looks_like_formula(valid) ? "'" : "", valid, NULL);
        size_t start = table->len, size = csv_write(NULL, 0, text, strlen(text));
        g_string_set_size(table, start + size);
        csv_write(table->str + start, size, text, strlen(text));
        g_string_append(table, cells[1] ? "," : "\r\n");
    }
}

GString *stele_csv_new(const char *const *header)
{
    /* Without a byte-order mark, Excel misreads Greek. */
    GString *table = g_string_new("\xEF\xBB\xBF");
    stele_csv_add(table, header);
    return table;
}
