#include "engine/options.h"

#include <glib.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "engine/formats/formats.h"
#include "engine/methods.h"
#include "engine/request.h"
#include "engine/text/ocr.h"

#define OPTION(field, type)                                                                        \
    .name = #field, .kind = STELE_OPTION_##type, .offset = offsetof(stele_options, field)
#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

static const char *method_name(int index)
{
    return stele_method_table[index].name;
}

const stele_option stele_option_table[] = {
    {OPTION(method, CHOICE), .choice_at = method_name, .initial = "auto",
     .help = "How to restore: strokes, letters and surface; texture alone; blank surface; or by a "
             "network that learns"},
    {OPTION(damage, CHOICE), CHOICES("auto", "lost", "worn"), .initial = "auto",
     .help = "Whether faint letters survive under the mask; auto decides place by place"},
    {OPTION(mask_from, CHOICE), CHOICES("detector", "reading"),
     .help = "Propose the mask: from what looks like damage, or the reading's lost letters"},
    {OPTION(surface, CHOICE), CHOICES("auto", "strip", "deepfill"), .initial = "auto",
     .help = "Make blank surface from many small patches, one tiled strip, or DeepFillv2"},
    {OPTION(glyphs, CHOICE), CHOICES("best", "random"), .initial = "best",
     .help = "Which intact example of a letter to copy"},
    {OPTION(erasures, CHOICE), CHOICES("keep", "restore"), .initial = "keep",
     .help = "Whether to draw letters that were erased in antiquity"},
    {OPTION(text_part, INTEGER), .min = 1, .max = 100000,
     .help = "Which text part of the edition the image shows, from 1; worked out when absent"},
    {OPTION(lines, TEXT), .max = 63,
     .help = "Which of its lines the image shows, such as 3-7; worked out when absent"},
    {OPTION(iterations, INTEGER), .min = 0, .max = 100000,
     .help = "The most steps of L-BFGS or of training; each method has its default"},
    {OPTION(tolerance, NUMBER), .min = 0, .max = 1, .initial = "0.001",
     .help = "Stop when ten steps lower the loss by less than this share"},
    {OPTION(max_seconds, NUMBER), .min = 0.001, .max = 604800,
     .help = "Stop optimizing this long after the start, and keep the best so far"},
    {OPTION(layer_weights, WEIGHTS), CHOICES("letters", "equal"),
     .help = "Each layer's share of the loss, from shallow to deep; each method has its default"},
    {OPTION(exemplar_rule, CHOICE), CHOICES("min", "mean"), .initial = "min",
     .help = "Match each layer to the nearest exemplar, or to all"},
    {OPTION(init, CHOICE), CHOICES("image", "noise"), .initial = "image",
     .help = "What the damaged pixels start from, in mesa and mesa-paper"},
    {OPTION(backbone, CHOICE), CHOICES("vgg19", "vgg16"),
     .help = "The network: vgg19 where installed, else vgg16"},
    {OPTION(model, NAME), .max = 63,
     .help = "Weights that `stele train` made; without them a learned method trains on the job"},
    {OPTION(network_width, INTEGER), .min = 4, .max = 128,
     .help = "Channels in a learned method's first layers; each method has its default"},
    {OPTION(network_depth, INTEGER), .min = 1, .max = 32,
     .help = "Its layers, blocks or scales; each method has its default"},
    {OPTION(device, CHOICE), CHOICES("auto", "cpu", "cuda"), .initial = "auto",
     .help = "Where to compute; auto takes a GPU if one works"},
    {OPTION(precision, CHOICE), CHOICES("auto", "fp32"), .initial = "auto",
     .help = "The arithmetic; auto takes bf16 where the device has it"},
    {OPTION(letter_height, NUMBER), .min = 4, .max = 10000,
     .help = "The letters' height in pixels; measured when absent"},
    {OPTION(language, NAME), .max = STELE_LANGUAGE_SIZE - 1,
     .help = "The Tesseract model for letter widths; chosen when absent"},
    {OPTION(dilate, INTEGER), .min = 0, .max = 1000, .initial = "0",
     .help = "Widen the mask by this many pixels"},
    {OPTION(seed, INTEGER), .min = 0, .max = INT_MAX, .initial = "0",
     .help = "Seeds every random choice"},
    {OPTION(format, CHOICE), .choice_at = stele_format_choice,
     .help = "The result's format: the image's own, else png, or tiff for CMYK"},
    {OPTION(strict, SWITCH), .initial = "false",
     .help = "Fail, rather than give a result that needs review"},
    {OPTION(identifier, TEXT), .max = STELE_OPTION_TEXT_SIZE - 1,
     .help = "The object's identifier, for the report and the XMP"},
    {OPTION(citation, TEXT), .max = STELE_OPTION_TEXT_SIZE - 1,
     .help = "How to cite the photograph, for the report and the XMP"},
    {OPTION(rights, TEXT), .max = STELE_OPTION_TEXT_SIZE - 1,
     .help = "The photograph's rights statement, for the report and the XMP"},
    {OPTION(note, TEXT), .max = STELE_OPTION_TEXT_SIZE - 1,
     .help = "A remark, for the report and the XMP"},
    {0},
};

