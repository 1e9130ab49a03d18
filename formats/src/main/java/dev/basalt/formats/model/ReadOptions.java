package dev.basalt.formats.model;

import dev.basalt.model.ColumnType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a file that is read. A null leaves the matter to the file's name or content.
 *
 * @param nulls texts that stand for null in every column
 * @param types the columns whose type is not to be inferred
 * @param skipLines lines above the header
 * @param padShortRows whether a row may lack its last cells, which are then null
 * @param rejects takes each bad record, which would otherwise stop the reading
 */
public record ReadOptions(
        @Nullable FileFormat format,
        Charset encoding,
        Set<String> nulls,
        Map<String, ColumnType> types,
        @Nullable Character delimiter,
        @Nullable Integer skipLines,
        @Nullable Boolean header,
        boolean padShortRows,
        @Nullable DecimalMark decimalMark,
        @Nullable DateOrder dateOrder,
        @Nullable Consumer<Rejected> rejects) {
    /** What stands before a number's fraction. */
    public enum DecimalMark {
        POINT,
        COMMA
    }

    /** The order of day, month and year in a date like 04/05/2024. */
    public enum DateOrder {
        DMY,
        MDY
    }

    public ReadOptions {
        nulls = Set.copyOf(nulls);
        types = Collections.unmodifiableMap(new LinkedHashMap<>(types));
        if (skipLines != null && skipLines < 0) {
            throw new IllegalArgumentException("the lines to skip cannot be fewer than 0");
        }
    }

    public static ReadOptions defaults() {
        return builder().build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts from the defaults. */
    public static final class Builder {
        private @Nullable FileFormat format;
        private Charset encoding = StandardCharsets.UTF_8;
        private final Set<String> nulls = new HashSet<>();
        private final Map<String, ColumnType> types = new LinkedHashMap<>();
        private @Nullable Character delimiter;
        private @Nullable Integer skipLines;
        private @Nullable Boolean header;
        private boolean padShortRows;
        private @Nullable DecimalMark decimalMark;
        private @Nullable DateOrder dateOrder;
        private @Nullable Consumer<Rejected> rejects;

        private Builder() {}

        public Builder format(@Nullable FileFormat value) {
            format = value;
            return this;
        }

        public Builder encoding(Charset value) {
            encoding = value;
            return this;
        }

        public Builder nulls(String... texts) {
            Collections.addAll(nulls, texts);
            return this;
        }

        public Builder type(String column, ColumnType type) {
            types.put(column, type);
            return this;
        }

        public Builder delimiter(@Nullable Character value) {
            delimiter = value;
            return this;
        }

        public Builder skipLines(@Nullable Integer value) {
            skipLines = value;
            return this;
        }

        public Builder header(@Nullable Boolean value) {
            header = value;
            return this;
        }

        public Builder padShortRows(boolean value) {
            padShortRows = value;
            return this;
        }

        public Builder decimalMark(@Nullable DecimalMark value) {
            decimalMark = value;
            return this;
        }

        public Builder dateOrder(@Nullable DateOrder value) {
            dateOrder = value;
            return this;
        }

        public Builder rejects(@Nullable Consumer<Rejected> value) {
            rejects = value;
            return this;
        }

        public ReadOptions build() {
            return new ReadOptions(
                    format,
                    encoding,
                    nulls,
                    types,
                    delimiter,
                    skipLines,
                    header,
                    padShortRows,
                    decimalMark,
                    dateOrder,
                    rejects);
        }
    }
}
