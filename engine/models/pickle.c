/* The pickle machine, with inert values. Dictionaries are never filled: a tensor takes its name
 * from the string before it when a run of values is put into something. */
#include "engine/models/pickle.h"

#include <string.h>

enum { MOST_STEPS = 200 * 1000, STORAGE_FIELDS = 5, TENSOR_FIELDS = 4 };

typedef enum { OTHER, MARK, NUMBER, STRING, GLOBAL, SEQUENCE, STORAGE, TENSOR } value_kind;

typedef struct {
    value_kind kind;
    uint64_t number;      /* For a storage or a tensor, its place in the machine's array of them. */
    const char *text;     /* In the file. A global's is its last name alone. */
    size_t first, length; /* A sequence's items are in the machine's pool. */
} value;

typedef struct {
    const char *next, *end;
    GArray *stack, *pool, *tensors;
    GHashTable *memo; /* From a key to a place in the pool, plus 1. */
    stele_pickle *found;
    bool broken;
} machine;

static const char *take(machine *m, uint64_t size)
{
    m->broken |= size > (uint64_t)(m->end - m->next);
    if (m->broken) return NULL;
    m->next += size;
    return m->next - size;
}

static uint64_t take_number(machine *m, uint64_t size)
{
    const char *bytes = take(m, size);
    uint64_t number = 0;
    if (bytes) memcpy(&number, bytes, MIN(size, sizeof number));
    return number;
}

static value take_string(machine *m, uint64_t length)
{
    const char *text = take(m, length);
    return (value){text ? STRING : OTHER, .text = text, .length = length};
}

static value take_line(machine *m)
{
    const char *end = memchr(m->next, '\n', (size_t)(m->end - m->next));
    value line = take_string(m, end ? (uint64_t)(end - m->next) : UINT64_MAX);
    take(m, 1);
    return line;
}

static void push(machine *m, value item)
{
    g_array_append_val(m->stack, item);
}

static value pop(machine *m)
{
    m->broken |= m->stack->len == 0;
    if (m->broken) return (value){OTHER};
    value top = g_array_index(m->stack, value, m->stack->len - 1);
    g_array_set_size(m->stack, m->stack->len - 1);
    return top;
}

static value item_of(const machine *m, value sequence, size_t index)
{
    bool held = sequence.kind == SEQUENCE && index < sequence.length;
    return held ? g_array_index(m->pool, value, sequence.first + index) : (value){OTHER};
}

static bool is_global(value item, const char *name)
{
    return item.kind == GLOBAL && item.length == strlen(name) &&
           !memcmp(item.text, name, item.length);
}

static bool copy_text(char *text, size_t size, value string)
{
    if (string.kind != STRING || string.length >= size) return false;
    *(char *)mempcpy(text, string.text, string.length) = '\0';
    return g_str_is_ascii(text);
}

/* Moves the top `count` values into a sequence, and names the tensors among them. */
static value collect(machine *m, size_t count)
{
    m->broken |= count > m->stack->len;
    if (m->broken || !count) return (value){.kind = SEQUENCE};
    value sequence = {SEQUENCE, .first = m->pool->len, .length = count};
    const value *items = &g_array_index(m->stack, value, m->stack->len - count);
    for (size_t i = 1; i < count; i++) {
        if (items[i].kind != TENSOR) continue;
        stele_pickled named = g_array_index(m->tensors, stele_pickled, items[i].number);
        if (copy_text(named.tensor.name, sizeof named.tensor.name, items[i - 1]))
            g_array_append_val(m->found->tensors, named);
    }
    g_array_append_vals(m->pool, items, (guint)count);
    g_array_set_size(m->stack, m->stack->len - (guint)count);
    return sequence;
}

static value collect_marked(machine *m)
{
    size_t count = 0;
    while (count < m->stack->len &&
           g_array_index(m->stack, value, m->stack->len - 1 - count).kind != MARK)
        count++;
    value sequence = collect(m, count);
    pop(m);
    return sequence;
}

