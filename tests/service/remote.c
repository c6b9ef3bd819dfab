/* The command line, with --server. */
#include <string.h>
#include <unistd.h>

#include "tests/service/daemon.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"

#define FLAGS "--mask=mask.png", "--iterations=3", "--layer-weights=equal", "--letter-height=24"

START_TEST(a_server_gives_the_same_files_and_errors)
{
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    const char *server = format("--server=%s/", client_url());
    ck_assert_int_eq(
        RUN_STELE("restore", "image.png", FLAGS, "-o", "here.tif", "--marked=here.png").status, 0);
    program_result there = RUN_STELE("restore", "image.png", FLAGS, "-o", "there.tif",
                                     "--marked=there.png", server, "--priority=3");
    ck_assert_msg(there.status == 0, "%s", there.err);
    ck_assert(same_bytes("here.tif", "there.tif") && same_bytes("here.png", "there.png"));
    ck_assert(strstr(RUN_STELE("restore", "image.png", FLAGS, "-o", "no.png", "--priority=3").err,
                     "needs --server"));

    setenv("STELE_KEY", RUN_STELE("keys", "create", "ann", "--data=data").out, 1);
    scratch_write("list.csv", "image\nimage.png\nhalf.png\n",
                  strlen("image\nimage.png\nhalf.png\n"));
    program_result batch =
        RUN_STELE("restore", "list.csv", FLAGS, "-o", "out", "--format=tiff", server);
    ck_assert_msg(batch.status == 2 && strstr(batch.err, "stele: half: image"), "%s", batch.err);
    ck_assert(same_bytes("here.tif", "out/image.tif"));
    RUN_STELE("compare", "image.png", FLAGS, "-o", "all", "--method=auto format=tiff", server);
    ck_assert(same_bytes("here.tif", "all/auto+format=tiff/image.tif"));

    unsetenv("STELE_KEY");
    ck_assert(
        strstr(RUN_STELE("restore", "image.png", FLAGS, "-o", "no.png", server).err, "STELE_KEY"));
    ck_assert_int_ne(access("no.png", F_OK), 0);
}
END_TEST

TESTS(remote)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, a_server_gives_the_same_files_and_errors);
}
