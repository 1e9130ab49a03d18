package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;

/** Three-valued logic. An operand of AND or OR raises no error for a row that those before it have decided. */
public final class Logic {
    private Logic() {}

    public static Expr and(List<Expr> operands) {
        return new Junction(operands.stream().map(Logic::condition).toList(), 0);
    }

    public static Expr or(List<Expr> operands) {
        return new Junction(operands.stream().map(Logic::condition).toList(), 1);
    }

    public static Expr not(Expr operand) {
        return Unary.of(ColumnType.BOOLEAN, condition(operand), (in, _, out, size) -> flip(in, 1, out, size));
    }

    public static Expr isNull(Expr operand) {
        return new NullTest(operand);
    }

    /** False for null. */
    public static Expr isTrue(Expr operand) {
        return new Choice.Flag(ColumnType.BOOLEAN, condition(operand));
    }

    static Expr condition(Expr expr) {
        if (expr.type().kind() != Kind.BOOLEAN && !Constant.isNull(expr)) {
            throw new SchemaException("a condition must be a boolean, not " + expr.type());
        }
        return Casts.cast(expr, ColumnType.BOOLEAN);
    }

    private static void flip(long[] in, long flip, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = in[row] ^ flip;
        }
    }

    private record NullTest(Expr operand) implements Expr {
        @Override
        public ColumnType type() {
            return ColumnType.BOOLEAN;
        }

        @Override
        public Evaluator evaluator() {
            Evaluator source = operand.evaluator();
            ColumnVector out = new ColumnVector(ColumnType.BOOLEAN);
            return batch -> {
                Arrays.fill(out.longs(), 0, batch.size(), 0);
                source.evaluate(batch).fillNulls(out.longs(), 1);
                return out;
            };
        }
    }

    /** AND, which the first false operand decides, or OR, which the first true one does. */
    private record Junction(List<Expr> operands, long decisive) implements Expr {
        @Override
        public ColumnType type() {
            return ColumnType.BOOLEAN;
        }

        @Override
        public Evaluator evaluator() {
            List<Guarded> sources = operands.stream().map(Guarded::new).toList();
            ColumnVector out = new ColumnVector(ColumnType.BOOLEAN);
            long[] open = out.longs();
            long[] values = new long[CAPACITY];
            return batch -> {
                int size = batch.size();
                out.clear();
                Arrays.fill(open, 0, size, 1);
                for (Guarded source : sources) {
                    ColumnVector operand = source.evaluate(batch, open, 1);
                    if (operand.hasNulls()) {
                        System.arraycopy(operand.longs(), 0, values, 0, size);
                        operand.fillNulls(values, decisive ^ 1);
                        Nulls.addAll(operand.nulls(), out.nulls());
                    }
                    close(operand.hasNulls() ? values : operand.longs(), decisive, open, size);
                }
                keepOpen(out.nulls(), open);
                flip(open, decisive, open, size);
                return out;
            };
        }

        private static void close(long[] values, long decisive, long[] open, int size) {
            for (int row = 0; row < size; row++) {
                open[row] &= values[row] ^ decisive;
            }
        }

        /** A null operand makes a null result only where no other has decided. */
        private static void keepOpen(long[] nulls, long[] open) {
            for (int word = 0; word < Nulls.WORDS; word++) {
                for (long rest = nulls[word]; rest != 0; rest &= rest - 1) {
                    int bit = Long.numberOfTrailingZeros(rest);
                    nulls[word] ^= (open[word * Long.SIZE + bit] ^ 1) << bit;
                }
            }
        }
    }
}
