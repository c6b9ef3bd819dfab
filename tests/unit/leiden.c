#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

#define TITLE " ! transcription, line 1: this line is taken for a title, and left out"

static const transcription readings[] = {
    /* Folding. */
    {"Julius, uxori: 'bene'.", "1 IVLIVS VXORI BENE"},
    {"ᾠδῇ τῶι ϲοφὸς ΣΟΦΟϹ ϑϐ", "1 ΩΔΗ ΤΩΙ ΣΟΦΟΣ ΣΟΦΟΣ ΘΒ"},
    {"ἐπʼ αὐτῷ δ’ ἄρ᾽ ιβʹ", "1 ΕΠ ΑΥΤΩ Δ ΑΡ ΙΒ"},
    {"ὁ λoγοc", "1 Ο ΛΟΓΟΣ"},
    {"Rοma Ⅻ in ΧΡo", "1 ROMA XII IN ΧΡO"},
    {"\u1EA1\u1E05c a\u0323b\u0323c ά\u0323 α\u0323\u0301", "1 ẠḄC ẠḄC Α̣ Α̣"},
    {"a\u0361e a\u0332b", "1 A͡E [A]B"},
    {"\uFEFFab\u00A0c\u200Bd\r\nef\rgh\r\n\r\n", "1 AB CD | 2 EF | 3 GH"},
    /* Brackets. */
    {"Au[gus]to [pio?] [fe(?)]li[ci](?)", "1 AV[GVS]TO [PIO FE?]LI[CI?]"},
    {"co(n)s(ul) [Aug(usti) f(ilius)] (sic) (!) (a (b) c)", "1 COS [AVG F]"},
    {"[Au]g(ust[i) f]", "1 [AV]G [F]"},
    {"fe<c>it ⟨e⟩t {t}u <e=F>t <<ab>>", "1 FEIT T TV FT AB"},
    {"[[ab]] 〚cd〛 ⟦ef⟧", "1 〚AB CD EF〛"},
    {"[[[ab]]] x [[a[b]]] x [a[[b]]]", "1 〚[AB]〛 X 〚A[B]〛 X [A]〚[B]〛"},
    {"a\\b/c ⌜de⌝f", "1 A\\B/C ++F"},
    {"a[b\nc]d 〚e-\nf〛", "1 A[B] | 2 [C]D 〚E〛- | 3 〚F〛"},
    {"]αβ[\n] γδ [\n---]εζ[---", "1 [---]ΑΒ[---] | 2 [---] ΓΔ [---] | 3 [---]ΕΖ[---]"},
    {"ab[\ncd]e", "1 AB | 2 [CD]E"},
    /* Stretches. */
    {"a[...]b[. . . .]c[…]d[.]e[.5]f", "1 A[.3]B[.4]C[.3]D[.1]E[.5]F"},
    {"a[---]b[- - -]c[— —]d[ ]e[3]f[?]g", "1 A[---]B[---]C[---]D [---]E[---]F[---]G"},
    {"a[c. 5]b[- - ca. 7 - -]c[..c.4-6..]d[±3]e[....9....]", "1 A[.5]B[.7]C[.5]D[.3]E[.9]"},
    {"[--- ab ---] [a..b] [Aug. f.]", "1 [---] [AB] [---] [A][.2][B AVG F]"},
    {"a+++b..c \u0323 \u0323d///e", "1 A+++B++C ++D+++E"},
    {"a[\u00A0\u0323\u00A0\u0323]b", "1 A [.2]B"},
    {"a[b c?] [- ca.? -]", "1 A[B C?] [---]"},
    {"- - - - - -\nab", "1 [---] | 2 AB"},
    {"a vacat b (vac.) c vac. 3 d (vac. c. 4)", "1 A (vac.) B (vac.) C (vac. 3) D (vac. 4)"},
    {"a vacat 0.05 m b (vac. c. 4-5 cm) c vac. 0,12 d", "1 A (vac.) B (vac.) C (vac.) D"},
    {"vacat 0.05m\nAB VACAT CD", "1 (vac.) | 2 AB (vac.) CD"},
    {"b vac. 3 m(erenti)", "1 B (vac. 3) M"},
    {"α vv β v γ", "1 Α (vac. 2) Β (vac. 1) Γ"},
    {"v a vacuus vac[uus] vac(ans)", "1 V A VACVVS VAC[VVS] VAC"},
    /* Symbols. */
    {"D·M · S ❦ ((centuria)) |(centuria)", "1 D•M • S • • •"},
    {"λόγος· καὶ · ὁ", "1 ΛΟΓΟΣ ΚΑΙ • Ο"},
    {"(ἔτους) β (ἐ)γώ (sic)", "1 • Β ΓΩ"},
    /* Titles. */
    {"IRT 441\nab", "1 AB" TITLE},
    {"Homer, Iliad 11.39-52\n\nαβ", "1 ΑΒ" TITLE},
    {"Front face\n1 ab", "1 AB" TITLE},
    {"  # AE 1990/123\nab", "1 AB" TITLE},
    {"P.Corn. inv. A101\nαβ", "1 ΑΒ" TITLE},
    {"\n\nIRT 441\nab",
     "1 AB ! transcription, line 3: this line is taken for a title, and left out"},
    {"Text:\nab", "1 AB" TITLE},
    {"ab vac. 3\ncd", "1 AB (vac. 3) | 2 CD"},
    {"ab  4\ncd", "4 AB | 5 CD"},
    /* Lines. */
    {"ab\ncd\n5 ef\ngh\n10. ij\n(12)\tkl", "3 AB | 4 CD | 5 EF | 6 GH | 10 II | 12 KL"},
    {"11.39 ab\ncd\n5a ef\n6 a b", "11.39 AB | 11.40 CD | 5a EF | 6 A B"},
    {"ab\ncd\t5\nef", "4 AB | 5 CD | 6 EF"},
    {"ab-\nc[d]-\ne[f-]\ng=\nh - i", "1 AB- | 2 C[D]- | 3 E[F]- | 4 G- | 5 H I"},
    {"ab | c|d ||⁵ ef", "2 AB | 3 C- | 4 D | 5 EF"},
    {"ab / c[d/e]f // gh\n", "1 AB | 2 C[D]- | 3 [E]F || 1 GH"},
    {"ab |\ncd |\n", "1 AB | 2 CD"},
    {"1 ab\n2 cd\n1 ef", "1 AB | 2 CD || 1 EF"},
    {"ab\ncd | ef", "1 AB | 2 CD | 3 EF ! transcription, line 2: both bars and the file's own line "
                    "ends are read as line breaks; use only one of the two"},
};

