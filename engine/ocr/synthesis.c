#include "engine/ocr/synthesis.h"

#include "engine/image/boxes.h"

enum { HEIGHT = STELE_EXCERPT_LETTER_HEIGHT, DEPTH = 2 * HEIGHT };
enum { FEWEST_LETTERS = 4, MOST_LETTERS = 9, FEATHER = 3 };

/* A mirror gives these the same shape in another light. */
static const char UPRIGHT_AXIS[] = "AHIMOTVXYΑΔΗΘΙΛΜΞΟΤΥΦΧΨΩ", LEVEL_AXIS[] = "CDEHIOXΕΗΘΙΞΟΣΦΧ";
static const char TURNABLE[] = "NSZΖΝ";

/* Some columns of a phrase. */
typedef struct {
    const stele_phrase *phrase;
    float left, right;
    int letters;
    bool mirrored, upended;
} piece;

/* Pieces side by side. */
typedef struct {
    piece pieces[MOST_LETTERS];
    int count;
    GString *text;
} composition;

static float between(stele_line_maker *maker, float least, float most)
{
    return least + (most - least) * stele_random_uniform(&maker->random);
}

static bool chance(stele_line_maker *maker, float probability)
{
    return stele_random_uniform(&maker->random) < probability;
}

static uint32_t taught(const stele_line_maker *maker, const stele_phrase *phrase, int index)
{
    return stele_letter_twin(phrase->letters[index].letter, maker->script);
}

static unsigned times_found(const stele_line_maker *maker, uint32_t letter)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(maker->found, GUINT_TO_POINTER(letter)));
}

/* By the root of its letters' number, so that one long text does not crowd out the other hands. */
static const stele_specimen *pick_specimen(stele_line_maker *maker)
{
    for (;;) {
        int index = stele_random_below(&maker->random, (int)maker->specimens->len);
        const stele_specimen *specimen = &g_array_index(maker->specimens, stele_specimen, index);
        if (chance(maker, sqrtf((float)specimen->letters / (float)maker->most_letters)))
            return specimen;
    }
}

/* Returns the phrase, and in *index its letter. */
static const stele_phrase *pick_letter(int *index, stele_line_maker *maker,
                                       const stele_specimen *specimen)
{
    const stele_phrase *phrase = &g_array_index(specimen->phrases, stele_phrase, 0);
    for (*index = stele_random_below(&maker->random, specimen->letters); *index >= phrase->count;
         phrase++)
        *index -= phrase->count;
    return phrase;
}

/* Jobs read from one side of the face to the other, so bare margins must be learnt too. */
static void add_piece(composition *line, stele_line_maker *maker, const stele_phrase *phrase,
                      int first, int count)
{
    int last = first + count - 1;
    piece *added = &line->pieces[line->count++];
    *added =
        (piece){phrase, phrase->letters[first].left, phrase->letters[last].right, .letters = count};
    if (first == 0 && phrase->opens && chance(maker, 0.5F)) added->left *= between(maker, 0, 1);
    if (last == phrase->count - 1 && phrase->closes && chance(maker, 0.5F))
        added->right = between(maker, added->right, (float)phrase->grey.width);
    for (int i = first; i <= last; i++)
        g_string_append_unichar(line->text, taught(maker, phrase, i));
}

static void add_stretch(composition *line, stele_line_maker *maker, const stele_specimen *specimen,
                        int wanted)
{
    int middle = 0;
    const stele_phrase *phrase = pick_letter(&middle, maker, specimen);
    int count = MIN(wanted, phrase->count);
    add_piece(line, maker, phrase, CLAMP(middle - count / 2, 0, phrase->count - count), count);
}

/* Of two letters the rarer is taken, or the model would hardly meet some. */
static void add_glyph(composition *line, stele_line_maker *maker, const stele_specimen *specimen)
{
    int index = 0, other_index = 0;
    const stele_phrase *phrase = pick_letter(&index, maker, specimen);
    const stele_phrase *other = pick_letter(&other_index, maker, specimen);
    if (times_found(maker, taught(maker, other, other_index)) <
        times_found(maker, taught(maker, phrase, index))) {
        phrase = other;
        index = other_index;
    }
    add_piece(line, maker, phrase, index, 1);
    piece *glyph = &line->pieces[line->count - 1];
    uint32_t letter = phrase->letters[index].letter;
    bool turned = g_utf8_strchr(TURNABLE, -1, letter) && chance(maker, 0.3F);
    glyph->mirrored = turned || (g_utf8_strchr(UPRIGHT_AXIS, -1, letter) && chance(maker, 0.3F));
    glyph->upended = turned || (g_utf8_strchr(LEVEL_AXIS, -1, letter) && chance(maker, 0.3F));
}

/* How a whole line differs from its stone's. */
typedef struct {
    float stretch, slant;
    float sign; /* -1 changes light for shadow, as a lamp on the other side would. */
} distortion;

/* The trainer would wait for ever for a line with room for its letters. */
static float width_of(const piece *part, distortion how)
{
    return fmaxf(part->right - part->left, (float)part->letters * HEIGHT / 5) * how.stretch;
}

