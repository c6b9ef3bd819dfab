#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/nn/parameter.h"
#include "engine/random.h"

static const char *const prefixes[STELE_PARAMETER_PARTS] = {"", "adam.m.", "adam.v.", ""};

/* A float, as in PyTorch: exact up to 16 million. */
static const stele_array steps_form = {"adam.steps", 1, {1}, NULL};

size_t stele_array_count(const stele_array *array)
{
    size_t count = 1;
    for (int axis = 0; axis < array->rank; axis++)
        count *= (size_t)array->shape[axis];
    return count;
}

static bool same_shape(const stele_array *a, const stele_array *b)
{
    return a->rank == b->rank && !memcmp(a->shape, b->shape, (size_t)a->rank * sizeof *a->shape);
}

static stele_array form_of(const stele_parameter *parameter, stele_parameter_part part)
{
    stele_array form = parameter->form;
    snprintf(form.name, sizeof form.name, "%.7s%.56s", prefixes[part], parameter->form.name);
    return form;
}

/* Between the host's order and the device's. */
static void reorder(float *to, const float *from, const stele_array *form, bool to_device)
{
    size_t count = stele_array_count(form), channels = form->rank == 4 ? form->shape[1] : 1;
    size_t area = form->rank == 4 ? (size_t)form->shape[2] * form->shape[3] : 1;
    size_t rows = to_device ? channels : area, columns = to_device ? area : channels;
    for (size_t start = 0; start < count; start += rows * columns)
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < columns; column++)
                to[start + column * rows + row] = from[start + row * columns + column];
}

/* Adam's state is optional: without it, training starts afresh from the weights. */
static stele_status read_source(const stele_parameters *parameters, const stele_array *array,
                                bool optional, stele_error *err)
{
    stele_error failure = {0};
    stele_status status = parameters->source.read(parameters->source.context, array, &failure);
    if (!status || (status == STELE_ERR_ABSENT && optional)) return STELE_OK;
    if (status == STELE_ERR_ABSENT)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "the weights have no %s", array->name);
    *err = failure;
    return status;
}

stele_status stele_parameters_open(stele_parameters **out, stele_backend *backend, uint64_t seed,
                                   const stele_array_source *source, stele_error *err)
{
    *out = NULL;
    stele_parameters opened = {.arena = {.backend = backend}, .seed = seed};
    if (source) {
        float steps = 0;
        stele_array array = steps_form;
        array.values = &steps;
        opened.source = *source;
        stele_status status = read_source(&opened, &array, true, err);
        if (status) return status;
        if (!(steps >= 0 && steps < 1e9f))
            return stele_fail(err, STELE_ERR_MODEL, NULL, "%s is out of range", array.name);
        opened.steps = (int)steps;
    }
    if (!(*out = malloc(sizeof **out))) return stele_fail_memory(err);
    **out = opened;
    return STELE_OK;
}

void stele_parameters_close(stele_parameters *parameters)
{
    if (!parameters) return;
    for (stele_parameter *at = parameters->first, *next; at; at = next) {
        next = at->next;
        free(at);
    }
    stele_arena_release(&parameters->arena);
    free(parameters);
}

int stele_parameters_steps(const stele_parameters *parameters)
{
    return parameters->steps;
}

/* Each name has its own stream, so the order of building changes nothing. */
static void draw(const stele_array *array, stele_start start, uint64_t seed)
{
    stele_random random = {seed};
    for (const char *letter = array->name; *letter; letter++)
        random.state = stele_random_bits(&random) + (unsigned char)*letter;
    for (size_t i = 0, count = stele_array_count(array); i < count; i++)
        array->values[i] = start.centre + start.spread * (2 * stele_random_uniform(&random) - 1);
}

static stele_status make_part(stele_parameters *parameters, stele_parameter *parameter,
                              stele_parameter_part part, stele_start start, stele_error *err)
{
    stele_array array = form_of(parameter, part);
    size_t count = stele_array_count(&array), bytes = count * sizeof(float);
    bool is_values = part == STELE_PART_VALUES;
    stele_status status = STELE_OK;
    if (part == STELE_PART_GRADIENT || (!is_values && !parameters->steps)) {
        parameter->parts[part] = stele_arena_zeros(&parameters->arena, bytes);
    } else {
        if (!(array.values = calloc(2, bytes))) return stele_fail_memory(err);
        if (parameters->source.read)
            status = read_source(parameters, &array, !is_values, err);
        else if (is_values)
            draw(&array, start, parameters->seed);
        reorder(array.values + count, array.values, &array, true);
        if (!status)
            parameter->parts[part] =
                stele_arena_upload(&parameters->arena, array.values + count, bytes);
        free(array.values);
    }
    return status ? status : stele_backend_check(parameters->arena.backend, err);
}

stele_status stele_parameter_get(stele_parameter **out, stele_parameters *parameters,
                                 const stele_array *form, stele_start start, bool learns,
                                 stele_error *err)
{
    stele_parameter **place = &parameters->first;
    while (*place && strcmp((*place)->form.name, form->name) != 0)
        place = &(*place)->next;
    if (!*place) {
        if (!(*place = calloc(1, sizeof **place))) return stele_fail_memory(err);
        (*place)->form = *form;
    }
    *out = *place;
    if (!same_shape(&(*out)->form, form))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s is used with two shapes", form->name);
    stele_status status = STELE_OK;
    for (int part = 0; !status && part < (learns ? STELE_PARAMETER_PARTS : 1); part++)
        if (!(*out)->parts[part]) status = make_part(parameters, *out, part, start, err);
    return status;
}

static bool is_listed(const stele_parameter *parameter, int part, stele_listing listing)
{
    return parameter->parts[part] &&
           (part == STELE_PART_GRADIENT) == (listing == STELE_LIST_GRADIENTS);
}

stele_status stele_parameters_list(stele_array **out, stele_parameters *parameters,
                                   stele_listing listing, stele_error *err)
{
    size_t arrays = 2, values = 1, largest = 0;
    for (const stele_parameter *at = parameters->first; at; at = at->next)
        for (int part = 0; part < STELE_PARAMETER_PARTS; part++) {
            if (!is_listed(at, part, listing)) continue;
            size_t count = stele_array_count(&at->form);
            arrays++, values += count, largest = count > largest ? count : largest;
        }
    stele_array *array = *out =
        calloc(1, arrays * sizeof **out + (values + largest) * sizeof(float));
    if (!array) return stele_fail_memory(err);
    float *next = (float *)(array + arrays), *spare = next + values;
    stele_backend *backend = parameters->arena.backend;
    for (const stele_parameter *at = parameters->first; at; at = at->next)
        for (int part = 0; part < STELE_PARAMETER_PARTS; part++) {
            if (!is_listed(at, part, listing)) continue;
            size_t count = stele_array_count(&at->form);
            *array = form_of(at, part);
            STELE_DO(backend, download, spare, at->parts[part], count * sizeof(float));
            reorder(array++->values = next, spare, &at->form, false);
            next += count;
        }
    if (listing == STELE_LIST_STATE) {
        *array = steps_form;
        *(array->values = next) = (float)parameters->steps;
    }
    stele_status status = stele_backend_check(backend, err);
    if (!status) return STELE_OK;
    free(*out);
    *out = NULL;
    return status;
}