const stele_option *stele_option_find(const char *name)
{
    for (const stele_option *option = stele_option_table; option->name; option++)
        if (strcmp(option->name, name) == 0) return option;
    return NULL;
}

const char *stele_option_choice(const stele_option *option, int index)
{
    return option->choice_at ? option->choice_at(index) : option->choices[index];
}

static bool parse_choice(int *choice, const stele_option *option, const char *text)
{
    for (int i = 0; stele_option_choice(option, i); i++)
        if (g_ascii_strcasecmp(stele_option_choice(option, i), text) == 0) {
            *choice = i;
            return true;
        }
    return false;
}

static bool parse_number(double *number, const stele_option *option, const char *text)
{
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    if (end == text || *end || !(value >= option->min && value <= option->max)) return false;
    *number = value;
    return true;
}

static bool parse_integer(int *integer, const stele_option *option, const char *text)
{
    double value = 0;
    if (!parse_number(&value, option, text) || value != floor(value)) return false;
    *integer = (int)value;
    return true;
}

static bool parse_switch(bool *on, const char *text)
{
    const stele_option words = {CHOICES("false", "true", "0", "1", "no", "yes", "off", "on")};
    int word = 0;
    if (!parse_choice(&word, &words, text)) return false;
    *on = word % 2;
    return true;
}

static bool parse_weights(stele_weights_option *weights, const stele_option *option,
                          const char *text)
{
    if (parse_choice(&weights->rule, option, text)) return true;
    stele_weights_option parsed = {.rule = STELE_WEIGHTS_GIVEN};
    bool bracketed = *text == '[';
    const char *rest = text + bracketed;
    double sum = 0;
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        char *end = NULL;
        if (tap > 0 && *rest == ',') rest++;
        parsed.given[tap] = g_ascii_strtod(rest, &end);
        if (end == rest || !strchr(" \n,]", *end) || parsed.given[tap] < 0) return false;
        sum += parsed.given[tap];
        rest = end + strspn(end, " \n");
    }
    if (strcmp(rest, bracketed ? "]" : "") != 0 || !isnormal(sum)) return false;
    *weights = parsed;
    return true;
}

static bool parse_text(char *field, const stele_option *option, const char *text)
{
    if (strlen(text) > (size_t)option->max || !g_utf8_validate(text, -1, NULL)) return false;
    g_strlcpy(field, text, STELE_OPTION_TEXT_SIZE);
    return true;
}

static bool is_name(const char *text)
{
    return text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-")] == '\0';
}

static bool parse(stele_options *options, const stele_option *option, const char *text)
{
    void *field = (char *)options + option->offset;
    /* A value read from a file often ends in a newline. The caller's own words stay whole. */
    g_autofree char *word = g_strstrip(g_strdup(text));
    switch (option->kind) {
    case STELE_OPTION_CHOICE: return parse_choice(field, option, word);
    case STELE_OPTION_INTEGER: return parse_integer(field, option, word);
    case STELE_OPTION_NUMBER: return parse_number(field, option, word);
    case STELE_OPTION_SWITCH: return parse_switch(field, word);
    case STELE_OPTION_WEIGHTS: return parse_weights(field, option, word);
    case STELE_OPTION_NAME: return is_name(word) && parse_text(field, option, word);
    case STELE_OPTION_TEXT: return parse_text(field, option, text);
    }
    return false;
}

void stele_options_init(stele_options *options)
{
    memset(options, 0, sizeof *options);
    for (const stele_option *option = stele_option_table; option->name; option++) {
        void *field = (char *)options + option->offset;
        if (option->initial)
            parse(options, option, option->initial);
        else if (option->kind == STELE_OPTION_NUMBER)
            *(double *)field = STELE_UNSET;
        else if (option->kind == STELE_OPTION_WEIGHTS)
            ((stele_weights_option *)field)->rule = STELE_UNSET;
        else if (option->kind == STELE_OPTION_CHOICE || option->kind == STELE_OPTION_INTEGER)
            *(int *)field = STELE_UNSET;
    }
}

