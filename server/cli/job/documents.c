#include "server/cli/job/documents.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "api/archive/bag.h"
#include "api/archive/html.h"
#include "api/archive/previews.h"
#include "api/metrics.h"
#include "api/save.h"
#include "engine/staged.h"

static stele_status add_file(stele_bag *bag, void (*add)(stele_bag *, const char *, int),
                             const char *role, const char *path, stele_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return stele_fail(err, STELE_ERR_IO, "bag", "bag cannot take the %s: %s", role,
                          g_strerror(errno));
    add(bag, role, fd);
    return STELE_OK;
}

static stele_status fill_bag(stele_bag *bag, const stele_cli_order *order, stele_error *err)
{
    for (const stele_input *input = stele_input_table; input->name; input++) {
        size_t count = 0;
        const stele_file *files = stele_request_files(&order->request, input, &count);
        for (size_t i = 0; i < count; i++)
            if (add_file(bag, stele_bag_add_input, input->name, files[i].path, err))
                return err->status;
    }
    if (add_file(bag, stele_bag_add_output, "result", order->outputs.picture, err) ||
        add_file(bag, stele_bag_add_output, "mask", order->outputs.mask, err))
        return err->status;
    return add_file(bag, stele_bag_add_output, "marked", order->outputs.marked, err);
}

static stele_status pour(const stele_staged *file, stele_bag *bag, stele_error *err)
{
    char block[1 << 16];
    for (size_t size = sizeof block; size;) {
        size = sizeof block;
        if (stele_bag_read(bag, block, &size, err) || stele_staged_write(file, block, size, err))
            return err->status;
    }
    return STELE_OK;
}

static stele_status save_bag(const stele_cli_order *order, json_t *report, const json_t *previews,
                             stele_error *err)
{
    stele_bag *bag = stele_bag_new(report, previews, g_get_real_time());
    stele_staged file = {0};
    stele_status status = fill_bag(bag, order, err);
    if (!status) status = stele_staged_open(&file, order->bag, "bag", err);
    if (!status) status = pour(&file, bag, err);
    if (!status) status = stele_staged_commit(&file, err);
    stele_staged_discard(&file);
    stele_bag_free(bag);
    return status;
}

stele_status stele_documents_save(const stele_cli_order *order, json_t *report,
                                  const stele_findings *findings, stele_error *err)
{
    const stele_outputs *outputs = &order->outputs;
    json_auto_t *previews = stele_previews_json(findings->previews);
    if (order->kind == STELE_KIND_EVALUATE &&
        stele_json_save(stele_evaluation_json(report), outputs->picture, "output", err))
        return err->status;

    /* The report goes last, since a batch takes it as the sign of a finished item. */
    const char *written[] = {outputs->picture, outputs->mask, outputs->marked, NULL, NULL};
    stele_status status = order->bag ? save_bag(order, report, previews, err) : STELE_OK;
    if (!status) written[3] = order->bag;
    if (!status && order->html)
        status = stele_bytes_save(stele_report_html(report, previews), order->html, "html", err);
    if (!status) written[4] = order->html;
    if (!status && order->report)
        status = stele_json_save(json_incref(report), order->report, "report", err);
    for (size_t i = 0; status && i < G_N_ELEMENTS(written); i++)
        if (written[i]) unlink(written[i]);
    return status;
}

stele_status stele_interim_provide(stele_interim *interim, stele_cli_order *order, stele_error *err)
{
    *interim = (stele_interim){0};
    stele_outputs *outputs = &order->outputs;
    bool bags = order->bag && !order->server;
    outputs->previews = bags || order->html;
    const char **needed[] = {bags ? &outputs->mask : &outputs->picture,
                             bags ? &outputs->marked : &outputs->picture};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
        if (*needed[i]) continue;
        if (!interim->folder) interim->folder = g_dir_make_tmp("stele-XXXXXX", NULL);
        if (!interim->folder)
            return stele_fail(err, STELE_ERR_IO, NULL, "TMPDIR cannot be written");
        *needed[i] = interim->paths[i] = g_strdup_printf("%s/%zu", interim->folder, i);
    }
    return STELE_OK;
}

void stele_interim_release(stele_interim *interim)
{
    char *paths[] = {interim->paths[0], interim->paths[1], interim->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        if (paths[i]) remove(paths[i]);
        g_free(paths[i]);
    }
}
