#include "engine/text/elements.h"

#include <stdlib.h>

#include "engine/text/cursor.h"

typedef struct {
    stele_draft *draft;
    bool verses_are_lines; /* The edition has no <lb>. */
    int column_at;         /* How many signs came before the last new column or face, or -1. */
} walk;

static void read_node(walk *w, const xmlNode *node);

static void read_children(walk *w, const xmlNode *node)
{
    for (const xmlNode *child = node->children; child && !w->draft->status; child = child->next)
        read_node(w, child);
}

static void read_nothing(walk *, const xmlNode *)
{
}

static void read_text(walk *w, const xmlNode *node)
{
    uint32_t *pieces = stele_text_split((const char *)node->content);
    for (stele_cursor at = pieces + 1; *at; at++)
        stele_draft_write(w->draft, *at);
    g_free(pieces);
}

static void read_line_break(walk *w, const xmlNode *node)
{
    bool joined =
        stele_xml_has(node, "break", "no") || stele_xml_has(node, "type", "worddiv inWord");
    stele_draft_break(w->draft, joined);
    if (w->column_at == stele_draft_count(w->draft)) stele_draft_divide(w->draft);
    stele_draft_number(w->draft, stele_xml_attribute(node, "n"));
}

static void read_verse(walk *w, const xmlNode *node)
{
    if (w->verses_are_lines) read_line_break(w, node);
    read_children(w, node);
    stele_draft_write(w->draft, ' ');
}

static void read_block(walk *w, const xmlNode *node)
{
    read_children(w, node);
    stele_draft_break(w->draft, false);
}

static void read_division(walk *w, const xmlNode *node)
{
    stele_draft_divide(w->draft);
    read_children(w, node);
    stele_draft_divide(w->draft);
}

/* It begins a part only if a line begins with it, since a line may run across several faces. */
static void read_milestone(walk *w, const xmlNode *node)
{
    if (stele_xml_is(node, "cb pb") || stele_xml_has(node, "unit", "column face side page"))
        w->column_at = stele_draft_count(w->draft);
}

static void read_editors_own(walk *w, const xmlNode *node)
{
    w->draft->muted = true;
    read_children(w, node);
}

static void read_supplied(walk *w, const xmlNode *node)
{
    stele_draft *draft = w->draft;
    draft->muted |= stele_xml_has(node, "reason", "omitted subaudible explanation");
    draft->style.lost = true;
    draft->style.doubtful |=
        stele_xml_has(node, "cert", "low") || stele_xml_child(node, "certainty");
    read_children(w, node);
}

static void read_unclear(walk *w, const xmlNode *node)
{
    w->draft->style.unclear = true;
    read_children(w, node);
}

static void read_deletion(walk *w, const xmlNode *node)
{
    w->draft->style.erased = true;
    read_children(w, node);
}

static bool is_off_line(const xmlNode *addition)
{
    return *stele_xml_attribute(addition, "place") &&
           !stele_xml_has(addition, "place", "inline overstrike unspecified");
}

static void read_addition(walk *w, const xmlNode *node)
{
    w->draft->style.off_line |= is_off_line(node);
    read_children(w, node);
}

static void read_highlight(walk *w, const xmlNode *node)
{
    int first = stele_draft_count(w->draft);
    read_children(w, node);
    if (stele_xml_has(node, "rend", "ligature")) stele_draft_join(w->draft, first);
}

/* A word that is expanded whole was written as a symbol. */
static void read_expansion(walk *w, const xmlNode *node)
{
    int first = stele_draft_count(w->draft);
    read_children(w, node);
    if (stele_draft_count(w->draft) == first && stele_xml_child(node, "ex"))
        stele_draft_add(w->draft, STELE_SIGN_SYMBOL, 0);
}

static void read_symbol(walk *w, const xmlNode *node)
{
    bool blank = stele_xml_has(node, "type", "vacat") || stele_xml_has(node, "ref", "vacat");
    stele_draft_add(w->draft, blank ? STELE_SIGN_VACAT : STELE_SIGN_SYMBOL, 0);
}

static int number_in(const xmlNode *node, const char *name)
{
    long number = strtol(stele_xml_attribute(node, name), NULL, 10);
    return (int)CLAMP(number, 0, STELE_MOST_EXTENT);
}

static int extent_of(const xmlNode *node)
{
    if (*stele_xml_attribute(node, "unit") && !stele_xml_has(node, "unit", "character char chars"))
        return 0;
    int least = number_in(node, "atLeast"), most = number_in(node, "atMost");
    if (least && most) return (least + most + 1) / 2;
    return MAX(number_in(node, "quantity"), number_in(node, "extent"));
}

