/* `stele restore` on folders and manifests. */
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/cli/batch/items.h"
#include "server/flags.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define QUICK "--method=mesa", "--layer-weights=equal", "--iterations=1", "--device=cpu"

static void enter_folder(void)
{
    ck_assert_int_eq(chdir(scratch_path("")), 0);
}

static void write_text(const char *name, const char *text)
{
    scratch_write(name, text, strlen(text));
}

static void make_files(const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", 0);
    for (char **name = each; *name; name++)
        write_text(*name, "");
}

/* "name: setting setting | name: fault", or the error. */
static const char *items_of(const char *path, stele_flag *flag)
{
    stele_error err;
    g_autoptr(GPtrArray) items = NULL;
    g_autoptr(GArray) common = stele_flags_new();
    if (flag) stele_flags_add(common, flag->name, flag->value);
    if (stele_items_read(&items, path, common, &err)) return keep(g_strdup(err.detail));
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < items->len; i++) {
        const stele_item *item = items->pdata[i];
        g_string_append_printf(text, "%s%s: %s", i ? " | " : "", item->name,
                               item->fault ? item->fault
                                           : (char *)keep(g_strjoinv(" ", item->settings)));
    }
    return keep(g_string_free(text, FALSE));
}

static const struct {
    const char *files;
    stele_flag flag;
    const char *items;
} folders[] = {
    {"in/a.TIF in/a.mask.png in/a.xml in/.b.png in/Thumbs.db in/a.xmp",
     {"seed", "1"},
     "a: image=in/a.TIF mask=in/a.mask.png transcription=in/a.xml seed=1"},
    {"in/a.jpg in/A_Mask.png in/a-face.jpg",
     {"mask", "m.png"},
     "a-face: image=in/a-face.jpg mask=m.png | a: image=in/a.jpg mask=in/A_Mask.png"},
    {"in/a.jpg in/a.png m/a.png m/b.png",
     {"mask", "m"},
     "a: image=in/a.jpg mask=m/a.png | a-2: image=in/a.png mask=m/a.png"},
    {"in/\u03AC.jpg in/\u03B1\u0301.mask.svg",
     {"exemplar", "e.png"},
     "\u03AC: image=in/\u03AC.jpg mask=in/\u03B1\u0301.mask.svg exemplar=e.png"},
    {"in/a.jpg in/a.txt in/a.xml",
     {"seed", "1"},
     "a: transcription is given twice: 'in/a.txt' and 'in/a.xml'"},
    {"in/a.j2c in/a.psd in/b.heic in/funerary-mask.tif",
     {"seed", "1"},
     "a: image=in/a.j2c seed=1 | b: image=in/b.heic seed=1 | funerary-mask: "},
    {"in/a.png in/a.mask.png in/a.face.svg in/b.png",
     {"mask_from", "detector"},
     "a: image=in/a.png mask=in/a.mask.png face=in/a.face.svg | b: image=in/b.png "
     "mask_from=detector"},
    {"in/a.pdf", {"seed", "1"}, "the folder has no picture"},
};

START_TEST(a_picture_takes_the_files_that_are_named_for_it)
{
    make_files(folders[_i].files);
    stele_flag flag = folders[_i].flag;
    const char *items = items_of("in", &flag);
    ck_assert_msg(g_str_has_prefix(items, folders[_i].items), "%s", items);
}
END_TEST

static const char *const saved_manifests[] = {
    "image,max_seconds,note\nd/\u03AC.png,3,\"a, b; c\"\n",
    "\xEF\xBB\xBFimage,max_seconds,note\r\nd/\u03AC.png,3,\"a, b; c\"",
    "sep=;\r\nImage;Max seconds;Note;\r\n;;;\r\nd\\\u03AC.png;3;\"a, b; c\";\r\n\r\n",
    "Stones, 2026\t\t\n\n#shelf\t\"image\"\t--max-seconds\tnote\tseed\n7\td/\u03B1\u0301.png\t 3 "
    "\ta, b; c\n",
};

START_TEST(a_manifest_reads_the_same_however_it_was_saved)
{
    make_files("d/\u03AC.png");
    write_text("list.csv", saved_manifests[_i]);
    ck_assert_str_eq(items_of("list.csv", &(stele_flag){"note", "all"}),
                     "\u03AC: image=./d/\u03AC.png max_seconds=3 note=a, b; c");
}
END_TEST

