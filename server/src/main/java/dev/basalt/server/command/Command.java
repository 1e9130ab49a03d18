package dev.basalt.server.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** One command. Its arity and the places of its keys follow from its syntax, so each is stated once. */
final class Command {
    /** A word, or an optional part in brackets, which may hold others. */
    private static final Pattern PARAMETER = Pattern.compile("\\[(?:[^\\[\\]]|\\[[^]]*])*]|\\S+");

    /** What a command touches, which decides where and when it runs. */
    enum Kind {
        /** Is allowed before {@code AUTH}. */
        GREETING(Lane.ANY),
        CONNECTION(Lane.ANY),
        READ(Lane.ANY),
        SCAN(Lane.SCAN),
        WRITE(Lane.WRITER),
        SQL(Lane.SQL),
        /** Runs another command on a tag. If that is SQL, it needs SQL's lane. */
        PAST(Lane.SCAN),
        UPKEEP(Lane.UPKEEP);

        final Lane lane;

        Kind(Lane lane) {
            this.lane = lane;
        }
    }

    /** As Redis gives it: {@code get}, or {@code client|id} for a subcommand. */
    final String name;

    final String group;
    final Kind kind;
    final String summary;
    final List<String> parameters;
    final Consumer<Call> action;
    final Map<String, Command> subcommands = new LinkedHashMap<>();
    final LongAdder calls = new LongAdder();

    /** The number of words, with the name; if it is negative, the least number. */
    final int arity;

    /** Whether it runs at once, and is not queued, after {@code MULTI}. */
    final boolean steersTransaction;

    Command(String name, String syntax, String group, Kind kind, String summary, Consumer<Call> action) {
        this.name = name;
        this.group = group;
        this.kind = kind;
        this.summary = summary;
        this.action = action;
        parameters = PARAMETER.matcher(syntax).results().map(MatchResult::group).toList();
        int required =
                (int) parameters.stream().filter(each -> !each.startsWith("[")).count();
        int words = required + (name.contains("|") ? 2 : 1);
        arity = required == parameters.size() ? words : -words;
        steersTransaction = List.of("multi", "exec", "discard", "watch", "quit").contains(name);
    }

    boolean readsKeys() {
        return (kind == Kind.READ || kind == Kind.SCAN) && !group.equals("server") && !group.equals("connection");
    }

    boolean accepts(int words) {
        return arity < 0 ? words >= -arity : words == arity;
    }

    /** The first key's place, the last's (-1 for the end) and the step between them; zeros if there is no key. */
    List<Integer> keyPlaces() {
        if (parameters.isEmpty() || !parameters.getFirst().equals("key")) {
            return List.of(0, 0, 0);
        }
        return parameters.getLast().startsWith("[key ")
                ? List.of(1, -1, parameters.size() - 1)
                : List.of(1, parameters.contains("newkey") ? 2 : 1, 1);
    }
}