static void read_stretch(walk *w, const xmlNode *node)
{
    if (stele_xml_has(node, "reason", "omitted")) return;
    stele_sign_kind kind = stele_xml_is(node, "space") ? STELE_SIGN_VACAT
                           : stele_xml_has(node, "reason", "illegible ellipsis")
                               ? STELE_SIGN_ILLEGIBLE
                               : STELE_SIGN_GAP;
    if (stele_xml_has(node, "unit", "line"))
        stele_draft_add_lines(w->draft, kind);
    else
        stele_draft_add(w->draft, kind, extent_of(node));
}

/* Reads `chosen`, and takes only the line breaks of `rival`. Either may be NULL. */
static void read_instead(walk *w, const xmlNode *chosen, const xmlNode *rival)
{
    int first = stele_draft_count(w->draft);
    if (chosen) read_node(w, chosen);
    if (!rival) return;
    stele_draft other;
    stele_draft_begin_rival(&other, w->draft);
    read_children(&(walk){.draft = &other, .column_at = -1}, rival);
    stele_draft_end_rival(&other, w->draft, first);
}

static void read_choice(walk *w, const xmlNode *node)
{
    const xmlNode *chosen = stele_xml_child(node, "sic orig abbr am");
    if (!chosen) chosen = stele_xml_child(node, "unclear seg supplied expan choice");
    read_instead(w, chosen, stele_xml_child(node, "corr reg"));
}

static void read_apparatus(walk *w, const xmlNode *node)
{
    const xmlNode *lemma = stele_xml_child(node, "lem");
    if (lemma)
        read_node(w, lemma);
    else
        stele_draft_warn(w->draft, "<app> has no <lem>, so none of its readings is used");
}

/* What was written over no longer takes room; what was corrected from above does. */
static void read_substitution(walk *w, const xmlNode *node)
{
    const xmlNode *addition = stele_xml_child(node, "add"),
                  *deletion = stele_xml_child(node, "del");
    bool both_stand = !addition || is_off_line(addition);
    if (deletion && both_stand) read_node(w, deletion);
    read_instead(w, addition, both_stand ? NULL : deletion);
}

static const struct {
    const char *names;
    void (*read)(walk *, const xmlNode *);
} readers[] = {
    {"lb", read_line_break},
    {"supplied", read_supplied},
    {"unclear", read_unclear},
    {"gap space", read_stretch},
    {"expan", read_expansion},
    {"ex corr reg", read_editors_own},
    {"choice", read_choice},
    {"app", read_apparatus},
    {"subst", read_substitution},
    {"del", read_deletion},
    {"add", read_addition},
    {"hi", read_highlight},
    {"g figure", read_symbol},
    {"l", read_verse},
    {"ab p", read_block},
    {"div", read_division},
    {"milestone cb pb", read_milestone},
    {"abbr am sic orig lem surplus w num name persName placeName orgName geogName roleName addName "
     "forename surname genName nameLink rs date measure foreign seg q quote cit lg s phr c pc term "
     "ref damage restore list item text body",
     read_children},
    {"rdg note head desc certainty precision handShift anchor link linkGrp ptr bibl wit witDetail "
     "index",
     read_nothing},
};

static void read_element(walk *w, const xmlNode *node)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(readers) && !stele_xml_is(node, readers[i].names))
        i++;
    if (i < G_N_ELEMENTS(readers)) {
        readers[i].read(w, node);
        return;
    }
    stele_draft_warn(w->draft, "<%s> is unknown, and its text is read as it stands",
                     (const char *)node->name);
    read_children(w, node);
}

/* libxml2 refuses more than 256 levels, which bounds the recursion. */
static void read_node(walk *w, const xmlNode *node)
{
    stele_draft *draft = w->draft;
    if (node->type == XML_TEXT_NODE) read_text(w, node);
    if (node->type == XML_ENTITY_REF_NODE)
        stele_draft_fail(draft, "entities are not expanded; write out what &%s; stands for",
                         (const char *)node->name);
    if (node->type != XML_ELEMENT_NODE) return;
    stele_sign style = draft->style;
    bool muted = draft->muted;
    draft->source_line = (int)xmlGetLineNo(node);
    read_element(w, node);
    draft->style = style;
    draft->muted = muted;
}

void stele_elements_read(stele_draft *draft, const xmlNode *edition)
{
    bool has_breaks = false;
    for (const xmlNode *node = edition->children; node && !has_breaks;
         node = stele_xml_next(node, edition, true))
        has_breaks = stele_xml_is(node, "lb");
    read_node(&(walk){.draft = draft, .verses_are_lines = !has_breaks, .column_at = -1}, edition);
}
