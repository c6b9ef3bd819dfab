#include "engine/request.h"

#include <glib.h>

#define INPUT(field) .name = #field, .offset = offsetof(stele_request, field)

const stele_input stele_input_table[] = {
    {INPUT(image),
     .required = {[STELE_KIND_RESTORE] = true,
                  [STELE_KIND_ALIGN] = true,
                  [STELE_KIND_DETECT] = true,
                  [STELE_KIND_EVALUATE] = true},
     .help = "The photograph; the same as IMAGE"},
    {INPUT(mask), .required = {[STELE_KIND_RESTORE] = true},
     .help = "Light where the picture is damaged; or ask for one with mask_from"},
    {INPUT(face), .help = "Light where the written face is; found when absent"},
    {.name = "exemplar",
     .repeatable = true,
     .help = "Intact writing by the same hand; repeatable. Without one, the image itself serves"},
    {INPUT(transcription), .is_text = true, .required = {[STELE_KIND_ALIGN] = true},
     .help = "The reading: Leiden, Leiden+ or EpiDoc"},
    {INPUT(letters), .is_text = true,
     .help = "Letter boxes on the image, as COCO; `stele align` writes them for correction"},
    {INPUT(exemplar_letters), .is_text = true,
     .help = "Letter boxes on the exemplars, as COCO, matched by file name"},
    {INPUT(reference), .help = "The undamaged picture, for metrics; the restoration never sees it"},
    {INPUT(reference_text), .is_text = true,
     .help = "The true text, for metrics; the restoration never sees it"},
    {INPUT(before), .help = "For `stele evaluate`: the unrestored picture, scored beside IMAGE"},
    {0},
};

stele_status stele_exemplars_check_count(size_t count, stele_error *err)
{
    int most = stele_limit_get(STELE_LIMIT_EXEMPLARS);
    if (count <= (size_t)most) return STELE_OK;
    return stele_fail(err, STELE_ERR_LIMIT, "exemplar", "a job takes at most %d exemplars", most);
}

const stele_input *stele_input_find(const char *name)
{
    for (const stele_input *input = stele_input_table; input->name; input++)
        if (g_str_equal(input->name, name)) return input;
    return NULL;
}

bool stele_input_is_required(const stele_input *input, stele_kind kind,
                             const stele_options *options)
{
    bool proposed = options->mask_from != STELE_UNSET && g_str_equal(input->name, "mask");
    return input->required[kind] && !proposed;
}

void stele_request_give(stele_request *request, stele_file **room, const stele_input *input,
                        stele_file file)
{
    if (!input->repeatable) {
        G_STRUCT_MEMBER(stele_file, request, input->offset) = file;
        return;
    }
    request->exemplars = *room = g_renew(stele_file, *room, request->exemplar_count + 1);
    (*room)[request->exemplar_count++] = file;
}

const stele_file *stele_request_files(const stele_request *request, const stele_input *input,
                                      size_t *count)
{
    const stele_file *file = G_STRUCT_MEMBER_P(request, input->offset);
    *count = input->repeatable ? request->exemplar_count : file->path != NULL;
    return input->repeatable ? request->exemplars : file;
}
