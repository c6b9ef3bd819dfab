/* TLS, and the limits on a connection. Each test starts its own daemon. */
#include <openssl/pem.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/service/daemon.h"
#include "tests/support/program.h"

static void write_certificate(const char *certificate_name, const char *key_name)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"127.0.0.1", -1, -1,
                               0);
    X509_set_issuer_name(certificate, name);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    BIO *files[] = {BIO_new_file(scratch_path(certificate_name), "w"),
                    BIO_new_file(scratch_path(key_name), "w")};
    ck_assert(X509_sign(certificate, key, EVP_sha256()) &&
              PEM_write_bio_X509(files[0], certificate) &&
              PEM_write_bio_PrivateKey(files[1], key, NULL, NULL, 0, NULL, NULL));
    BIO_free(files[0]);
    BIO_free(files[1]);
    X509_free(certificate);
    EVP_PKEY_free(key);
}

START_TEST(tls_needs_a_certificate_and_its_own_key)
{
    write_certificate("certificate.pem", "key.pem");
    write_certificate("other.pem", "other-key.pem");
    setenv("STELE_TLS_CERTIFICATE", scratch_path("certificate.pem"), 1);
    setenv("STELE_TLS_KEY", scratch_path("key.pem"), 1);
    ck_assert(strstr(start_daemon_at("127.0.0.1:0"), "https://"));
    client_use_tls(scratch_path("certificate.pem"));
    const char *upload = header_of(POST("/v1/uploads", .body = "private"), "Location");
    ck_assert_str_eq(GET(format("%s/content", upload), LIST("Range: bytes=3-")).body, "vate");
    reply link = POST("/v1/links", LIST("Host: 127.0.0.1", "Origin: https://127.0.0.1"),
                      .body = format("{\"path\": \"%s\"}", upload));
    ck_assert(g_str_has_prefix(text_of(link.json, "url"), "https://127.0.0.1/signed/"));
    stop_daemon(SIGTERM);

    program_result refused =
        RUN_STELE("serve", "--listen=127.0.0.1:0", "--tls-key", scratch_path("other-key.pem"));
    ck_assert_msg(refused.status == 2 && strstr(refused.err, "belong together"), "%s", refused.err);
}
END_TEST

/* Never silent for long, so only a deadline can end this. */
START_TEST(clients_that_crawl_are_cut_off)
{
    setenv("STELE_TIMEOUT", "1s", 1);
    start_daemon();
    const char *starts[] = {"GET /healthz HTTP/1.1\r\nX-Slow: ",
                            "POST /v1/uploads HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                            "Content-Length: 99999999\r\n\r\n"};
    struct pollfd clients[COUNT(starts)];
    for (int i = 0; i < COUNT(starts); i++) {
        clients[i] = (struct pollfd){connect_to_daemon(), POLLIN, 0};
        ck_assert_int_gt(send(clients[i].fd, starts[i], strlen(starts[i]), 0), 0);
    }
    for (; poll(clients, COUNT(clients), 0) < COUNT(clients); g_usleep(50000))
        for (int i = 0; i < COUNT(clients); i++)
            send(clients[i].fd, "x", 1, MSG_NOSIGNAL);
    for (int i = 0; i < COUNT(clients); i++) {
        ck_assert_int_le(recv(clients[i].fd, &(char){0}, 1, 0), 0);
        close(clients[i].fd);
    }
}
END_TEST

START_TEST(one_client_has_only_its_share_and_bodies_their_limit)
{
    setenv("STELE_MAX_CLIENT_CONNECTIONS", "3", 1);
    setenv("STELE_MAX_UPLOAD", "2K", 1);
    start_daemon();
    const char *most = keep(g_strnfill(2048, 'x'));
    const char *const *chunked = LIST("Transfer-Encoding: chunked");
    ck_assert_int_eq(POST("/v1/uploads", chunked, .body = most).status, 201);
    assert_problem(POST("/v1/uploads", chunked, .body = format("%sx", most)), 413, "", "KiB");

    struct pollfd clients[4];
    for (int i = 0; i < COUNT(clients); i++)
        clients[i] = (struct pollfd){connect_to_daemon(), POLLIN, 0};
    ck_assert_int_gt(poll(clients, COUNT(clients), -1), 0);
    for (int i = 0; i < COUNT(clients); i++)
        close(clients[i].fd);
}
END_TEST

TESTS(connections)
{
    tcase_add_checked_fixture(tests, NULL, tear_down_service);
    tcase_add_test(tests, tls_needs_a_certificate_and_its_own_key);
    tcase_add_test(tests, clients_that_crawl_are_cut_off);
    tcase_add_test(tests, one_client_has_only_its_share_and_bodies_their_limit);
}
