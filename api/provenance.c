#include "api/provenance.h"

#include <lcms2.h>
#include <openjpeg.h>
#include <png.h>
#include <tiffio.h>
#include <vips/vips.h>
#include <zlib.h>

#include "api/build.h"
#include "engine/version.h"

static json_t *source_json(const stele_source *source)
{
    if (!source->name) return json_null();
    if (!source->width)
        return json_pack("{s:s, s:s}", "name", source->name, "sha256", source->sha256);
    return json_pack("{s:s, s:s, s:i, s:i, s:o}", "name", source->name, "sha256", source->sha256,
                     "width", source->width, "height", source->height, "scale",
                     number(source->scale));
}

static json_t *metric_weights_json(const stele_metrics *metrics)
{
    json_t *array = json_array();
    for (int network = 0; network < STELE_LPIPS_NETWORKS; network++)
        for (size_t i = 0; i < G_N_ELEMENTS(*metrics->weights); i++) {
            const stele_weights_used *used = &metrics->weights[network][i];
            if (used->name)
                array = append(array,
                               json_pack("{s:s, s:s}", "name", used->name, "sha256", used->sha256));
        }
    return array;
}

/* Of all that can change a result's bytes or a score. */
static json_t *versions_json(const stele_findings *findings)
{
    const char *tiff = TIFFGetVersion() + strcspn(TIFFGetVersion(), G_CSET_DIGITS);
    int lcms = cmsGetEncodedCMMversion();
    bool read = *findings->widths.language || *findings->metrics.language;
    return json_pack("{s:s, s:s, s:s, s:s, s:s%, s:s, s:o, s:s*}", "stele", STELE_VERSION,
                     "libvips", vips_version_string(), "libpng", png_get_libpng_ver(NULL), "zlib",
                     zlibVersion(), "libtiff", tiff, strcspn(tiff, "\n"), "openjpeg", opj_version(),
                     "lcms2", json_sprintf("%d.%d", lcms / 1000, lcms % 1000 / 10), "tesseract",
                     read ? stele_ocr_version() : NULL);
}

json_t *stele_provenance_json(const stele_findings *findings)
{
    const stele_synthesis *synthesis = &findings->synthesis;
    json_t *exemplars = json_array();
    for (int i = 0; i < findings->exemplar_count; i++)
        exemplars = append(exemplars, source_json(&findings->exemplars[i]));
    json_t *object = json_pack("{s:o, s:o, s:o}", "image", source_json(&findings->image), "mask",
                               source_json(&findings->mask), "exemplars", exemplars);
    if (*findings->result_sha256)
        object = put(object, "result",
                     json_pack("{s:s, s:s}", "media_type", findings->media_type, "sha256",
                               findings->result_sha256));
    object = put(object, "face", source_json(&findings->face));
    object = put(object, "transcription", source_json(&findings->transcription));
    object = put(object, "letters", source_json(&findings->letters));
    object = put(object, "exemplar_letters", source_json(&findings->exemplar_letters));
    object = put(object, "reference", source_json(&findings->reference));
    object = put(object, "reference_text", source_json(&findings->reference_text));
    if (findings->before.name) object = put(object, "before", source_json(&findings->before));
    object = put(object, "metric_weights", metric_weights_json(&findings->metrics));
    object = put(object, "versions", versions_json(findings));
    if (*findings->model_sha256)
        object = put(object, "model",
                     json_pack("{s:s, s:s}", "name", findings->options.model, "sha256",
                               findings->model_sha256));
    if (!synthesis->device.kind) return object;
    if (synthesis->backbone)
        object = put(object, "weights",
                     json_pack("{s:s, s:s, s:s?}", "name", synthesis->backbone, "sha256",
                               synthesis->sha256, "revision",
                               *synthesis->revision ? synthesis->revision : NULL));
    return put(object, "device",
               json_pack("{s:s, s:s}", "model", synthesis->device.model, "libraries",
                         synthesis->device.libraries));
}