/* Adds a piece, less its own brightness, from column `start` on. It fades into its neighbours. */
static void lay_piece(stele_plane *grey, stele_plane *damage, const piece *part, float start,
                      distortion how, stele_line_maker *maker)
{
    const stele_phrase *phrase = part->phrase;
    float width = width_of(part, how), middle = (part->left + part->right) / 2;
    float across = (part->mirrored ? -1.0F : 1.0F) / how.stretch;
    float down = (part->upended ? -1.0F : 1.0F) * between(maker, 0.93F, 1.07F);
    float level = (float)phrase->grey.height / 2 + between(maker, -0.05F, 0.05F) * HEIGHT;
    float tone =
        stele_plane_mean_in(&phrase->grey, stele_box_around(middle, level, HEIGHT, HEIGHT * 1.4F));
    for (int y = 0; y < DEPTH; y++) {
        float below = (float)(y - HEIGHT), left = start - how.slant * below;
        int end = MIN((int)(left + width) + FEATHER + 1, grey->width);
        for (int x = MAX((int)left - FEATHER, 0); x < end; x++) {
            float along = (float)x - left - width / 2, inside = width / 2 - fabsf(along);
            float weight = CLAMP(0.5F + inside / (2 * FEATHER), 0, 1);
            float u = middle + across * along, v = level + down * below;
            stele_plane_row(grey, y)[x] +=
                weight * how.sign * (stele_plane_sample(&phrase->grey, u, v) - tone);
            stele_plane_row(damage, y)[x] += weight * stele_plane_sample(&phrase->damage, u, v);
        }
    }
}

/* Blurs the line or gives it grain, as worn and rough stones have. */
static void weather(stele_plane *grey, stele_line_maker *maker)
{
    if (chance(maker, 0.15F))
        stele_plane_replace(grey, stele_plane_blur(grey, between(maker, 0.6F, 1.2F)));
    if (!grey->values || chance(maker, 0.6F)) return;
    float squares = 0, size = between(maker, 2, 6);
    for (size_t i = 0; i < stele_plane_area(grey); i++)
        squares += grey->values[i] * grey->values[i];
    stele_plane grain = stele_plane_new((int)((float)grey->width / size) + 1, (int)(DEPTH / size));
    for (size_t i = 0; grain.values && i < stele_plane_area(&grain); i++)
        grain.values[i] = stele_random_normal(&maker->random);
    stele_plane_replace(&grain, stele_plane_resize(&grain, grey->width, grey->height));
    float contrast = sqrtf(squares / (float)stele_plane_area(grey));
    stele_plane_add(grey, contrast * between(maker, 0, 0.6F), &grain);
    stele_plane_release(&grain);
}

/* A job finds a line's height and course only roughly, and so does this. */
static stele_plane render(const composition *line, stele_line_maker *maker)
{
    distortion how = {.stretch = expf(between(maker, -0.15F, 0.3F))};
    how.slant = between(maker, -0.12F, 0.12F);
    how.sign = chance(maker, 0.15F) ? -1 : 1;
    float length = 0;
    for (int i = 0; i < line->count; i++)
        length += width_of(&line->pieces[i], how);
    int width = (int)length + 2 * FEATHER;
    stele_plane grey = stele_plane_new(width, DEPTH), damage = stele_plane_new(width, DEPTH);
    float start = FEATHER;
    for (int i = 0; grey.values && damage.values && i < line->count; i++) {
        lay_piece(&grey, &damage, &line->pieces[i], start, how, maker);
        start += width_of(&line->pieces[i], how);
    }
    weather(&grey, maker);

    stele_band band = {.x = (float)width / 2, .height = HEIGHT * between(maker, 0.88F, 1.18F)};
    band.y = HEIGHT * between(maker, 0.92F, 1.08F);
    band.slope = between(maker, -0.015F, 0.015F);
    stele_excerpt excerpt = {0};
    if (!grey.values || !damage.values ||
        !stele_excerpt_cut(&excerpt, &(stele_sheet){&grey, &damage, HEIGHT, 1}, &band,
                           (float)width))
        stele_plane_release(&excerpt.line);
    stele_plane_release(&excerpt.lost);
    stele_plane_release(&damage);
    stele_plane_release(&grey);
    return excerpt.line;
}

stele_plane stele_line_maker_next(stele_line_maker *maker, GString *text)
{
    const stele_specimen *specimen = pick_specimen(maker);
    int count =
        FEWEST_LETTERS + stele_random_below(&maker->random, MOST_LETTERS - FEWEST_LETTERS + 1);
    composition line = {.text = text};
    if (chance(maker, 0.5F))
        add_stretch(&line, maker, specimen, count);
    else
        while (line.count < count)
            add_glyph(&line, maker, specimen);
    return render(&line, maker);
}

void stele_line_maker_start(stele_line_maker *maker, const GArray *specimens, uint64_t seed)
{
    const stele_specimen *all = &g_array_index(specimens, stele_specimen, 0);
    g_autofree char *text = stele_specimens_text(all, specimens->len);
    *maker = (stele_line_maker){specimens, stele_text_script(text),
                                .found = g_hash_table_new(NULL, NULL), .random = {seed}};
    GString *alphabet = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        uint32_t letter = stele_letter_twin(g_utf8_get_char(at), maker->script);
        if (!times_found(maker, letter)) g_string_append_unichar(alphabet, letter);
        g_hash_table_insert(maker->found, GUINT_TO_POINTER(letter),
                            GUINT_TO_POINTER(times_found(maker, letter) + 1));
    }
    maker->alphabet = g_string_free(alphabet, false);
    for (unsigned i = 0; i < specimens->len; i++)
        maker->most_letters = MAX(maker->most_letters, all[i].letters);
}

void stele_line_maker_release(stele_line_maker *maker)
{
    g_clear_pointer(&maker->found, g_hash_table_unref);
    g_clear_pointer(&maker->alphabet, g_free);
}
