/* What holds of every notation, and `stele read`. */
#include <glib.h>
#include <string.h>

#include "api/reading.h"
#include "engine/random.h"
#include "engine/text/draft.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

enum { LINES = 4, LINE_SIGNS = 12, SIGNS = LINES * LINE_SIGNS };

static bool one_in(stele_random *random, int count)
{
    return !stele_random_below(random, count);
}

/* Stretches never touch, since those of one kind would merge. */
static stele_sign random_sign(stele_random *random, const uint32_t *alphabet, bool may_stretch)
{
    stele_sign sign = {
        .erased = one_in(random, 5), .off_line = one_in(random, 8), .word_ends = one_in(random, 4)};
    if (may_stretch && one_in(random, 3)) {
        sign.kind = STELE_SIGN_SYMBOL + stele_random_below(random, 4);
        sign.extent = sign.kind == STELE_SIGN_SYMBOL ? 0 : stele_random_below(random, 12);
        sign.lost = sign.kind == STELE_SIGN_GAP;
        return sign;
    }
    sign.letter = alphabet[stele_random_below(random, 8)];
    sign.lost = one_in(random, 3);
    sign.doubtful = sign.lost && one_in(random, 3);
    sign.unclear = !sign.lost && one_in(random, 4);
    return sign;
}

/* How a notation wraps a sign in each state, and writes each kind; %d is a number or an extent. */
typedef struct {
    const char *start, *end, *line[2]; /* The second continues a word. */
    const char *erased[2], *off_line[2], *lost[2], *doubtful[2], *unclear[2];
    const char *unknown[STELE_SIGN_VACAT + 1], *counted[STELE_SIGN_VACAT + 1];
    const char *editors;
} notation;

static const notation markups[] = {
    {"<S=.grc<=",
     "=>",
     {"\n%d. ", "\n%d.- "},
     {"〚", "〛"},
     {"||top:", "||"},
     {"[", "]"},
     {"[", "(?)]"},
     {"", "\u0323"},
     {"", "*leaf*", "[.?]", ".?", "vac.?"},
     {"", "", "[.%d]", ".%d", "vac.%d"},
     "<ω>"},
    {"<ab>",
     "</ab>",
     {"<lb n='%d'/>", "<lb n='%d' break='no'/>"},
     {"<del rend='erasure'>", "</del>"},
     {"<add place='above'>", "</add>"},
     {"<supplied reason='lost'>", "</supplied>"},
     {"<supplied reason='lost' cert='low'>", "</supplied>"},
     {"<unclear>", "</unclear>"},
     {"", "<g/>", "<gap reason='lost'/>", "<gap reason='illegible'/>", "<space/>"},
     {"", "", "<gap reason='lost' quantity='%d'/>", "<gap reason='illegible' quantity='%d'/>",
      "<space quantity='%d'/>"},
     "<ex>ω</ex>"},
};

static void write_sign(GString *text, const stele_sign *sign, const notation *in)
{
    bool supplied = sign->letter && sign->lost;
    const char *const *wrappers[] = {
        sign->erased ? in->erased : NULL,
        sign->off_line ? in->off_line : NULL,
        sign->doubtful  ? in->doubtful
        : supplied      ? in->lost
        : sign->unclear ? in->unclear
                        : NULL,
    };
    for (int i = 0; i < COUNT(wrappers); i++)
        if (wrappers[i]) g_string_append(text, wrappers[i][0]);
    if (sign->letter) g_string_append_unichar(text, g_unichar_tolower(sign->letter));
    g_string_append_printf(text, (sign->extent ? in->counted : in->unknown)[sign->kind],
                           sign->extent);
    for (int i = COUNT(wrappers) - 1; i >= 0; i--)
        if (wrappers[i]) g_string_append(text, wrappers[i][1]);
    if (sign->word_ends) g_string_append_printf(text, "%s ", in->editors);
}

static char *write_markup(const stele_sign *signs, const notation *in)
{
    GString *text = g_string_new(in->start);
    for (int i = 0; i < SIGNS; i++) {
        if (i % LINE_SIGNS == 0)
            g_string_append_printf(text, in->line[i && !signs[i - 1].word_ends],
                                   i / LINE_SIGNS + 1);
        write_sign(text, &signs[i], in);
    }
    return g_string_free(g_string_append(text, in->end), FALSE);
}

/* As `stele read` prints it, which must be sound Leiden. */
static char *write_leiden(const stele_reading *reading)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < reading->line_count; i++) {
        g_autofree char *line = stele_reading_line_text(reading, i);
        g_string_append_printf(text, "%s\n", line);
    }
    return g_string_free(text, FALSE);
}

/* Takes the text. */
static void assert_parses_to(char *text, const stele_reading *expected)
{
    stele_reading read;
    stele_error err = {0};
    ck_assert_msg(!transcription_load(&read, text, &err), "%s in %.1500s", err.detail, text);
    json_auto_t *first = stele_reading_json(&read), *second = stele_reading_json(expected);
    ck_assert_msg(json_equal(first, second), "%.1500s", text);
    stele_reading_release(&read);
    g_free(text);
}