/* ("storage", its class, its key, its device, its length) */
static value refer_to_storage(machine *m, value id)
{
    static const char *const classes[] = {[STELE_STORED_F32] = "FloatStorage",
                                          [STELE_STORED_F16] = "HalfStorage",
                                          [STELE_STORED_BF16] = "BFloat16Storage"};
    stele_storage storage = {.type = -1};
    value class = item_of(m, id, 1);
    for (size_t type = 0; type < G_N_ELEMENTS(classes); type++)
        if (is_global(class, classes[type])) storage.type = (int)type;
    bool known =
        storage.type >= 0 || is_global(class, "LongStorage") || is_global(class, "DoubleStorage");
    if (!known || id.length < STORAGE_FIELDS ||
        !copy_text(storage.key, sizeof storage.key, item_of(m, id, 2)))
        return (value){OTHER};
    g_array_append_val(m->found->storages, storage);
    return (value){STORAGE, .number = m->found->storages->len - 1};
}

/* (its storage, its offset there, its shape, its strides) */
static value describe_tensor(machine *m, value arguments)
{
    value storage = item_of(m, arguments, 0), offset = item_of(m, arguments, 1);
    value shape = item_of(m, arguments, 2), strides = item_of(m, arguments, 3);
    if (storage.kind != STORAGE || arguments.length < TENSOR_FIELDS) return (value){OTHER};
    stele_pickled made = {.storage =
                              g_array_index(m->found->storages, stele_storage, storage.number)};
    made.usable = made.storage.type >= 0 && offset.kind == NUMBER && shape.kind == SEQUENCE &&
                  shape.length <= STELE_STORED_MOST_RANK;
    made.tensor.type = (stele_stored_type)MAX(made.storage.type, 0);
    made.tensor.rank = made.usable ? (int)shape.length : 0;
    made.tensor.offset = offset.number;
    uint64_t count = 1;
    for (int axis = made.tensor.rank - 1; made.usable && axis >= 0; axis--) {
        value extent = item_of(m, shape, (size_t)axis);
        made.usable = extent.kind == NUMBER && extent.number >= 1 &&
                      extent.number <= INT_MAX / count &&
                      (extent.number == 1 || item_of(m, strides, (size_t)axis).number == count);
        made.tensor.shape[axis] = (int)extent.number;
        count *= extent.number;
    }
    g_array_append_val(m->tensors, made);
    return (value){TENSOR, .number = m->tensors->len - 1};
}

/* What a call would give, as far as it matters. A parameter only wraps its tensor. */
static value stand_in_for_call(machine *m)
{
    value arguments = pop(m), function = pop(m), first = item_of(m, arguments, 0);
    if (is_global(function, "_rebuild_tensor_v2") || is_global(function, "_rebuild_tensor"))
        return describe_tensor(m, arguments);
    bool wraps = is_global(function, "_rebuild_parameter") || is_global(function, "Parameter");
    return wraps && first.kind == TENSOR ? first : (value){OTHER};
}

static void remember(machine *m, uint64_t key)
{
    value top = pop(m);
    push(m, top);
    g_array_append_val(m->pool, top);
    g_hash_table_insert(m->memo, GSIZE_TO_POINTER(key), GSIZE_TO_POINTER(m->pool->len));
}

static void recall(machine *m, uint64_t key)
{
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(m->memo, GSIZE_TO_POINTER(key)));
    m->broken |= !place;
    if (place) push(m, g_array_index(m->pool, value, place - 1));
}

/* A list is known only by what was last added to it, which for the lists that matter is all. */
static void replace_top(machine *m, value item)
{
    pop(m);
    push(m, item);
}

static void name_global(machine *m, value name)
{
    name.kind = name.kind == STRING ? GLOBAL : OTHER;
    replace_top(m, name); /* Its module. */
}

