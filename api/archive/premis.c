#include "api/archive/premis.h"

#include <inttypes.h>

#include "api/archive/markup.h"
#include "api/archive/members.h"

typedef struct {
    GString *xml;
    const json_t *report;
    const stele_bagged *files, *end;
    char *event, *agent; /* Their identifiers. */
} document;

static void write_element(GString *xml, const char *name, const char *suffix, const char *text)
{
    stele_markup(xml, "      <%s%s>%s</%s%s>\n", name, suffix, text, name, suffix);
}

/* role may be NULL. */
static void write_identifier(GString *xml, const char *name, const char *value, const char *role)
{
    stele_markup(xml, "    <%sIdentifier>\n", name);
    write_element(xml, name, "IdentifierType", "local");
    write_element(xml, name, "IdentifierValue", value);
    if (role) write_element(xml, name, "Role", role);
    stele_markup(xml, "    </%sIdentifier>\n", name);
}

static void write_derivation(const document *doc)
{
    g_string_append(doc->xml, "    <relationship>\n"
                              "    <relationshipType>derivation</relationshipType>\n"
                              "    <relationshipSubType>has source</relationshipSubType>\n");
    for (const stele_bagged *file = doc->files; file < doc->end; file++)
        if (file->role == STELE_BAG_SOURCE)
            write_identifier(doc->xml, "relatedObject", file->path, NULL);
    write_identifier(doc->xml, "relatedEvent", doc->event, NULL);
    g_string_append(doc->xml, "    </relationship>\n");
}

static void write_object(const document *doc, const stele_bagged *file)
{
    static const char *const algorithms[STELE_DIGESTS] = {"SHA-256", "SHA-512"};
    GString *xml = doc->xml;
    g_string_append(xml, "  <object xsi:type=\"file\">\n");
    write_identifier(xml, "object", file->path, NULL);
    g_string_append(xml, "    <objectCharacteristics>\n");
    for (int i = 0; i < STELE_DIGESTS; i++)
        stele_markup(xml,
                     "      <fixity>\n        <messageDigestAlgorithm>%s</messageDigestAlgorithm>\n"
                     "        <messageDigest>%s</messageDigest>\n      </fixity>\n",
                     algorithms[i], file->digests[i]);
    stele_markup(xml,
                 "      <size>%" PRId64 "</size>\n      <format><formatDesignation><formatName>%s"
                 "</formatName></formatDesignation></format>\n    </objectCharacteristics>\n"
                 "    <originalName>%s</originalName>\n",
                 file->size, file->media_type, file->path);
    if (file->role == STELE_BAG_OUTCOME) write_derivation(doc);
    if (file->role != STELE_BAG_REFERENCE) write_identifier(xml, "linkingEvent", doc->event, NULL);
    g_string_append(xml, "  </object>\n");
}

static void write_outcome(const document *doc)
{
    const json_t *warning = NULL;
    bool review = json_is_true(stele_member(doc->report, "needs_review"));
    stele_markup(doc->xml, "    <eventOutcomeInformation>\n      <eventOutcome>%s</eventOutcome>\n",
                 review ? "warning" : "success");
    STELE_EACH (warning, stele_member(doc->report, "warnings")) {
        stele_markup(doc->xml,
                     "      <eventOutcomeDetail><eventOutcomeDetailNote>%s: %s"
                     "</eventOutcomeDetailNote></eventOutcomeDetail>\n",
                     stele_member_text(warning, "code"), stele_member_text(warning, "detail"));
    }
    g_string_append(doc->xml, "    </eventOutcomeInformation>\n");
}

static void write_event(const document *doc, const char *time)
{
    GString *xml = doc->xml;
    char *options = json_dumps(stele_member(doc->report, "options"), 0);
    g_string_append(xml, "  <event>\n");
    write_identifier(xml, "event", doc->event, NULL);
    stele_markup(xml,
                 "    <eventType>creation</eventType>\n    <eventDateTime>%s</eventDateTime>\n"
                 "    <eventDetailInformation><eventDetail>Digital restoration. %s Options: %s"
                 "</eventDetail></eventDetailInformation>\n",
                 time, stele_member_text(doc->report, "statement"), options ? options : "");
    free(options);
    write_outcome(doc);
    write_identifier(xml, "linkingAgent", doc->agent, "executing program");
    for (const stele_bagged *file = doc->files; file < doc->end; file++)
        if (file->role == STELE_BAG_SOURCE || file->role == STELE_BAG_OUTCOME)
            write_identifier(xml, "linkingObject", file->path,
                             file->role == STELE_BAG_SOURCE ? "source" : "outcome");
    g_string_append(xml, "  </event>\n");
}

GBytes *stele_premis_xml(const json_t *report, const GArray *files, GDateTime *finished)
{
    const char *version = stele_member_text(report, "provenance/versions/stele");
    g_autofree char *time = g_date_time_format(finished, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *agent = g_strconcat("stele-", version, NULL);
    g_autofree char *event = g_strdup_printf(
        "restoration-%.16s-%s", stele_member_text(report, "provenance/result/sha256"), time);
    const stele_bagged *first = (const stele_bagged *)files->data;
    document doc = {g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                                 "<premis xmlns=\"http://www.loc.gov/premis/v3\"\n"
                                 "    xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"\n"
                                 "    xsi:schemaLocation=\"http://www.loc.gov/premis/v3 "
                                 "https://www.loc.gov/standards/premis/premis.xsd\"\n"
                                 "    version=\"3.0\">\n"),
                    report,
                    first,
                    first + files->len,
                    event,
                    agent};
    for (const stele_bagged *file = doc.files; file < doc.end; file++)
        if (file->role != STELE_BAG_RECORD) write_object(&doc, file);
    write_event(&doc, time);
    g_string_append(doc.xml, "  <agent>\n");
    write_identifier(doc.xml, "agent", agent, NULL);
    stele_markup(doc.xml,
                 "    <agentName>Stele</agentName>\n    <agentType>software</agentType>\n"
                 "    <agentVersion>%s</agentVersion>\n  </agent>\n</premis>\n",
                 version);
    return g_string_free_to_bytes(doc.xml);
}
