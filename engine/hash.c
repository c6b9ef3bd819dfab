/* OpenSSL rather than libsodium or GLib: it alone uses the processor's SHA instructions. */
#include "engine/hash.h"

#include <errno.h>
#include <glib.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

stele_hash *stele_hash_new(void)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (context && EVP_DigestInit(context, EVP_sha256())) return (stele_hash *)context;
    EVP_MD_CTX_free(context);
    return NULL;
}

void stele_hash_add(stele_hash *hash, const void *bytes, size_t size)
{
    EVP_DigestUpdate((EVP_MD_CTX *)hash, bytes, size);
}

bool stele_hash_add_file(stele_hash *hash, int fd, off_t *offset, off_t end)
{
    char block[1 << 16];
    while (*offset < end) {
        size_t wanted = (size_t)MIN(end - *offset, (off_t)sizeof block);
        ssize_t size = TEMP_FAILURE_RETRY(pread(fd, block, wanted, *offset));
        if (size <= 0) return size == 0;
        stele_hash_add(hash, block, (size_t)size);
        *offset += size;
    }
    return true;
}

void stele_hash_finish(stele_hash *hash, char hex[STELE_HASH_SIZE])
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    EVP_DigestFinal_ex((EVP_MD_CTX *)hash, digest, NULL);
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(hex + 2 * i, 3, "%02x", digest[i]);
}

void stele_hash_free(stele_hash *hash)
{
    EVP_MD_CTX_free((EVP_MD_CTX *)hash);
}

static stele_status fail_reading(const char *input, stele_error *err)
{
    return stele_fail(err, STELE_ERR_IO, input, "cannot read the file: %s", strerror(errno));
}

static stele_status hash_stream(char hex[STELE_HASH_SIZE], FILE *file, const char *input,
                                stele_error *err)
{
    stele_hash *hash = stele_hash_new();
    if (!hash) return stele_fail_memory(err);
    char block[1 << 16];
    while (!feof(file) && !ferror(file))
        stele_hash_add(hash, block, fread(block, 1, sizeof block, file));
    stele_status status = ferror(file) ? fail_reading(input, err) : STELE_OK;
    stele_hash_finish(hash, hex);
    stele_hash_free(hash);
    return status;
}

stele_status stele_hash_bytes(char hex[STELE_HASH_SIZE], const void *bytes, size_t size,
                              stele_error *err)
{
    stele_hash *hash = stele_hash_new();
    if (!hash) return stele_fail_memory(err);
    stele_hash_add(hash, bytes, size);
    stele_hash_finish(hash, hex);
    stele_hash_free(hash);
    return STELE_OK;
}

stele_status stele_hash_file(char hex[STELE_HASH_SIZE], const char *path, const char *input,
                             stele_error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file) return fail_reading(input, err);
    stele_status status = hash_stream(hex, file, input, err);
    fclose(file);
    return status;
}
