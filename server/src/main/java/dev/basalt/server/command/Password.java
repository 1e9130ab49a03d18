package dev.basalt.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.MessageDigest;

/** Digests are compared, in constant time, so that timing tells neither the password's bytes nor its length. */
public final class Password {
    private final byte[] digest;

    public Password(String text) {
        digest = digest(text.getBytes(UTF_8));
    }

    boolean matches(byte[] attempt) {
        return MessageDigest.isEqual(digest, digest(attempt));
    }

    private static byte[] digest(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).asBytes();
    }
}
