package dev.basalt.server;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String SECRET = "only-a-test";

    @TempDir
    static Path directory;

    private static KeyStore keys;
    private static Path certificate;
    private static Path key;

    @BeforeAll
    static void makeKeys() throws Exception {
        Path file = directory.resolve("keys.p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair -alias server -keyalg EC -dname CN=localhost".split(" ")));
        command.addAll(List.of("-storepass", SECRET, "-keystore", file.toString()));
        Programs.run("", command);
        keys = KeyStore.getInstance(file.toFile(), SECRET.toCharArray());
        certificate = pem("CERTIFICATE", keys.getCertificate("server").getEncoded());
        key = pem("PRIVATE KEY", keys.getKey("server", SECRET.toCharArray()).getEncoded());
    }

    private static Path pem(String label, byte[] content) throws IOException {
        return Files.writeString(
                Files.createTempFile(directory, "", ".pem"),
                "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                        + label + "-----\n");
    }

    @Test
    void onlyTlsIsServed() throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (Rig rig = new Rig(Rig.ANY_PORT.withTls(certificate, key).withPassword(SECRET));
                Wire secure = new Wire(
                        context.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), rig.port()))) {
            Wire plain = rig.connect();
            plain.send("AUTH " + SECRET, "SET plain v");
            assertFalse(plain.rest().contains("OK"));

            String value = "v".repeat(3 << 20);
            secure.expect("+OK | +OK | $-1", "AUTH " + SECRET, "SET k " + value, "GET plain");
            secure.send("GET k", "QUIT");
            assertTrue(secure.rest().equals("$" + value.length() + "\r\n" + value + "\r\n+OK\r\n"));
        }
    }

    @Test
    void unfitFilesAreRefusedAtTheStart() throws IOException {
        try (Rig rig = new Rig()) {
            for (Path unfit : List.of(certificate, directory.resolve("missing"))) {
                IOException refusal = assertThrows(
                        IOException.class, () -> Server.start(rig.db, Rig.ANY_PORT.withTls(certificate, unfit)));
                assertTrue(refusal.getMessage().contains(unfit.toString()), refusal::getMessage);
            }
        }
    }
}
