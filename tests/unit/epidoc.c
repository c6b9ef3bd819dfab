#include <glib.h>

#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

#define TEI(body)                                                                                  \
    "<TEI xmlns='http://www.tei-c.org/ns/1.0'><teiHeader>header</teiHeader><text><body>" body      \
    "<div type='translation'>words</div></body></text></TEI>"
#define EDITION(attributes, text) "<div type='edition' " attributes "><ab>" text "</ab></div>"
#define LINE(text) TEI(EDITION("", "<lb n='1'/>" text))

static const transcription readings[] = {
    {LINE("ab\n  <lb n='2' break='no'/>c<!-- no -->d <lb/>&#x3b5;<![CDATA[ζ]]>"),
     "1 AB- | 2 CD | 3 ΕΖ"},
    {LINE("a<supplied reason='lost'>b</supplied>c<supplied reason='lost' cert='low'>d</supplied>"
          "<unclear>e</unclear><supplied reason='omitted'>f</supplied>"),
     "1 A[B]C[D?]Ẹ"},
    {LINE("<supplied reason='lost'><expan><abbr>f</abbr><ex>ilio</ex></expan> "
          "<supplied reason='subaudible'><unclear>et</unclear></supplied>g</supplied>"),
     "1 [F G]"},
    {LINE(
         "<choice> <corr>a</corr> <sic>b</sic> </choice><choice><orig>c</orig><reg>d</reg></choice>"
         "<app><rdg>e<lb n='9'/></rdg><lem>f</lem></app><surplus>g</surplus><note>h</note>"
         "<choice><expan>Titus</expan><abbr>T</abbr></choice><corr>i</corr>"),
     "1 BCFGT"},
    {LINE("<choice><orig>abd</orig><reg>ab<lb n='2' break='no'/>cd</reg></choice>"), "1 AB- | 2 D"},
    {LINE("<choice><orig>a<lb n='2'/>b</orig><reg>c<lb n='2'/>d</reg></choice>"), "1 A | 2 B"},
    {LINE(
         "a<gap reason='lost' quantity='3' unit='character'/>b<gap reason='lost' extent='unknown'/>"
         "c<gap reason='illegible' atLeast='1' atMost='3'/>d<gap reason='omitted' quantity='1'/>"
         "e<gap reason='lost' quantity='4' unit='cm'/><space quantity='2' unit='character'/>"),
     "1 A[.3]B[---]C++DE[---](vac. 2)"},
    {LINE("a<gap reason='lost' quantity='2' unit='line'/><lb n='4'/>b"), "1 A | 2 [---] | 4 B"},
    {LINE("<g ref='#leaf'>x</g><expan><ex>δραχμαί</ex></expan><expan><abbr><am>DD</am></abbr>"
          "<ex>omini</ex></expan><hi rend='ligature'>mae</hi><add place='above'>s</add>"),
     "1 ••DDM͡A͡E\\S/"},
    {LINE("<del rend='erasure'>a<supplied reason='lost'>b</supplied></del>"
          "<subst><add place='inline'>c</add><del rend='corrected'>d</del></subst>"
          "<subst><add place='above'>e</add><del rend='erasure'>f</del></subst>"),
     "1 〚A[B]〛C〚F〛\\E/"},
    {LINE("a\n<wonder>b</wonder>"),
     "1 A B ! transcription, line 2: <wonder> is unknown, and its text is read as it stands"},
    /* Parts and editions. */
    {TEI("<div type='edition'><head>title</head><div type='textpart'><div type='textpart'><ab>"
         "<lb n='1'/>a</ab></div></div><div type='textpart'><ab><lb n='2'/>b<cb/><lb n='3'/>c"
         "<milestone unit='face'/>d<lb/>e</ab></div></div>"),
     "1 A || 2 B || 3 CD | 4 E"},
    {TEI(EDITION("xml:lang='la'", "a") EDITION("xml:lang='grc'", "β")), "1 A || 1 Β"},
    {TEI(EDITION("subtype='reconstruction'", "a") EDITION("", "b")),
     "1 B ! transcription, line 1: the edition of subtype 'reconstruction' is passed over for the "
     "primary one"},
    {TEI("<div type='edition'><lg><l n='7'>a</l><l>b</l></lg></div>"), "7 A | 8 B"},
    {TEI("<div type='edition'><lg><l><lb/>a</l><l>b</l></lg></div>"), "1 A B"},
    /* As people save and paste it. */
    {"\uFEFF\r\n<?xml version='1.0' encoding='UTF-16'?>\r\n" LINE("ά"), "1 Α"},
    {"<!DOCTYPE TEI SYSTEM 'absent.dtd' [<!ENTITY unused 'x'>]>" LINE("a&amp;b"), "1 AB"},
    {"<lb n='3'/>a<supplied reason=\"lost\">b</supplied>", "3 A[B]"},
    {"<t:div xmlns:t='urn:x' type='edition'><t:lb/>a</t:div>", "1 A"},
};

static const transcription faults[] = {
    {LINE("a\n<supplied>b\n</unclear>\n\n"), "line 3: the XML is broken: Opening and ending tag"},
    {"\n<?xml version='1.0'?>\n<TEI>\n<", "line 4: the XML is broken"},
    {LINE("a\n&nbsp;"), "line 2: the XML is broken: Entity 'nbsp'"},
    {"<?xml version='1.0'?><html><p>a</p></html>", "no <div type=\"edition\">"},
    {TEI(""), "no <div type=\"edition\">"},
    {LINE(""), "no text"},
};

START_TEST(epidoc_gives_the_objects_letters)
{
    assert_read_as(readings[_i]);
}
END_TEST

START_TEST(a_fault_in_epidoc_names_its_line)
{
    assert_refused_with(faults[_i]);
}
END_TEST

START_TEST(no_other_file_is_read)
{
    static const char definition[] = "<!ENTITY word 'secret'>";
    const char *words = scratch_write("words", "secret", 6);
    const char *dtd = scratch_write("words.dtd", definition, sizeof definition - 1);
    const char *const doctypes[] = {
        keep(g_strdup_printf("[<!ENTITY word SYSTEM '%s'>]", words)),
        keep(g_strdup_printf("SYSTEM '%s'", dtd)),
        keep(g_strdup_printf("[<!ENTITY %% outer SYSTEM '%s'> %%outer;]", dtd)),
    };
    for (int i = 0; i < COUNT(doctypes); i++)
        assert_refused_with((transcription){
            keep(g_strdup_printf("<!DOCTYPE TEI %s>" LINE("a&word;"), doctypes[i])), "word"});
}
END_TEST

START_TEST(an_entity_bomb_is_not_expanded)
{
    g_autoptr(GString) bomb = g_string_new("<!DOCTYPE TEI [<!ENTITY e0 'a'>");
    for (int i = 1; i <= 60; i++)
        g_string_append_printf(bomb, "<!ENTITY e%d '&e%d;&e%d;'>", i, i - 1, i - 1);
    g_string_append(bomb, "]>" LINE("<w lemma='&e60;'>&e60;</w>"));
    assert_refused_with((transcription){bomb->str, "entities are not expanded"});
}
END_TEST

TESTS(epidoc)
{
    tcase_add_loop_test(tests, epidoc_gives_the_objects_letters, 0, COUNT(readings));
    tcase_add_loop_test(tests, a_fault_in_epidoc_names_its_line, 0, COUNT(faults));
    tcase_add_test(tests, no_other_file_is_read);
    tcase_add_test(tests, an_entity_bomb_is_not_expanded);
}
