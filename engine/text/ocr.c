#include "engine/text/ocr.h"

#include <dlfcn.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include <glib.h>
#include <tesseract/capi.h>

#include "engine/models/models.h"

#define LIBRARY "libtesseract.so.5"

#define FUNCTIONS(X)                                                                               \
    X(BaseAPICreate)                                                                               \
    X(BaseAPIDelete)                                                                               \
    X(BaseAPIGetIterator)                                                                          \
    X(BaseAPIInit4)                                                                                \
    X(BaseAPIRecognize)                                                                            \
    X(BaseAPISetImage)                                                                             \
    X(BaseAPISetPageSegMode)                                                                       \
    X(BaseAPISetVariable)                                                                          \
    X(DeleteText)                                                                                  \
    X(PageIteratorBoundingBox)                                                                     \
    X(ResultIteratorConfidence)                                                                    \
    X(ResultIteratorDelete)                                                                        \
    X(ResultIteratorGetPageIterator)                                                               \
    X(ResultIteratorGetUTF8Text)                                                                   \
    X(ResultIteratorNext)

struct stele_ocr {
#define DECLARE(name) typeof(Tess##name) *(name);
    FUNCTIONS(DECLARE)
    TessBaseAPI *api;
};

/* Linking it would cost every start of the program some 50 libraries. It stays loaded. */
static bool load_library(stele_ocr *ocr)
{
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool ok = library != NULL;
#define LOAD(name) ok = ok && (ocr->name = dlsym(library, "Tess" #name));
    FUNCTIONS(LOAD)
    return ok;
}

char *stele_ocr_trained_path(const char *name)
{
    g_autofree char *folder = stele_models_folder();
    return g_strdup_printf("%s/ocr/%s.traineddata", folder, name);
}

static bool load_model(stele_ocr *ocr, const char *language)
{
    g_autofree char *trained = stele_ocr_trained_path(language);
    g_autofree char *folder =
        g_file_test(trained, G_FILE_TEST_EXISTS) ? g_path_get_dirname(trained) : NULL;
    /* Inscriptions are abbreviated and unspaced, so dictionaries would only mislead. */
    char *names[] = {"load_system_dawg", "load_freq_dawg", "load_punc_dawg", "load_number_dawg",
                     "tessedit_do_invert"};
    char *values[G_N_ELEMENTS(names)] = {"0", "0", "0", "0", "0"};
    ocr->api = ocr->BaseAPICreate();
    ocr->BaseAPISetVariable(ocr->api, "debug_file", "/dev/null"); /* Or it writes to stderr. */
    if (ocr->BaseAPIInit4(ocr->api, folder, language, OEM_LSTM_ONLY, NULL, 0, names, values,
                          G_N_ELEMENTS(names), FALSE))
        return false;
    ocr->BaseAPISetPageSegMode(ocr->api, PSM_RAW_LINE);
    return true;
}

stele_status stele_ocr_open(stele_ocr **out, const char *language, stele_error *err)
{
    *out = NULL;
    stele_status status = STELE_OK;
    stele_ocr *ocr = calloc(1, sizeof *ocr);
    if (!ocr) return stele_fail_memory(err);

    if (!load_library(ocr))
        status = stele_fail(err, STELE_ERR_MODEL, NULL,
                            "Tesseract 5 (" LIBRARY ") is not installed; "
                            "layer_weights=equal works without it");
    else if (!load_model(ocr, language))
        status = stele_fail(err, STELE_ERR_MODEL, "language",
                            "Tesseract has no usable model named '%s'", language);
    if (status)
        stele_ocr_close(ocr);
    else
        *out = ocr;
    return status;
}

const char *stele_ocr_version(void)
{
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    typeof(TessVersion) *version = library ? dlsym(library, "TessVersion") : NULL;
    return version ? version() : NULL;
}

void stele_ocr_close(stele_ocr *ocr)
{
    if (ocr && ocr->api) ocr->BaseAPIDelete(ocr->api);
    free(ocr);
}

/* Tesseract reports a sign's log-probability, times 5, plus 100. */
static float probability(float confidence)
{
    return expf((confidence - 100) / 5);
}

static void collect_boxes(stele_ocr_line *line, stele_ocr *ocr)
{
    TessResultIterator *at = ocr->BaseAPIGetIterator(ocr->api);
    if (!at) return;
    do {
        char *text = ocr->ResultIteratorGetUTF8Text(at, RIL_SYMBOL);
        stele_ocr_box box = {0};
        int top, bottom;
        if (text && ocr->PageIteratorBoundingBox(ocr->ResultIteratorGetPageIterator(at), RIL_SYMBOL,
                                                 &box.left, &top, &box.right, &bottom)) {
            gunichar sign = g_utf8_get_char(text);
            box.letter = g_unichar_isalpha(sign) ? sign : 0;
            box.confidence = probability(ocr->ResultIteratorConfidence(at, RIL_SYMBOL));
            line->boxes[line->count++] = box;
        }
        ocr->DeleteText(text);
    } while (line->count < STELE_OCR_MOST_BOXES && ocr->ResultIteratorNext(at, RIL_SYMBOL));
    ocr->ResultIteratorDelete(at);
}

unsigned char stele_ocr_level(float value)
{
    return (unsigned char)lroundf(255 * stele_clampf(value, 0, 1));
}

stele_status stele_ocr_read(stele_ocr_line *line, stele_ocr *ocr, const stele_plane *picture,
                            stele_error *err)
{
    line->count = 0;
    unsigned char *bytes = malloc(stele_plane_area(picture));
    if (!bytes) return stele_fail_memory(err);
    for (size_t i = 0; i < stele_plane_area(picture); i++)
        bytes[i] = stele_ocr_level(picture->values[i]);
    ocr->BaseAPISetImage(ocr->api, bytes, picture->width, picture->height, 1, picture->width);
    free(bytes); /* Tesseract keeps a copy. */

    /* It asks for four threads whatever the machine, and they spend their time waiting. This
     * setting is undone afterwards, where OMP_THREAD_LIMIT would hold the network back too. */
    int levels = omp_get_max_active_levels();
    omp_set_max_active_levels(0);
    int failed = ocr->BaseAPIRecognize(ocr->api, NULL);
    omp_set_max_active_levels(levels);
    if (failed) return stele_fail(err, STELE_ERR_MODEL, NULL, "Tesseract failed to read a line");
    collect_boxes(line, ocr);
    return STELE_OK;
}
