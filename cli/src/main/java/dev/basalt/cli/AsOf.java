package dev.basalt.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that can read a tag. */
final class AsOf {
    @Option(names = "--as-of", paramLabel = "TAG", description = "Read the store as it was at this tag.")
    @Nullable
    String tag;
}
