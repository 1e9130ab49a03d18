package dev.basalt.columnar.encoding;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some columns encoded as {@link LookupLongs}. The first is the owner. */
final class ColumnGroup {
    /** In bits a row, for the look-up that each column's values then need. */
    static final double PRICE_BITS = 2.5;

    private final List<Draft> members;
    private final int ownerColumn;
    private final Distinct combinations;
    private final List<Offer> offers = new ArrayList<>();
    private final List<long[]> tables = new ArrayList<>();

    private ColumnGroup(List<Draft> members, int ownerColumn, Distinct combinations) {
        this.members = members;
        this.ownerColumn = ownerColumn;
        this.combinations = combinations;
    }

    /** A column by itself, as it is encoded already. */
    static ColumnGroup of(Draft owner, int column) {
        ColumnGroup group = new ColumnGroup(List.of(owner), column, requireNonNull(owner.distinct));
        group.offers.add(owner.numbers());
        return group;
    }

    List<Draft> members() {
        return members;
    }

    int combinations() {
        return combinations.size();
    }

    double cost() {
        return offers.stream().mapToDouble(Offer::cost).sum();
    }

    int combination(int row) {
        return combinations.codes()[row];
    }

    /** A number for a row's combination in this group and one more column, whose nulls count as its least value. */
    long combination(int row, Draft other) {
        Distinct distinct = requireNonNull(other.distinct);
        return (long) combinations.codes()[row] * distinct.size() + (other.nulls.get(row) ? 0 : distinct.codes()[row]);
    }

    /** This group and one more column, encoded. Null if they have too many combinations. */
    @Nullable
    ColumnGroup with(Draft other) {
        long[] rows = new long[combinations.codes().length];
        Arrays.setAll(rows, row -> combination(row, other));
        Distinct found = Distinct.of(rows);
        if (found == null) {
            return null;
        }
        ColumnGroup larger = new ColumnGroup(
                Stream.concat(members.stream(), Stream.of(other)).toList(), ownerColumn, found);
        larger.encode();
        return larger;
    }

    private void encode() {
        char[] codes = combinations.codes();
        int[] examples = new int[combinations.size()];
        for (int row = 0; row < codes.length; row++) {

            examples[codes[row]] = row;
        }
        for (Draft member : members) {
            long[] table = table(member, examples);
            double price = member.cascade.aim().price(PRICE_BITS, codes.length);
            if (!offers.isEmpty()) {
                offers.add(
                        new Offer(LookupLongs.encodeFollower(table, codes.length, ownerColumn, member.cascade), price));
            } else if (member.longs == null
                    && table.length == requireNonNull(member.distinct).size()) {
                offers.add(member.numbers());
            } else {
                offers.add(new Offer(LookupLongs.encodeOwner(table, combinations.wideCodes(), member.cascade), price));
            }
            tables.add(table);
        }
    }

    private long[] table(Draft member, int[] examples) {
        Distinct distinct = requireNonNull(member.distinct);
        boolean isOwner = tables.isEmpty();
        long[] table = new long[examples.length];
        Arrays.setAll(table, code -> {
            int row = examples[code];
            return distinct.values()[!isOwner && member.nulls.get(row) ? 0 : distinct.codes()[row]];
        });
        return table;
    }

    /** Makes the members take this encoding. */
    void adopt() {
        for (int i = 0; i < members.size(); i++) {
            Draft member = members.get(i);
            member.relate(i == 0 ? Encoding.SHARED_CODES : Encoding.LOOKUP, offers.get(i));
            long[] longs = member.longs;
            if (longs != null) {
                // Null rows now give other values, which a difference from this column must allow for.
                long[] table = tables.get(i);
                member.nulls.stream()
                        .forEach(row -> longs[row] = table[combinations.codes()[row]]);
            }
        }
    }
}
