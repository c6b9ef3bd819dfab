/* A CSV file as a batch: a row for each picture, and a column for each input or option. */
#include <string.h>
#include <unistd.h>

#include "engine/text/document.h"
#include "server/cli/batch/items.h"
#include "server/cli/csv.h"
#include "server/cli/job/order.h"

enum { MOST_MEGABYTES = 256 };

#define INPUT "manifest"

/* Title rows may come before the header, which is the first to have a column named image. What
 * stands beside that name is the delimiter. */
static char find_delimiter(const char *text)
{
    g_autoptr(GRegex) header =
        g_regex_new("^(?:[^\\n]*([,;\\t]))?[ \"]*image[ \"]*(?:([,;\\t])|$)",
                    G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(header, text, 0, &match)) return '\0';
    g_autofree char *beside = g_match_info_expand_references(match, "\\2\\1,", NULL);
    return *beside;
}

/* "Max seconds" and "--max-seconds" are max_seconds. */
static bool tidy_header(char **cells)
{
    for (char **cell = cells; *cell; cell++) {
        char *name = g_ascii_strdown(*cell + strspn(*cell, "- "), -1);
        g_free(*cell);
        *cell = g_strdelimit(g_strchomp(name), "- ", '_');
    }
    return g_strv_contains((const char *const *)cells, "image");
}

static bool is_remark(const char *column)
{
    return *column == '#';
}

static stele_status check_header(char **columns, stele_error *err)
{
    for (char **column = columns; *column; column++) {
        stele_spelling spelling = {.typed = *column};
        stele_spelling_consider(&spelling, "name");
        bool known = !**column || is_remark(*column) || g_str_equal(*column, "name") ||
                     stele_order_is_setting(*column);
        if (known) continue;
        stele_options_refuse(&spelling, err);
        return stele_fail(err, STELE_ERR_INPUT, INPUT,
                          INPUT ", header: %s (begin a column of your own with #)", err->detail);
    }
    return STELE_OK;
}

/* Windows writes backslashes, and a Mac decomposed accents. */
static char *find_file(const char *folder, const char *cell)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(cell), "\\", '/');
    g_autofree char *composed = g_utf8_normalize(slashed, -1, G_NORMALIZE_NFC);
    g_autofree char *decomposed = g_utf8_normalize(slashed, -1, G_NORMALIZE_NFD);
    const char *spellings[] = {cell, slashed, composed, decomposed, cell};
    char *path = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings) && (!path || access(path, F_OK) != 0); i++) {
        g_free(path);
        path =
            g_build_filename(g_path_is_absolute(spellings[i]) ? "/" : folder, spellings[i], NULL);
    }
    return path;
}

static void read_row(GPtrArray *items, char **columns, char **cells, unsigned row,
                     const char *folder)
{
    stele_item *item = NULL;
    unsigned width = g_strv_length(columns);
    for (unsigned i = 0; cells[i]; i++) {
        const char *column = i < width ? columns[i] : "";
        if (!*g_strstrip(cells[i]) || is_remark(column)) continue;
        if (!item) item = stele_items_add(items);
        g_autofree char *path = stele_input_find(column) ? find_file(folder, cells[i]) : NULL;
        if (*column)
            stele_item_set(item, column, path ? path : cells[i]);
        else
            stele_item_fail(item, "row %u has '%s' in a column with no name", row, cells[i]);
    }
    if (item && !stele_item_get(item, "image")) stele_item_fail(item, "row %u has no image", row);
}

stele_status stele_items_from_manifest(GPtrArray *items, const char *path, stele_error *err)
{
    g_autofree char *text = NULL, *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) rows = NULL;
    if (stele_document_load(&text, &(stele_file){path, INPUT}, INPUT, MOST_MEGABYTES, err))
        return err->status;
    char delimiter = find_delimiter(text);
    if (!delimiter)
        return stele_fail(err, STELE_ERR_INPUT, INPUT, INPUT " has no column named image");
    if (stele_csv_parse(&rows, text, delimiter, INPUT, err)) return err->status;

    unsigned header = 0;
    while (header < rows->len && !tidy_header(rows->pdata[header]))
        header++;
    if (header < rows->len && check_header(rows->pdata[header], err)) return err->status;
    for (unsigned row = header + 1; row < rows->len; row++)
        read_row(items, rows->pdata[header], rows->pdata[row], row + 1, folder);
    return items->len
               ? STELE_OK
               : stele_fail(err, STELE_ERR_INPUT, INPUT, INPUT " has no row under its header");
}
