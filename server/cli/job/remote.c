#include "server/cli/job/remote.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/staged.h"
#include "server/cli/job/client.h"
#include "server/cli/job/destinations.h"
#include "server/transfers.h"

static void add_field(curl_mime *form, const char *name, const char *value)
{
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, name);
    curl_mime_data(part, value, CURL_ZERO_TERMINATED);
}

static stele_status add_file(curl_mime *form, const char *input, const stele_file *file,
                             stele_error *err)
{
    if (access(file->path, R_OK) != 0)
        return stele_fail(err, STELE_ERR_INPUT, input, "%s cannot be read: %s", input,
                          g_strerror(errno));
    curl_mimepart *part = curl_mime_addpart(form);
    curl_mime_name(part, input);
    curl_mime_filedata(part, file->path);
    curl_mime_filename(part, file->name);
    return STELE_OK;
}

static stele_status fill_form(curl_mime *form, const stele_cli_order *order, stele_error *err)
{
    char text[STELE_OPTION_TEXT_SIZE];
    for (const stele_option *option = stele_option_table; option->name; option++)
        if (stele_options_get(&order->request.options, option, text) &&
            g_strcmp0(text, option->initial) != 0)
            add_field(form, option->name, text);
    const stele_flag *flag = NULL;
    STELE_EACH_FLAG (flag, order->queue_flags)
        add_field(form, flag->name, flag->value);
    for (const stele_input *input = stele_input_table; input->name; input++) {
        size_t count = 0;
        const stele_file *files = stele_request_files(&order->request, input, &count);
        for (size_t i = 0; i < count; i++)
            if (add_file(form, input->name, &files[i], err)) return err->status;
    }
    return STELE_OK;
}

/* Leaves the result in the file. On success the caller frees *job, the job's path. */
static stele_status run_job(char **job, stele_client *client, const stele_cli_order *order, int fd,
                            stele_error *err)
{
    g_autofree char *route = g_strconcat("/v1/", stele_kind_names[order->kind], NULL);
    curl_mime *form = curl_mime_init(client->curl);
    stele_status status = fill_form(form, order, err);
    if (!status) status = stele_client_ask(client, route, form, fd, err);
    curl_mime_free(form);
    if (status) return status;
    const char *link = strstr(stele_curl_header(client->curl, "Link", -1), "/v1/jobs/");
    if (!link) return stele_fail(err, STELE_ERR_IO, "server", "server is not a Stele service");
    *job = g_strndup(link, strcspn(link, ">"));
    return STELE_OK;
}

static stele_status fetch(stele_client *client, const char *job,
                          const stele_destination *destination, int fd, stele_error *err)
{
    g_autofree char *path = g_strconcat(job, "/", destination->route, NULL);
    return stele_client_ask(client, path, NULL, fd, err);
}

/* Its warnings are told whether or not it is saved. */
static stele_status read_report(json_t **report, stele_client *client, const char *job,
                                stele_error *err)
{
    int fd = memfd_create("report", MFD_CLOEXEC);
    if (!fetch(client, job, &stele_destination_table[STELE_DESTINATION_REPORT], fd, err)) {
        *report = lseek(fd, 0, SEEK_SET) == 0 ? json_loadfd(fd, 0, NULL) : NULL;
        if (!*report) stele_fail(err, STELE_ERR_IO, "server", "server sent a broken report");
    }
    close(fd);
    return *report ? STELE_OK : err->status;
}

static stele_status receive_outputs(json_t **report, stele_staged *files, stele_client *client,
                                    const stele_cli_order *order, stele_error *err)
{
    g_autofree char *job = NULL;
    for (int i = 0; stele_destination_table[i].flag; i++) {
        const stele_destination *destination = &stele_destination_table[i];
        const char *path = stele_destination_path(destination, order);
        if (!path) continue;
        if (stele_staged_open(&files[i], path, destination->flag, err) ||
            (job ? fetch(client, job, destination, files[i].fd, err)
                 : run_job(&job, client, order, files[i].fd, err)))
            return err->status;
    }
    return read_report(report, client, job, err);
}

stele_status stele_remote_run(json_t **report, const stele_cli_order *order,
                              const stele_watch *watch, stele_error *err)
{
    int count = STELE_DESTINATION_REPORT;
    while (stele_destination_table[count].flag)
        count++;
    g_autofree stele_staged *files = g_new0(stele_staged, count);
    stele_client client;
    stele_status status = stele_client_open(&client, order->server, watch, err);
    if (!status) status = receive_outputs(report, files, &client, order, err);
    for (int i = 0; !status && i < count; i++)
        status = stele_staged_commit(&files[i], err);
    for (int i = 0; i < count; i++) {
        if (status) stele_staged_withdraw(&files[i]);
        stele_staged_discard(&files[i]);
    }
    stele_client_close(&client);
    return status;
}
