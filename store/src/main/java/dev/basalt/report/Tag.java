package dev.basalt.report;

import java.time.Instant;

/**
 * A named state of a whole store.
 *
 * @param bytes the size of its files, most of which it may share with the tables and with other tags
 * @param ownBytes what dropping it would free
 */
public record Tag(String name, Instant created, long bytes, long ownBytes) {}
