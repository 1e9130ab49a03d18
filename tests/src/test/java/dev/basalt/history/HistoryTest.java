package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.Harness;
import dev.basalt.history.History.Reached;
import dev.basalt.history.History.Setup;
import dev.basalt.model.TableOptions.LayoutPolicy;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private static final int KIB = 1 << 10;
    private static final int MIB = 1 << 20;
    private static final int OPERATIONS = Harness.scaled(30_000, 130_000);
    private static final int ROUNDS = Harness.scaled(1, 10);

    static List<Setup> setups() {
        return List.of(
                new Setup(128 * KIB, 8 * KIB, 1200, LayoutPolicy.AUTO, false, 0, false),
                new Setup(128 * KIB, 8 * KIB, 1200, LayoutPolicy.ROWS, true, 0, false),
                new Setup(128 * KIB, 8 * KIB, 1200, LayoutPolicy.COLUMNS, false, 0, false),
                new Setup(128 * KIB, 8 * KIB, 1200, null, false, 2, false),
                new Setup(256 * KIB, 8 * KIB, 1200, LayoutPolicy.AUTO, true, 1, true),
                new Setup(8 * MIB, 8 * KIB, 1200, null, false, 0, false),
                new Setup(256 * KIB, 64 * MIB, 4000, LayoutPolicy.COLUMNS, false, 2, false),
                new Setup(8 * MIB, 64 * MIB, 4000, LayoutPolicy.AUTO, false, 0, false));
    }

    @ParameterizedTest
    @MethodSource("setups")
    void everyAnswerIsTheModels(Setup setup) {
        Set<Reached> reached = EnumSet.noneOf(Reached.class);
        for (int round = 0; round < ROUNDS; round++) {
            long seed = Harness.seed() + round;
            History history = new History(setup, seed);
            try (history) {
                history.run(OPERATIONS);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed + ", operation " + history.operations + ", " + setup, e);
            }
            reached.addAll(history.reached);
        }
        Set<Reached> missed = EnumSet.allOf(Reached.class);
        missed.removeAll(reached);
        if (setup.layout() == LayoutPolicy.ROWS) {
            assertFalse(reached.contains(Reached.STRIPES));
            missed.removeAll(Set.of(Reached.STRIPES, Reached.MIXED_BASE, Reached.STRIPES_ABOVE_BASE));
        }
        if (setup.fileBytes() > MIB) {
            // A table fits in one file.
            missed.removeAll(Set.of(Reached.MIXED_BASE, Reached.NARROWED_SLICE));
        } else {
            // So small a file seldom has documents enough.
            missed.remove(Reached.SPLIT_DOCUMENTS);
        }
        if (setup.layout() == LayoutPolicy.COLUMNS) {
            missed.remove(Reached.MIXED_BASE);
        }
        assertEquals(Set.of(), missed, "seed " + Harness.seed() + " never reached these");
    }

    /** The least budget leaves a cache of 6 KiB, from which masks, images and layers are pushed out all the time. */
    @ParameterizedTest
    @ValueSource(ints = {16 * KIB, 256 * KIB, 8 * MIB})
    void repeatedColumnScansAreTheModels(int budgetBytes) {
        Setup setup = new Setup(budgetBytes, 8 * KIB, 300, null, false, 0, false);
        for (int round = 0; round < ROUNDS; round++) {
            long seed = Harness.seed() + round;
            History history = new History(setup, seed);
            try (history) {
                history.runScans(OPERATIONS / 3);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed + ", operation " + history.operations + ", " + setup, e);
            }
        }
    }
}
