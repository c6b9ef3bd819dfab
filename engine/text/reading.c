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
    if (g_str_has_prefix(text, "{\\rtf"))
        stele_draft_fail(&draft, "this is rich text; save the file as plain text in UTF-8");
    else if (stele_epidoc_detect(text))
        stele_epidoc_parse(&draft, text);
    else if (stele_leiden_plus_detect(text))
        stele_leiden_plus_parse(&draft, text);
    else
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
