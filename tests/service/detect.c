/* Proposed masks over HTTP. */
#include "tests/service/daemon.h"
#include "tests/support/pictures.h"
#include "tests/support/restorations.h"
#include "tests/support/slab.h"

START_TEST(a_restoration_uses_the_mask_that_detection_proposes)
{
    slab chipped = slab_chipped();
    reply proposed = POST("/v1/detect", .form = LIST("image=@slab.png"));
    ck_assert_msg(proposed.status == 200, "%s", proposed.body);
    ck_assert_str_eq(header_of(proposed, "Content-Type"), "image/png");
    ck_assert_str_eq(text_of(GET(job_of(proposed)).json, "kind"), "detect");
    raster mask = raster_load(scratch_write("proposed.png", proposed.body, proposed.size));
    ck_assert_double_gt(raster_mean(&mask, chipped.chip, 0), 200);

    const char *job = submit(LIST("image=@slab.png", "mask_from=detector", "iterations=0"));
    await_status(job, "successful");
    reply used = output_of(job, "mask");
    ck_assert_uint_eq(used.size, proposed.size);
    ck_assert_mem_eq(used.body, proposed.body, used.size);
    ck_assert(report_warns(output_of(job, "report").json, "mask_proposed"));
}
END_TEST

TESTS(detect)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, a_restoration_uses_the_mask_that_detection_proposes);
}
