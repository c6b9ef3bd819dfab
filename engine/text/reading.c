#include "engine/text/reading.h"

#include "engine/text/document.h"
#include "engine/text/notations.h"

enum { MOST_MEGABYTES = 8 };

stele_status stele_reading_load(stele_reading *out, const stele_file *file, stele_error *err)
{
    *out = (stele_reading){0};
    char *text = NULL;
    stele_status status = stele_document_load(&text, file, "transcription", MOST_MEGABYTES, err);
    if (status) return status;
    stele_draft draft;
    stele_draft_begin(&draft, err);
    stele_leiden_parse(&draft, text);
    g_free(text);
    return stele_draft_finish(&draft, out);
}

void stele_reading_release(stele_reading *reading)
{
    for (int i = 0; i < reading->warning_count; i++)
        g_free(reading->warnings[i]);
    g_free((void *)reading->warnings);
    g_free(reading->signs);
    g_free(reading->lines);
    *reading = (stele_reading){0};
}