static const transcription faults[] = {
    {"ab\nc[d\nef", "line 2: '[' is not closed"},
    {"a[b\nc[d]e", "line 1: '[' is not closed"},
    {"ab\r\n\r\ncd]e", "line 3: ']' closes nothing"},
    {"a(b", "line 1: '(' is not closed"},
    {"a\nb)", "line 2: ')' closes nothing"},
    {"[[ab]", "line 1: ']' closes nothing"},
    {"a\n〚b", "line 2: '〚' is not closed"},
    {"a<b", "'<' is not closed"},
    {"a{b", "'{' is not closed"},
    {"ab\nc\xE9", "line 2: this is not UTF-8"},
    {"\xFF\xFE!", "UTF-16"},
    {"{\\rtf1 ab}", "rich text"},
    {" \n(only a note)\n", "no text"},
};

START_TEST(leiden_is_read_as_editors_type_it)
{
    assert_read_as(readings[_i]);
}
END_TEST

START_TEST(a_fault_in_leiden_names_its_line)
{
    assert_refused_with(faults[_i]);
}
END_TEST

TESTS(leiden)
{
    tcase_add_loop_test(tests, leiden_is_read_as_editors_type_it, 0, COUNT(readings));
    tcase_add_loop_test(tests, a_fault_in_leiden_names_its_line, 0, COUNT(faults));
}
