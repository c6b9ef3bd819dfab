#include "server/cli/paths.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

char *stele_path_stem(const char *path)
{
    char *stem = g_path_get_basename(path), *dot = strrchr(stem, '.');
    if (dot && dot != stem) *dot = '\0';
    return stem;
}

char *stele_name_fold(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL)) return g_strdup(name);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

bool stele_path_ends(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    g_auto(GStrv) each = g_strsplit(extensions, " ", 0);
    return g_strv_contains((const char *const *)each, extension);
}

bool stele_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool stele_same_place(const char *a, const char *b)
{
    if (!a || !b) return false;
    g_autofree char *folder_a = g_path_get_dirname(a), *name_a = g_path_get_basename(a);
    g_autofree char *folder_b = g_path_get_dirname(b), *name_b = g_path_get_basename(b);
    return stele_same_file(a, b) ||
           (g_str_equal(name_a, name_b) && stele_same_file(folder_a, folder_b));
}

const char *stele_data_folder(const char *chosen)
{
    static char *usual;
    if (!chosen && !usual) usual = g_build_filename(g_get_user_data_dir(), "stele", NULL);
    return chosen ? chosen : usual;
}
