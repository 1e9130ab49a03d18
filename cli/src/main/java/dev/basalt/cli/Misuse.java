package dev.basalt.cli;

import com.google.common.base.Joiner;
import com.google.common.collect.Sets;
import com.google.common.primitives.Primitives;
import dev.basalt.formats.text.Escapes;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** A command line that makes no sense, in the user's words in place of the parser's. */
final class Misuse extends RuntimeException {
    Misuse(ParameterException cause) {
        super(
                describe(cause) + " (see "
                        + cause.getCommandLine().getCommandSpec().qualifiedName() + " --help)",
                cause);
    }

    private static String describe(ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            return unknown(
                    failure.getCommandLine().getCommandSpec(),
                    unmatched.getUnmatched().getFirst());
        }
        ArgSpec argument = failure.getArgSpec();
        String wanted = argument == null || failure.getValue() == null ? null : wanted(argument.type());
        if (argument == null || wanted == null) {
            return String.valueOf(failure.getMessage());
        }
        return (argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel()) + " needs "
                + wanted + ", not " + Escapes.quoted(failure.getValue());
    }

    private static String unknown(CommandSpec command, String word) {
        if (word.startsWith("-")) {
            return "there is no option " + word
                    + guess(word, command.optionsMap().keySet());
        } else if (!command.subcommands().isEmpty()) {
            return "there is no command " + word
                    + guess(word, command.subcommands().keySet());
        }
        return Escapes.quoted(word) + " is one argument too many; put quotes around an argument that has spaces";
    }

    /** The name that has most pairs of letters in common with the word, if that is at least half of the word's. */
    private static String guess(String word, Set<String> names) {
        Set<String> pairs = pairs(word);
        ToIntFunction<String> shared =
                name -> Sets.intersection(pairs, pairs(name)).size();
        return names.stream()
                .filter(name -> 2 * shared.applyAsInt(name) >= pairs.size())
                .max(Comparator.comparingInt(shared))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    private static Set<String> pairs(String word) {
        String padded = " " + word.replace("-", "").toLowerCase(Locale.ROOT) + " ";
        return IntStream.range(1, padded.length())
                .mapToObj(end -> padded.substring(end - 1, end + 1))
                .collect(Collectors.toSet());
    }

    private static @Nullable String wanted(Class<?> type) {
        if (type.isEnum()) {
            return "one of " + Joiner.on(", ").join(type.getEnumConstants()).toLowerCase(Locale.ROOT);
        }
        Class<?> boxed = Primitives.wrap(type);
        return boxed == Integer.class || boxed == Long.class ? "a whole number" : null;
    }
}
