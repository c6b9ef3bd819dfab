#include "engine/image/chunks.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNATURE_SIZE = 8, HEADER_SIZE = 8, CHECKSUM_SIZE = 4, LARGEST_KEPT = 16 << 20 };

const char *const stele_chunk_names[STELE_CHUNKS] = {"iCCP", "sRGB", "gAMA",
                                                     "cHRM", "cICP", "pHYs"};

static GBytes *read_bytes(int fd, off_t offset, size_t size)
{
    g_autofree void *bytes = g_malloc(size);
    if (pread(fd, bytes, size, offset) != (ssize_t)size) return NULL;
    return g_bytes_new(bytes, size);
}

void stele_chunks_read(stele_chunks *chunks, int fd)
{
    png_byte header[HEADER_SIZE];
    const png_byte *name = header + 4;
    off_t offset = SIGNATURE_SIZE;
    while (pread(fd, header, HEADER_SIZE, offset) == HEADER_SIZE && g_ascii_isalpha(*name) &&
           memcmp(name, "IDAT", 4) != 0) {
        size_t size = png_get_uint_32(header);
        offset += HEADER_SIZE;
        chunks->animated |= memcmp(name, "acTL", 4) == 0;
        for (int i = 0; i < STELE_CHUNKS; i++)
            if (memcmp(name, stele_chunk_names[i], 4) == 0 && !chunks->kept[i] &&
                size <= LARGEST_KEPT)
                chunks->kept[i] = read_bytes(fd, offset, size);
        offset += (off_t)size + CHECKSUM_SIZE;
    }
}

/* PNG counts in hundred-thousandths, and writers round sRGB's numbers differently. */
static bool absent_or_near(GBytes *chunk, const long *standard, size_t count)
{
    if (!chunk) return true;
    size_t size = 0;
    const png_byte *bytes = g_bytes_get_data(chunk, &size);
    bool near = size == 4 * count;
    for (size_t i = 0; near && i < count; i++)
        near = labs((long)png_get_uint_32(bytes + 4 * i) - standard[i]) <= 500;
    return near;
}

bool stele_chunks_mean_srgb(const stele_chunks *chunks)
{
    static const long gamma[] = {45455};
    static const long primaries[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    if (chunks->kept[STELE_ICCP] || chunks->kept[STELE_CICP]) return false;
    return chunks->kept[STELE_SRGB] ||
           (absent_or_near(chunks->kept[STELE_GAMA], gamma, G_N_ELEMENTS(gamma)) &&
            absent_or_near(chunks->kept[STELE_CHRM], primaries, G_N_ELEMENTS(primaries)));
}

void stele_chunks_release(stele_chunks *chunks)
{
    for (int i = 0; i < STELE_CHUNKS; i++)
        g_bytes_unref(g_steal_pointer(&chunks->kept[i]));
}