START_TEST(a_reading_is_the_same_in_every_notation)
{
    stele_random random = {1};
    stele_sign signs[SIGNS];
    stele_reading_line lines[LINES];
    stele_reading reading = {
        .signs = signs, .sign_count = SIGNS, .lines = lines, .line_count = LINES};
    for (int i = 0; i < LINES; i++)
        lines[i] = (stele_reading_line){{(char)('1' + i)}, 0, i * LINE_SIGNS, LINE_SIGNS};
    for (int round = 0; round < 300; round++) {
        const uint32_t *alphabet = round % 2 ? U"ΑΒΓΙΟΡΣΩ" : U"ABDEMORV";
        for (int i = 0; i < SIGNS; i++)
            signs[i] = random_sign(&random, alphabet, !i || signs[i - 1].letter);
        signs[SIGNS - 1].word_ends = true;
        assert_parses_to(write_leiden(&reading), &reading);
        for (int i = 0; i < COUNT(markups); i++)
            assert_parses_to(write_markup(signs, &markups[i]), &reading);
    }
}
END_TEST

static void assert_sound(const stele_reading *reading)
{
    int next = 0;
    bool sound = reading->line_count > 0;
    for (int i = 0; i < reading->line_count; next += reading->lines[i++].count)
        sound &= reading->lines[i].first == next && reading->lines[i].count > 0 &&
                 *reading->lines[i].number;
    json_auto_t *json = stele_reading_json(reading);
    ck_assert(sound && next == reading->sign_count &&
              (int)json_array_size(json_object_get(json, "lines")) == reading->line_count);
}

/* Bytes alone would rarely get past the check for UTF-8, so most rounds draw whole tokens. */
START_TEST(any_text_gives_a_sound_reading_or_an_error)
{
    static const char *const frames[] = {"%s", "<S=.grc<=%s=>", "<ab>%s</ab>"};
    g_auto(GStrv) tokens = g_strsplit(
        "a,β,ᾧ,v,c,1,25,1. ,2.- , ,\n,\t,.,-,+,?,=,|,/,\\,*,·,\u0323,[,],(,),<,>,{,},〚,〛,[a],(b),"
        "vac,lost,lin,<:,:>,|reg|,|ed|,<:a 3. b|reg|c:>,<:4. a|reg|:>,<#,#>,(¨),<lb/>,<cb/>,"
        "<lb n='ααααααααα'/>,<gap "
        "unit='line'/>,<choice><reg><lb/>a<lb/></reg><sic>b</sic></choice>",
        ",", -1);
    stele_random random = {2};
    for (int round = 0; round < 6000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = stele_random_below(&random, 12); i >= 0; i--)
            if (round % 10)
                g_string_append(text,
                                tokens[stele_random_below(&random, (int)g_strv_length(tokens))]);
            else
                g_string_append_c(text, (char)(1 + stele_random_below(&random, 255)));
        g_autofree char *framed = g_strdup_printf(frames[round % 3], text->str);
        stele_reading reading;
        stele_error err = {0};
        if (transcription_load(&reading, framed, &err))
            ck_assert(err.status == STELE_ERR_INPUT && g_utf8_validate(err.detail, -1, NULL));
        else
            assert_sound(&reading);
        stele_reading_release(&reading);
    }
}
END_TEST

START_TEST(limits_are_kept)
{
    const struct {
        size_t length;
        char filler;
        stele_status status;
    } texts[] = {{STELE_MOST_SIGNS, 'a', STELE_OK},
                 {STELE_MOST_SIGNS + 1, 'a', STELE_ERR_LIMIT},
                 {(8 << 20) + 1, ' ', STELE_ERR_LIMIT}};
    stele_reading reading;
    stele_error err;
    const char *text = keep(g_strnfill(texts[_i].length, texts[_i].filler));
    ck_assert_int_eq(transcription_load(&reading, text, &err), texts[_i].status);
    stele_reading_release(&reading);
}
END_TEST

START_TEST(read_prints_lines_or_json)
{
    static const char text[] = "9 a[b?] / c // d";
    const char *path = scratch_write("text.txt", text, sizeof text - 1);
    ck_assert_str_eq(RUN_STELE("read", path).out,
                     "text part 1\n 9  A[B?]\n10  C\n\ntext part 2\n 1  D\n");

    json_auto_t *json = json_loads(RUN_STELE("read", "--json", path).out, 0, NULL);
    json_auto_t *expected = json_pack(
        "{s:i, s:s, s:s, s:s, s:[{s:s, s:s}, {s:s, s:s, s:b, s:b, s:b}]}", "text_part", 1, "line",
        "9", "text", "A[B?]", "letters", "AB", "signs", "kind", "letter", "character", "A", "kind",
        "letter", "character", "B", "lost", true, "doubtful", true, "word_ends", true);
    ck_assert(json_equal(json_array_get(json_object_get(json, "lines"), 0), expected));

    program_result absent = RUN_STELE("read", scratch_path("absent.txt"));
    ck_assert_int_eq(absent.status, 2);
    ck_assert(strstr(absent.err, "transcription cannot be read"));
}
END_TEST

TESTS(reading)
{
    tcase_add_test(tests, a_reading_is_the_same_in_every_notation);
    tcase_add_test(tests, any_text_gives_a_sound_reading_or_an_error);
    tcase_add_loop_test(tests, limits_are_kept, 0, 3);
    tcase_add_test(tests, read_prints_lines_or_json);
}
