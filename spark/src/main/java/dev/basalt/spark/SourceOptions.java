package dev.basalt.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** What the user passed to the reader or the writer. */
record SourceOptions(CaseInsensitiveStringMap given) {
    /** Spark passes several paths as a JSON array. */
    List<String> paths() {
        if (!given.containsKey("paths")) {
            return List.of(required("path", "the store's directory"));
        }
        try {
            return List.of(new ObjectMapper().readValue(given.get("paths"), String[].class));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("the option paths must be a JSON array of directories", e);
        }
    }

    String table() {
        return required("table", "the table's name");
    }

    @Nullable
    String asOf() {
        return given.get("asOf");
    }

    /** Where the checkpoint of a store is kept. */
    Path checkpointHome(Path store) {
        String elsewhere = given.get("checkpointDirectory");
        return elsewhere == null ? store : Stores.local(elsewhere);
    }

    boolean truncatesNanos() {
        return given.getBoolean("truncateNanos", false);
    }

    List<String> key() {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(given.getOrDefault("key", ""));
    }

    /** 0 for a single store. */
    int shards() {
        int shards = given.getInt("shards", 0);
        if (given.containsKey("shards") && shards < 1) {
            throw new IllegalArgumentException("the option shards must be at least 1");
        }
        return shards;
    }

    private String required(String option, String meaning) {
        String value = given.get(option);
        if (value == null) {
            throw new IllegalArgumentException("give " + meaning + " as the option " + option);
        }
        return value;
    }
}
