package dev.basalt.columnar.encoding;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.encoding.Symbols.Symbol;
import dev.basalt.core.Keys;
import dev.basalt.scan.ByteStrings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Learns {@link Symbols} from a sample. Each round codes the sample with the last round's symbols, and keeps those, and
 * the joins of neighbouring ones, that cover the most bytes.
 */
final class SymbolTrainer {
    private static final int ROUNDS = 7;

    /** A piece of a coded string is a symbol's code, or this plus a byte that had no symbol. */
    private static final int LITERAL = 256;

    private static final int PIECES = 2 * LITERAL;

    /** A byte with no symbol takes two, so single bytes are worth more than they cover. */
    private static final int SINGLE_BYTE_WEIGHT = 4;

    private final ByteStrings sample;
    private final int[] uses = new int[PIECES];

    /** Each pair of neighbouring pieces, as {@code first * PIECES + second}. */
    private final long[] pairs;

    private int pairCount;
    private Symbols symbols = new Symbols(List.of());

    private SymbolTrainer(ByteStrings sample) {
        this.sample = sample;
        this.pairs = new long[sample.offset(sample.count())];
    }

    static Symbols train(ByteStrings sample) {
        SymbolTrainer trainer = new SymbolTrainer(sample);
        for (int round = 1; round <= ROUNDS; round++) {
            // The first rounds only get the symbols started, and the last only weeds them.
            trainer.count(Math.max(1, ROUNDS - 1 - round));
            trainer.choose(round < ROUNDS);
        }
        return trainer.symbols;
    }

    private void count(int stride) {
        Arrays.fill(uses, 0);
        pairCount = 0;
        SymbolMatcher matcher = new SymbolMatcher(symbols);
        byte[] array = sample.array();
        for (int row = 0; row < sample.count(); row += stride) {
            int previous = -1;
            for (int at = sample.offset(row), end = sample.offset(row + 1); at < end; ) {
                long word = Keys.head(array, at, array.length);
                int code = matcher.match(word, end - at);
                int piece = code == Symbols.ESCAPE ? LITERAL + SymbolMatcher.firstByte(word) : code;
                int length = code == Symbols.ESCAPE ? 1 : symbols.length(code);
                uses[piece]++;
                if (previous >= 0) {
                    pairs[pairCount++] = (long) previous * PIECES + piece;
                }
                previous = length < Symbols.MAX_LENGTH ? piece : -1;
                at += length;
            }
        }
    }

    private void choose(boolean join) {
        // Its order breaks ties, so that the same strings always give the same file.
        Map<Symbol, Integer> gains = new LinkedHashMap<>(4 * PIECES);
        for (int piece = 0; piece < PIECES; piece++) {
            if (uses[piece] > 0) {
                credit(symbol(piece), uses[piece], gains);
            }
        }
        if (join && pairCount > 0) {
            Distinct distinct = requireNonNull(Distinct.unsorted(Arrays.copyOf(pairs, pairCount), pairCount));
            int[] counts = new int[distinct.size()];
            for (char code : distinct.codes()) {
                counts[code]++;
            }
            for (int code = 0; code < counts.length; code++) {
                int pair = (int) distinct.values()[code];
                if (counts[code] > 2) {
                    credit(symbol(pair / PIECES).then(symbol(pair % PIECES)), counts[code], gains);
                }
            }
        }
        symbols = new Symbols(best(gains));
    }

    private static List<Symbol> best(Map<Symbol, Integer> gains) {
        List<Symbol> candidates = new ArrayList<>(gains.keySet());
        // Each is a gain, negated, above an index. Longs sort several times faster than objects do.
        long[] ranked = new long[candidates.size()];
        int index = 0;
        for (int gain : gains.values()) {
            ranked[index] = ((long) -gain << Integer.SIZE) | index;
            index++;
        }
        Arrays.sort(ranked);
        return Arrays.stream(ranked)
                .limit(Symbols.MAX_COUNT)
                .mapToObj(rank -> candidates.get((int) rank))
                .toList();
    }

    private static void credit(Symbol symbol, int count, Map<Symbol, Integer> gains) {
        gains.merge(symbol, count * (symbol.length() == 1 ? SINGLE_BYTE_WEIGHT : symbol.length()), Integer::sum);
    }

    private Symbol symbol(int piece) {
        return piece >= LITERAL
                ? new Symbol((long) (piece - LITERAL) << (Long.SIZE - Byte.SIZE), 1)
                : new Symbol(symbols.word(piece), symbols.length(piece));
    }
}
