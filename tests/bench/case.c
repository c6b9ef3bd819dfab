#include "tests/bench/case.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int next_byte(FILE *file)
{
    return feof(file) || ferror(file) ? EOF : fgetc(file);
}

static int read_number(FILE *file)
{
    int c = next_byte(file), number = 0;
    for (bool comment = false; c != EOF && (comment || c < '0' || c > '9'); c = next_byte(file))
        comment = c == '#' || (comment && c != '\n');
    for (; c >= '0' && c <= '9' && number < 100000; c = next_byte(file))
        number = 10 * number + c - '0';
    return number;
}

/* Grey or RGB, 8 bits. `values` is NULL if there is no such file. */
static stele_rgb read_netpbm(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.ppm", folder, name);
    stele_rgb picture = {0};
    FILE *file = fopen(path, "rb");
    if (!file) return picture;
    bool grey = read_number(file) == 5;
    picture.width = read_number(file);
    picture.height = read_number(file);
    float white = (float)read_number(file), value = 0;
    size_t count = (size_t)picture.width * (size_t)picture.height * 3;
    picture.values = must_allocate(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        if (!grey || i % 3 == 0) value = (float)next_byte(file) / white;
        picture.values[i] = value;
    }
    fclose(file);
    return picture;
}

scene case_read(const char *folder)
{
    scene s = {.picture = read_netpbm(folder, "image"),
               .damage = stele_region_new(),
               .problem = {.layer_weights = {1, 1, 1, 1, 1}}};
    stele_rgb mask = read_netpbm(folder, "mask");
    for (; s.exemplar_count < SCENE_MOST_EXEMPLARS; s.exemplar_count++) {
        char name[32];
        snprintf(name, sizeof name, "exemplar-%d", s.exemplar_count + 1);
        s.exemplars[s.exemplar_count] = read_netpbm(folder, name);
        if (!s.exemplars[s.exemplar_count].values) break;
    }
    if (!s.picture.values || !mask.values || !s.exemplar_count || mask.width != s.picture.width ||
        mask.height != s.picture.height) {
        fprintf(stderr, "%s needs an image, a mask of its size and an exemplar\n", folder);
        exit(2);
    }
    for (int y = 0; y < mask.height; y++)
        for (int x = 0; x < mask.width; x++)
            if (*stele_rgb_at(&mask, x, y) > 0.5f) stele_region_add(s.damage, y, x, x + 1);
    free(mask.values);
    return s;
}