/* `other` may be NULL. */
static char *list_choices(const stele_option *option, const char *other)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (int i = 0; stele_option_choice(option, i); i++)
        g_ptr_array_add(words, (char *)stele_option_choice(option, i));
    if (other) g_ptr_array_add(words, (char *)other);
    return stele_spell_alternatives(words);
}

char *stele_option_describe(const stele_option *option)
{
    switch (option->kind) {
    case STELE_OPTION_CHOICE: return list_choices(option, NULL);
    case STELE_OPTION_INTEGER:
        return g_strdup_printf("a whole number from %.0f to %.0f", option->min, option->max);
    case STELE_OPTION_NUMBER:
        return g_strdup_printf("a number from %g to %g", option->min, option->max);
    case STELE_OPTION_SWITCH: return g_strdup("true or false");
    case STELE_OPTION_WEIGHTS:
        return list_choices(option, "five numbers, none negative and not all 0");
    case STELE_OPTION_NAME:
        return g_strdup_printf("a name of up to %.0f letters, digits, _ and -", option->max);
    case STELE_OPTION_TEXT: break;
    }
    return g_strdup_printf("up to %.0f bytes of UTF-8", option->max);
}

stele_status stele_options_refuse(const stele_spelling *others, stele_error *err)
{
    g_autofree char *name = g_utf8_make_valid(others->typed, -1);
    if (stele_input_find(name))
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is a file, not an option", name);
    stele_spelling spelling = *others;
    for (const stele_input *input = stele_input_table; input->name; input++)
        stele_spelling_consider(&spelling, input->name);
    for (const stele_option *option = stele_option_table; option->name; option++)
        stele_spelling_consider(&spelling, option->name);
    if (!spelling.nearest)
        return stele_fail(err, STELE_ERR_OPTION, name, "unknown option '%s'", name);
    return stele_fail(err, STELE_ERR_OPTION, name, "unknown option '%s'; did you mean '%s'?", name,
                      spelling.nearest);
}

stele_status stele_options_set(stele_options *options, const char *name, const char *text,
                               stele_error *err)
{
    const stele_option *option = stele_option_find(name);
    if (!option) return stele_options_refuse(&(stele_spelling){.typed = name}, err);
    if (parse(options, option, text)) return STELE_OK;

    g_autofree char *accepted = stele_option_describe(option);
    g_autofree char *given = g_utf8_make_valid(text, -1);
    return stele_fail(err, STELE_ERR_OPTION, name, "%s takes %s, not '%s'", name, accepted, given);
}

/* As few digits as give the same number back. */
static void append_number(char *text, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", number);
    if (g_ascii_strtod(digits, NULL) != number) g_ascii_dtostr(digits, sizeof digits, number);
    if (*text) g_strlcat(text, ",", STELE_OPTION_TEXT_SIZE);
    g_strlcat(text, digits, STELE_OPTION_TEXT_SIZE);
}

bool stele_options_get(const stele_options *options, const stele_option *option,
                       char text[STELE_OPTION_TEXT_SIZE])
{
    const void *field = (const char *)options + option->offset;
    const int *integer = field;
    const double *number = field;
    const stele_weights_option *weights = field;
    const char *word = NULL;
    *text = '\0';
    switch (option->kind) {
    case STELE_OPTION_CHOICE:
        if (*integer != STELE_UNSET) word = stele_option_choice(option, *integer);
        break;
    case STELE_OPTION_INTEGER:
        if (*integer != STELE_UNSET) append_number(text, *integer);
        break;
    case STELE_OPTION_NUMBER:
        if (*number != STELE_UNSET) append_number(text, *number);
        break;
    case STELE_OPTION_SWITCH: word = *(const bool *)field ? "true" : "false"; break;
    case STELE_OPTION_WEIGHTS:
        if (weights->rule == STELE_UNSET) break;
        word = stele_option_choice(option, weights->rule);
        for (int tap = 0; !word && tap < STELE_TAPS; tap++)
            append_number(text, weights->given[tap]);
        break;
    case STELE_OPTION_NAME:
    case STELE_OPTION_TEXT: word = field; break;
    }
    if (word) g_strlcpy(text, word, STELE_OPTION_TEXT_SIZE);
    return *text != '\0';
}

const char *stele_options_backbone(const stele_options *options)
{
    if (options->backbone == STELE_UNSET) return NULL;
    return stele_option_choice(stele_option_find("backbone"), options->backbone);
}
