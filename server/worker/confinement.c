#include "server/worker/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <link.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "server/worker/worker.h"

/* Debian 12's headers end at the second version of Landlock. */
typedef struct {
    uint64_t files, network, scopes;
} handled_access;

enum {
    FIRST_VERSION = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1,
    TRUNCATE = 1 << 14,
    BIND_AND_CONNECT_TCP = 3,
    SCOPE_SIGNALS = 2,
    ON_FILES = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | TRUNCATE,
    READ = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITE = READ | ON_FILES | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
            LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
            LANDLOCK_ACCESS_FS_REFER,
};

/* Not all of /etc or /proc: they hold credentials, and the daemon's command line. */
static const char *const system_paths[] = {
    "/usr/lib",         "/usr/lib64",
    "/usr/share",       "/usr/local/lib",
    "/usr/local/share", "/etc/fonts",
    "/etc/localtime",   "/etc/ld.so.cache",
    "/dev/urandom",     "/var/cache/fontconfig",
    "/proc/self",       "/proc/self/exe",
    "/proc/cpuinfo",    "/proc/meminfo",
    "/proc/stat",       "/sys/devices/system",
};

typedef struct {
    int fd;
    uint64_t handled;
} ruleset;

static long landlock_version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool stele_can_confine(void)
{
    return landlock_version() > 0;
}

/* A path that is not there needs no rule. */
static void allow(const ruleset *rules, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {
        .allowed_access =
            access & rules->handled & (g_file_test(path, G_FILE_TEST_IS_DIR) ? WRITE : ON_FILES),
        .parent_fd = open(path, O_PATH | O_CLOEXEC),
    };
    if (rule.parent_fd < 0) return;
    syscall(SYS_landlock_add_rule, rules->fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

static void allow_within(const ruleset *rules, const char *folder, const char *name,
                         uint64_t access)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    allow(rules, path, access);
}

/* Each entry has a rule too, since it may be a link to a file elsewhere. */
static void allow_folders_in(const ruleset *rules, const char *variable)
{
    const char *value = getenv(variable);
    g_auto(GStrv) folders = g_strsplit(value ? value : "", ":", 0);
    for (char **folder = folders; *folder; folder++) {
        allow(rules, *folder, READ);
        g_autoptr(GDir) entries = g_dir_open(*folder, 0, NULL);
        for (const char *name = NULL; entries && (name = g_dir_read_name(entries));)
            allow_within(rules, *folder, name, READ);
    }
}

/* cuDNN loads its parts late, from wherever it is installed. */
static int allow_beside_library(struct dl_phdr_info *library, size_t, void *rules)
{
    if (!g_pattern_match_simple("/*/libcu*", library->dlpi_name)) return 0;
    g_autofree char *folder = g_path_get_dirname(library->dlpi_name);
    allow(rules, folder, READ);
    return 0;
}

static void allow_needs(ruleset *rules, const char *folder, bool uses_gpu)
{
    for (size_t i = 0; i < G_N_ELEMENTS(system_paths); i++)
        allow(rules, system_paths[i], READ);
    allow(rules, "/dev/null", WRITE);
    allow_folders_in(rules, "STELE_MODELS");
    allow_folders_in(rules, "TESSDATA_PREFIX");
    allow_folders_in(rules, "LD_LIBRARY_PATH");
    allow(rules, folder, READ);
    allow_within(rules, folder, STELE_WORKER_OUTPUTS, WRITE);
    allow_within(rules, folder, STELE_WORKER_TEMPORARY, WRITE);
    if (!uses_gpu) return;
    allow(rules, "/dev", WRITE);
    allow(rules, "/proc", WRITE); /* The driver names its threads there. */
    allow(rules, "/sys", READ);
    dl_iterate_phdr(allow_beside_library, rules);
}

/* When the machine runs out of memory, the kernel should take a worker and leave the daemon. */
static void volunteer_for_oom(void)
{
    g_file_set_contents_full("/proc/self/oom_score_adj", "1000", -1, G_FILE_SET_CONTENTS_NONE, 0,
                             NULL);
}

stele_status stele_confine(const char *folder, bool uses_gpu, stele_error *err)
{
    volunteer_for_oom();
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    long version = landlock_version();
    if (version <= 0) return STELE_OK;
    handled_access handled = {
        .files = FIRST_VERSION | (version >= 2 ? LANDLOCK_ACCESS_FS_REFER : 0) |
                 (version >= 3 ? TRUNCATE : 0),
        .network = version >= 4 ? BIND_AND_CONNECT_TCP : 0,
        .scopes = version >= 6 ? SCOPE_SIGNALS : 0,
    };
    ruleset rules = {(int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0),
                     handled.files};
    if (rules.fd >= 0) allow_needs(&rules, folder, uses_gpu);
    stele_status status = STELE_OK;
    if (rules.fd < 0 || syscall(SYS_landlock_restrict_self, rules.fd, 0))
        status =
            stele_fail(err, STELE_ERR_IO, NULL, "cannot confine the worker: %s", g_strerror(errno));
    if (rules.fd >= 0) close(rules.fd);
    return status;
}