static const char *const odd_manifests[][2] = {
    {"picture,mask\na,b\n", "no column named image"},
    {"image,maks\na,b\n", "did you mean 'mask'?"},
    {"image,output\na,b\n", "header: unknown option 'output'"},
    {"image,mask\n\n", "no row under its header"},
    {"image,note\na,b\n\nc,\"d\n", "row 4: a quotation mark"},
    {"image,note\na,b,c\n", "a: row 2 has 'c' in a column with no name"},
    {"image\nlist.csv\n", "list: image is a folder or a manifest"},
    {"image,note\n\n,b\n", "row 3 has no image"},
    {"image,name\na,../x\nb,../X\n", "_._x: image=./a | _._X-2: image=./b"},
    {"image,exemplar,exemplar\na,/e,f\n", "exemplar=/e exemplar=./f"},
};

START_TEST(an_odd_manifest_is_explained)
{
    write_text("list.csv", odd_manifests[_i][0]);
    const char *items = items_of("list.csv", NULL);
    ck_assert_msg(strstr(items, odd_manifests[_i][1]), "%s", items);
}
END_TEST

static void make_stones(void)
{
    raster stone = raster_stone(64, 48, 12, (int[]){190, 170, 140}, 1);
    raster mask = raster_mask(64, 48, (stele_box){20, 20, 12, 4});
    use_seeded_models("vgg16");
    write_text("in/=broken.png", "<html>");
    raster_save(&stone, "in/a.jpg");
    raster_save(&stone, "in/b.tif");
    raster_save(&mask, "mask.png");
}

static ino_t inode_of(const char *path)
{
    struct stat file;
    ck_assert_msg(stat(path, &file) == 0, "no %s", path);
    return file.st_ino;
}

START_TEST(a_batch_passes_a_bad_item_and_redoes_only_what_changed)
{
    make_stones();
    program_result first =
        RUN_STELE("restore", "in", "--mask=mask.png", "-o", "out", "--parallel=2", QUICK);
    ck_assert_int_eq(first.status, 2);
    ck_assert_msg(strstr(first.err, "2 of 3 restored"), "%s", first.err);
    const char *summary = read_file("out/summary.csv", NULL);
    ck_assert_msg(
        strstr(summary, "\"'=broken\",\"in/=broken.png\",\"failed\",\"\",\"\",\"\",\"image"), "%s",
        summary);
    ck_assert(strstr(summary, "\"b.tif\""));
    ck_assert_int_eq(count_files("out"), 6);
    ck_assert_int_eq(
        RUN_STELE("restore", "in/a.jpg", "--mask=mask.png", "-o", "a.png", QUICK).status, 0);
    ck_assert(same_bytes("a.png", "out/a.png"));

    /* A second name keeps a replaced file's inode from being used again. */
    ck_assert_int_eq(link("out/a.png", "kept-a") + link("out/b.tif", "kept-b"), 0);
    ck_assert_int_eq(unlink("in/=broken.png") + utimensat(AT_FDCWD, "in/b.tif", NULL, 0), 0);
    ck_assert_int_eq(RUN_STELE("restore", "./in/", "--mask=mask.png", "-o", "out", QUICK).status,
                     0);
    ck_assert(inode_of("out/a.png") == inode_of("kept-a"));
    ck_assert(inode_of("out/b.tif") != inode_of("kept-b"));

    ck_assert_int_eq(unlink("in/b.tif"), 0);
    ck_assert_int_eq(
        RUN_STELE("restore", "in", "--mask=mask.png", "-o", "out", "--marked=views", QUICK).status,
        0);
    ck_assert_int_eq(access("views/a.marked.png", F_OK), 0);
}
END_TEST

START_TEST(a_batch_keeps_out_of_its_inputs_and_of_another_batch)
{
    make_files("in/a.png out/.stele-journal");
    program_result inside = RUN_STELE("restore", "in", "--mask=out", "-o", "in/.");
    ck_assert(strstr(inside.err, "'out' has no mask for 1 of the pictures"));
    ck_assert_int_eq(inside.status, 2);
    ck_assert(strstr(inside.err, "holds no inputs"));
    ck_assert_int_eq(count_files("in"), 1);

    ck_assert_int_eq(flock(open("out/.stele-journal", O_RDONLY | O_CLOEXEC), LOCK_EX), 0);
    ck_assert(strstr(RUN_STELE("restore", "in", "-o", "out").err, "in use by another batch"));
}
END_TEST

TESTS(batch)
{
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_add_loop_test(tests, a_picture_takes_the_files_that_are_named_for_it, 0, COUNT(folders));
    tcase_add_loop_test(tests, a_manifest_reads_the_same_however_it_was_saved, 0,
                        COUNT(saved_manifests));
    tcase_add_loop_test(tests, an_odd_manifest_is_explained, 0, COUNT(odd_manifests));
    tcase_add_test(tests, a_batch_passes_a_bad_item_and_redoes_only_what_changed);
    tcase_add_test(tests, a_batch_keeps_out_of_its_inputs_and_of_another_batch);
}
