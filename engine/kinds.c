#include "engine/kinds.h"

#include <string.h>

#include "engine/restore.h"

const char *const stele_kind_names[STELE_KINDS] = {
    [STELE_KIND_RESTORE] = "restore",
    [STELE_KIND_ALIGN] = "align",
    [STELE_KIND_EVALUATE] = "evaluate",
    [STELE_KIND_DETECT] = "detect",
};

stele_runner *const stele_kind_runners[STELE_KINDS] = {
    [STELE_KIND_RESTORE] = stele_restore,
    [STELE_KIND_ALIGN] = stele_align,
    [STELE_KIND_EVALUATE] = stele_evaluate,
    [STELE_KIND_DETECT] = stele_detect,
};

stele_kind stele_kind_find(const char *name)
{
    stele_kind kind = 0;
    while (kind < STELE_KINDS && strcmp(stele_kind_names[kind], name) != 0)
        kind++;
    return kind;
}
