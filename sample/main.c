/* Draws the sample into a folder: a damaged epitaph with its mask, reading and truth, and two
 * exemplars from the same workshop. The stones and their texts are invented. */
#include <glib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "sample/camera.h"
#include "sample/damage.h"

static const stone_design epitaph = {
    .width = 900,
    .height = 600,
    .whole = true,
    .lines =
        (const char *const[]){"Dis Manibus", "Iuliae Marc\u0323e\u0323l\u0323l\u0323ae",
                              "vixit annis XXVII", "C(aius) Valerius Severus",
                              "con\u0323i\u0323u\u0323gi carissimae", "bene m[ere]nti fecit", NULL},
    .seed = 1,
};

static const stone_design exemplars[] = {
    {.width = 760,
     .height = 300,
     .lines = (const char *const[]){"L(ucio) Licinio", "Gallo veterano", "filii fecerunt", NULL},
     .seed = 2},
    {.width = 760,
     .height = 300,
     .lines = (const char *const[]){"Mercurio", "sacrum Caecilia", "ex voto dedit", NULL},
     .seed = 3},
};

static bool save(const char *folder, const char *name, const stone_design *design,
                 png_uint_32 format, const uint8_t *pixels)
{
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)design->width,
                     .height = (png_uint_32)design->height,
                     .format = format};
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (png_image_write_to_file(&png, path, 0, pixels, 0, NULL)) return true;
    fprintf(stderr, "cannot write %s: %s\n", path, png.message);
    return false;
}

static bool draw_exemplar(const char *folder, const char *name, const stone_design *design)
{
    stone slab = stone_carve(design);
    g_autofree uint8_t *pixels = photograph(&slab);
    stone_release(&slab);
    return save(folder, name, design, PNG_FORMAT_RGB, pixels);
}

static bool write_reading(const char *folder)
{
    g_autofree char *lines = g_strjoinv("\n", (char **)epitaph.lines);
    g_autofree char *text = g_strconcat(lines, "\n", NULL);
    g_autofree char *path = g_build_filename(folder, "transcription.txt", NULL);
    if (g_file_set_contents(path, text, -1, NULL)) return true;
    fprintf(stderr, "cannot write %s\n", path);
    return false;
}

static bool draw_epitaph(const char *folder)
{
    stone slab = stone_carve(&epitaph);
    g_autofree uint8_t *truth = photograph(&slab);
    stele_plane harmed = stone_damage(&slab);
    g_autofree uint8_t *image = photograph(&slab);
    stone_release(&slab);

    /* The damage shades its surroundings a little, but the mask must hold all that differs. */
    uint8_t *mask = g_malloc(stele_plane_area(&harmed));
    for (size_t i = 0; i < stele_plane_area(&harmed); i++) {
        mask[i] = harmed.values[i] > 0 ? 255 : 0;
        if (!mask[i]) memcpy(image + 3 * i, truth + 3 * i, 3);
    }
    stele_plane_release(&harmed);
    bool saved = save(folder, "truth.png", &epitaph, PNG_FORMAT_RGB, truth) &&
                 save(folder, "mask.png", &epitaph, PNG_FORMAT_GRAY, mask) &&
                 save(folder, "image.png", &epitaph, PNG_FORMAT_RGB, image);
    g_free(mask);
    return saved;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: draw-sample FOLDER\n", stderr);
        return 2;
    }
    const char *folder = argv[1];
    g_mkdir_with_parents(folder, 0777); /* If this fails, so does the first write. */
    /* image.png comes last, since make takes it to stand for them all. */
    bool drawn = write_reading(folder) && draw_exemplar(folder, "exemplar-1.png", &exemplars[0]) &&
                 draw_exemplar(folder, "exemplar-2.png", &exemplars[1]) && draw_epitaph(folder);
    return drawn ? EXIT_SUCCESS : EXIT_FAILURE;
}
