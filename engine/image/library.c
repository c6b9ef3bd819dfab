#include "engine/image/library.h"

#include <string.h>
#include <unistd.h>

static void ignore_message(const char *, GLogLevelFlags, const char *, void *)
{
}

static void *start(void *unused)
{
    /* With no home it loads no plug-ins, so ImageMagick and Poppler stay out of the process. */
    g_setenv("VIPSHOME", "/dev/null", TRUE);
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_message, NULL);
    if (VIPS_INIT("stele")) vips_error_exit("libvips does not match its headers");
    vips_cache_set_max(0); /* It would keep one job's pictures into the next. */
    return unused;
}

void stele_vips_start(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start, NULL);
    vips_error_clear();
}

VipsImage *stele_vips_load(const char *loader, int fd)
{
    /* By descriptor, so that libvips reads no options from a name and quotes no path. */
    VipsSource *source = lseek(fd, 0, SEEK_SET) == 0 ? vips_source_new_from_descriptor(fd) : NULL;
    VipsImage *image = NULL;
    /* Warnings pass, since cameras and scanners write harmless oddities. */
    bool failed = !source || vips_call(loader, source, &image, "access", VIPS_ACCESS_SEQUENTIAL,
                                       "fail_on", VIPS_FAIL_ON_ERROR, NULL);
    g_clear_object(&source);
    return failed ? NULL : image;
}

VipsImage *stele_vips_generate(stele_vips_form form, VipsGenerateFn fill, void *context,
                               GDestroyNotify release)
{
    VipsImage *image = vips_image_new();
    g_object_set_data_full(G_OBJECT(image), "stele-context", context, release);
    vips_image_init_fields(image, form.width, form.height, form.bands, form.format,
                           VIPS_CODING_NONE, form.interpretation, 1, 1);
    if (vips_image_pipelinev(image, VIPS_DEMAND_STYLE_THINSTRIP, NULL) ||
        vips_image_generate(image, NULL, fill, NULL, context, NULL))
        g_clear_object(&image);
    return image;
}

static void tell(VipsImage *image, const VipsProgress *progress, stele_vips_watch *watching)
{
    stele_error unused;
    stele_progress now = {watching->stage, progress->percent, 100};
    if (stele_watch_tell(watching->watch, now, &unused) == STELE_OK) return;
    watching->cancelled = true;
    vips_image_set_kill(image, TRUE);
}

void stele_vips_follow(VipsImage *image, stele_vips_watch *watching)
{
    vips_image_set_progress(image, TRUE);
    g_signal_connect(image, "preeval", G_CALLBACK(tell), watching);
    g_signal_connect(image, "eval", G_CALLBACK(tell), watching);
}

void stele_vips_unfollow(VipsImage *image, stele_vips_watch *watching)
{
    g_signal_handlers_disconnect_by_data(image, watching);
    vips_image_set_progress(image, FALSE);
}

bool stele_vips_system_failed(void)
{
    const char *lines = vips_error_buffer();
    return strstr(lines, "unix error") || strstr(lines, "system error");
}

char *stele_vips_cause(void)
{
    g_autofree char *lines = vips_error_buffer_copy();
    /* The first line is the cause, after the name of the function that met it. */
    lines[strcspn(lines, "\n")] = '\0';
    const char *colon = strstr(lines, ": ");
    return g_utf8_make_valid(colon ? colon + 2 : lines, -1);
}
