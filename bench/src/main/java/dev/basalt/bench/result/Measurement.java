package dev.basalt.bench.result;

/** One figure from one trial. */
public record Measurement(String title, Unit unit, Target target, double value) {
    /** Tab-separated, as {@link #parse} reads it. */
    public String toLine() {
        return title + "\t" + unit + "\t" + target.overPeer() + "\t" + target.overLmdb() + "\t" + value;
    }

    public static Measurement parse(String line) {
        String[] fields = line.split("\t", -1);
        Target target = new Target(Double.parseDouble(fields[2]), Double.parseDouble(fields[3]));
        return new Measurement(fields[0], Unit.valueOf(fields[1]), target, Double.parseDouble(fields[4]));
    }
}