/* The opcodes that torch.save writes, by their names in Python's pickletools. */
static void step(machine *m, unsigned char opcode)
{
    enum {
        PROTO = 0x80,
        TUPLE1 = 0x85,
        TUPLE2,
        TUPLE3,
        NEWTRUE,
        NEWFALSE,
        LONG1,
        SHORT_BINUNICODE = 0x8C,
        STACK_GLOBAL = 0x93,
        MEMOIZE,
        FRAME
    };
    switch (opcode) {
    case PROTO: take(m, 1); break;
    case FRAME: take(m, 8); break;
    case '(': push(m, (value){.kind = MARK}); break;
    case 'G': take(m, 8), push(m, (value){OTHER}); break; /* BINFLOAT */
    case 'N':                                             /* NONE */
    case '}':                                             /* EMPTY_DICT */
    case NEWTRUE:
    case NEWFALSE: push(m, (value){OTHER}); break;
    case ']':                                                               /* EMPTY_LIST */
    case ')': push(m, collect(m, 0)); break;                                /* EMPTY_TUPLE */
    case 'K': push(m, (value){NUMBER, .number = take_number(m, 1)}); break; /* BININT1 */
    case 'M': push(m, (value){NUMBER, .number = take_number(m, 2)}); break; /* BININT2 */
    case 'J': push(m, (value){NUMBER, .number = take_number(m, 4)}); break; /* BININT */
    case LONG1: push(m, (value){NUMBER, .number = take_number(m, take_number(m, 1))}); break;
    case 'U': /* SHORT_BINSTRING */
    case SHORT_BINUNICODE: push(m, take_string(m, take_number(m, 1))); break;
    case 'T':                                                             /* BINSTRING */
    case 'X': push(m, take_string(m, take_number(m, 4))); break;          /* BINUNICODE */
    case 'c': push(m, take_line(m)), name_global(m, take_line(m)); break; /* GLOBAL */
    case STACK_GLOBAL: name_global(m, pop(m)); break;
    case TUPLE1:
    case TUPLE2:
    case TUPLE3: push(m, collect(m, (size_t)opcode - TUPLE1 + 1)); break;
    case 't': push(m, collect_marked(m)); break;           /* TUPLE */
    case 'a': replace_top(m, collect(m, 1)); break;        /* APPEND */
    case 'e': replace_top(m, collect_marked(m)); break;    /* APPENDS */
    case 's': collect(m, 2); break;                        /* SETITEM */
    case 'u': collect_marked(m); break;                    /* SETITEMS */
    case 'b': pop(m); break;                               /* BUILD */
    case 'R': push(m, stand_in_for_call(m)); break;        /* REDUCE */
    case 'Q': push(m, refer_to_storage(m, pop(m))); break; /* BINPERSID */
    case 'q': remember(m, take_number(m, 1)); break;       /* BINPUT */
    case 'r': remember(m, take_number(m, 4)); break;       /* LONG_BINPUT */
    case MEMOIZE: remember(m, g_hash_table_size(m->memo)); break;
    case 'h': recall(m, take_number(m, 1)); break; /* BINGET */
    case 'j': recall(m, take_number(m, 4)); break; /* LONG_BINGET */
    default: m->broken = true;
    }
}

static void list_strings(machine *m, value result)
{
    char key[STELE_STORAGE_KEY_SIZE];
    for (size_t i = 0; copy_text(key, sizeof key, item_of(m, result, i)); i++)
        g_ptr_array_add(m->found->listed, g_strdup(key));
}

stele_status stele_pickle_read(stele_pickle *found, GBytes *file, size_t *offset, stele_error *err)
{
    enum { STOP = '.' };
    size_t size = 0;
    const char *start = g_bytes_get_data(file, &size);
    if (*offset >= size) return stele_fail(err, STELE_ERR_MODEL, NULL, "it is cut short");
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(value));
    g_autoptr(GArray) pool = g_array_new(FALSE, FALSE, sizeof(value));
    g_autoptr(GArray) tensors = g_array_new(FALSE, FALSE, sizeof(stele_pickled));
    g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
    machine m = {start + *offset, start + size, stack, pool, tensors, memo, found, false};
    for (int steps = 0; !m.broken && steps < MOST_STEPS; steps++) {
        unsigned char opcode = (unsigned char)take_number(&m, 1);
        if (opcode != STOP) {
            step(&m, opcode);
            continue;
        }
        list_strings(&m, pop(&m));
        *offset = (size_t)(m.next - start);
        if (!m.broken) return STELE_OK;
    }
    return stele_fail(err, STELE_ERR_MODEL, NULL,
                      "it is cut short, or is not a plain dictionary of tensors from torch.save");
}
