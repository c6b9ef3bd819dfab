#include "server/cli/job/destinations.h"

#include <glib.h>

#include "engine/formats/formats.h"
#include "engine/staged.h"
#include "server/cli/paths.h"

#define AT(field) offsetof(stele_cli_order, field)

const stele_destination stele_destination_table[] = {
    {"output", AT(outputs.picture), "result", "", "The restored picture: .png, .tif or .jp2"},
    {"report", AT(report), "report", ".report.json", "What was done, as JSON"},
    {"marked", AT(outputs.marked), "marked", ".marked.png",
     "The result with its restored parts tinted, as PNG"},
    {"used_mask", AT(outputs.mask), "mask", ".mask.png", "The mask as it was understood, as PNG"},
    {"html", AT(html), "report.html", ".report.html",
     "The report with pictures and charts, as one page"},
    {"bag", AT(bag), "bag", ".bag.zip",
     "Inputs, outputs and reports as a zipped BagIt bag, with PREMIS"},
    {0},
};

const stele_destination *stele_destination_find(const char *flag)
{
    for (const stele_destination *each = stele_destination_table; each->flag; each++)
        if (g_str_equal(each->flag, flag)) return each;
    return NULL;
}

enum { OTHER_FORMAT = STELE_UNSET - 1 };

/* STELE_UNSET where the name promises no picture format. */
static int promised_format(const char *path)
{
    int choice = OTHER_FORMAT;
    if (stele_format_naming(path, &choice) != STELE_NAMES_NO_PICTURE) return choice;
    return path && stele_path_ends(path, "pdf svg") ? OTHER_FORMAT : STELE_UNSET;
}

static stele_status settle_format(int *format, const char *path, stele_error *err)
{
    int promised = promised_format(path);
    g_autofree char *written = stele_formats_list(STELE_WRITTEN_EXTENSIONS);
    if (promised == OTHER_FORMAT)
        return stele_fail(err, STELE_ERR_OPTION, "output",
                          "output must be named %s, which keep every pixel as it is", written);
    if (*format == STELE_UNSET) *format = promised;
    if (promised == STELE_UNSET || promised == *format) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "format", "format and the output's extension differ");
}

static stele_status require_png(const char *path, const char *role, stele_error *err)
{
    int promised = promised_format(path);
    if (promised == STELE_UNSET || promised == STELE_FORMAT_PNG) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, role, "%s must be named .png", role);
}

static stele_status require_json(const char *path, stele_error *err)
{
    if (promised_format(path) == STELE_UNSET) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "output", "output will be JSON; name it .json");
}

static stele_status check_result_name(stele_cli_order *order, stele_error *err)
{
    const char *path = order->outputs.picture;
    if (order->kind == STELE_KIND_RESTORE)
        return settle_format(&order->request.options.format, path, err);
    return order->kind == STELE_KIND_DETECT ? require_png(path, "output", err)
                                            : require_json(path, err);
}

static const stele_input *input_at(const stele_request *request, const char *path)
{
    for (const stele_input *input = stele_input_table; input->name; input++) {
        size_t count = 0;
        const stele_file *files = stele_request_files(request, input, &count);
        for (size_t i = 0; i < count; i++)
            if (stele_same_file(path, files[i].path)) return input;
    }
    return NULL;
}

stele_status stele_destination_try(const char *path, const char *role, stele_error *err)
{
    /* Redirected to a file, either stream would pass for one, and be replaced. */
    if (g_str_equal(path, "-") || stele_same_file(path, "/dev/stdout") ||
        stele_same_file(path, "/dev/stderr"))
        return stele_fail(err, STELE_ERR_OPTION, role,
                          "%s must be a file, not standard output or error", role);
    stele_staged trial;
    stele_status status = stele_staged_open(&trial, path, role, err);
    stele_staged_discard(&trial);
    /* Found this early, it is the request that is wrong. */
    return status ? stele_fail(err, STELE_ERR_OPTION, role, "%s", err->detail) : STELE_OK;
}

static stele_status check_path(const stele_request *request, const char *path, const char *role,
                               stele_error *err)
{
    const stele_input *input = input_at(request, path);
    if (!input) return stele_destination_try(path, role, err);
    return stele_fail(err, STELE_ERR_OPTION, role, "%s would overwrite %s %s", role,
                      input->repeatable ? "an" : "the", input->name);
}

stele_status stele_destinations_check(stele_cli_order *order, stele_error *err)
{
    const stele_outputs *outputs = &order->outputs;
    stele_status status = check_result_name(order, err);
    if (!status) status = require_png(outputs->mask, "used_mask", err);
    if (!status) status = require_png(outputs->marked, "marked", err);
    for (const stele_destination *each = stele_destination_table; !status && each->flag; each++) {
        const char *path = stele_destination_path(each, order);
        for (const stele_destination *other = stele_destination_table; other < each; other++)
            if (stele_same_place(path, stele_destination_path(other, order)))
                return stele_fail(err, STELE_ERR_OPTION, each->flag, "%s and %s are the same file",
                                  each->flag, other->flag);
        if (path) status = check_path(&order->request, path, each->flag, err);
    }
    return status;
}
