package dev.basalt.formats.infer;

import com.google.common.base.CharMatcher;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.model.ColumnType;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settles each column's type and notation from the whole file. Where two readings are possible, it takes neither. */
final class Verdicts {
    static final String SHORT_YEAR =
            "the year has two digits; --date-order dmy or mdy reads such years as 1969 to 2068";

    /**
     * How a column is read.
     *
     * @param doubt what kept it as text although it looks like something else
     */
    record Verdict(
            ColumnType type, Notation notation, @Nullable String doubt) {}

    private final ReadOptions options;
    private final Dialect dialect;
    private final Notation usual;
    private final boolean quotesWords;
    private boolean bareValues;
    /** Whether every cell holds the delimiter, so that the cells do not show how their writer quotes. */
    private boolean quotesAllNeeded = true;
    /** Whether some column's fractions prove that the file's writer uses this mark. */
    private boolean pointShown;

    private boolean commaShown;
    /** What is shown to part thousands in some column. */
    private final BitSet groupsShown = new BitSet();

    Verdicts(ReadOptions options, Dialect dialect, boolean quotesWords, List<Profile> profiles) {
        this.options = options;
        this.dialect = dialect;
        this.quotesWords = quotesWords;
        usual = Notation.usual(options);
        for (Profile profile : profiles) {
            bareValues |= profile.has(Trait.BARE);
            quotesAllNeeded &= !bareValues && !profile.has(Trait.MARKED_AS_TEXT) && !profile.has(Trait.WORD);
            if (profile.families().equals(List.of(Trait.NUMBER))) {
                pointShown |= !profile.has(Trait.NOT_POINT) && profile.has(Trait.NOT_COMMA) && shows(profile.withPoint);
                commaShown |= !profile.has(Trait.NOT_COMMA) && profile.has(Trait.NOT_POINT) && shows(profile.withComma);
            }
        }
    }

    private boolean shows(NumberRange range) {
        if (range.areGroupsProved()) {
            groupsShown.set(range.group());
        }
        return range.hasFractions();
    }

    /** For a type that is given, only the notation is open, and a doubt about that stops the import. */
    Verdict ofGiven(ColumnType type, Profile profile) {
        if (GivenType.isNumeric(type)) {
            return typed(type, decimalMark(profile));
        }
        return switch (type.kind()) {
            case DATE, TIMESTAMP, INSTANT -> typed(type, dateOrder(profile));
            default -> new Verdict(type, usual, null);
        };
    }

    private static Verdict typed(ColumnType type, Verdict notation) {
        return notation.doubt() == null ? new Verdict(type, notation.notation(), null) : notation;
    }

    Verdict infer(Dialect.Heading heading, Profile profile) {
        List<Trait> families = profile.families();
        if (profile.has(Trait.NESTED)) {
            return new Verdict(ColumnType.JSON, usual, null);
        }
        if (families.isEmpty()) {
            return profile.has(Trait.NAN) && profile.has(Trait.BARE)
                    ? new Verdict(ColumnType.DOUBLE, usual, null)
                    : text(null);
        }
        if (families.size() > 1 || families.getFirst() == Trait.WORD) {
            return text(mixture(profile, families));
        }
        Trait family = families.getFirst();
        Verdict verdict = switch (family) {
            case NUMBER -> inferNumbers(heading.name(), profile);
            case BOOLEAN -> new Verdict(ColumnType.BOOLEAN, usual, null);
            default -> inferTimes(profile, family == Trait.ZONED_TIME);
        };
        if (verdict.doubt() == null && isQuotedAsText(heading, profile, family)) {
            return text("its values are in quotes, as on line "
                    + profile.example(family).line() + "; --type " + heading.name() + "=" + verdict.type()
                    + " converts them");
        }
        return verdict;
    }

    /** Quotes mean text where the writer had the choice of leaving them out, and took it elsewhere. */
    private boolean isQuotedAsText(Dialect.Heading heading, Profile profile, Trait family) {
        if (profile.has(Trait.BARE)) {
            return false;
        }
        if (dialect.json()) {
            return family == Trait.NUMBER || family == Trait.BOOLEAN;
        }
        if (quotesWords && !quotesAllNeeded) {
            return family == Trait.NUMBER && bareValues && profile.has(Trait.MARKED_AS_TEXT);
        }
        return profile.has(Trait.MARKED_AS_TEXT) || heading.quoted();
    }

    /** The first cell that spoils a column which is mostly of one family, or which a spreadsheet shows as numbers. */
    private static @Nullable String mixture(Profile profile, List<Trait> families) {
        Trait main = families.getFirst();
        if (main == Trait.WORD) {
            Profile.Example word = profile.example(Trait.WORD);
            return isDressedNumber(word.text()) ? word + ", which is more than a plain number" : null;
        }
        Profile.Example odd = profile.example(families.get(1));
        for (Trait family : families.subList(2, families.size())) {
            odd = profile.example(family).line() < odd.line() ? profile.example(family) : odd;
        }
        return odd
                + switch (main) {
                    case NUMBER -> " among numbers";
                    case BOOLEAN -> " among true and false";
                    case ZONED_TIME -> " among times with a zone";
                    default -> " among dates or times with no zone";
                };
    }

    /** Such as $12.50, 15% or (3). */
    private static boolean isDressedNumber(String text) {
        String bare = CharMatcher.anyOf("$€£¥%()- \u00A0").trimFrom(text);
        return bare.length() < text.length()
                && !bare.isEmpty()
                && CharMatcher.anyOf("0123456789.,").matchesAllOf(bare);
    }

    private Verdict inferNumbers(String name, Profile profile) {
        Verdict marked = decimalMark(profile);
        if (marked.doubt() != null) {
            return marked;
        }
        char mark = marked.notation().mark();
        NumberRange range = profile.numbers(mark);
        ColumnType type = range.type(profile.has(Trait.INFINITY));
        if (type == null) {
            return text("no one type holds all the digits of its numbers");
        }
        Trait code = codeAmong(profile, range);
        if (code != null) {
            return text(profile.example(code) + ", which may be a code; --type " + name + "=" + type
                    + " makes numbers of them");
        }
        if (options.decimalMark() == null && !range.areGroupsProved()) {
            if (range.isGrouped() && !groupsShown.get(range.group())) {
                return text(
                        "its digits may be grouped in thousands, or be codes or lists; for numbers, say --decimal-mark "
                                + (mark == '.' ? "point" : "comma"));
            }
            if (mark == ',' && dialect.delimiter() == ',' && !groupsShown.get('.') && range.hasFractions()) {
                return text(profile.example(Trait.NOT_POINT)
                        + ", a fraction or a list; for a fraction, say --decimal-mark comma");
            }
        }
        return new Verdict(type, marked.notation(), null);
    }

    private static @Nullable Trait codeAmong(Profile profile, NumberRange range) {
        if (profile.has(Trait.LEADING_ZERO)) {
            return Trait.LEADING_ZERO;
        }
        if (profile.has(Trait.ACCOUNTING) && !range.hasFractions() && !range.isGrouped()) {
            return Trait.ACCOUNTING;
        }
        if (range.hasFractions() || profile.has(Trait.NEGATIVE)) {
            return null;
        }
        return profile.has(Trait.PLUS) ? Trait.PLUS : profile.has(Trait.BARE_EXPONENT) ? Trait.BARE_EXPONENT : null;
    }

    /** The notation of a column's numbers, or the doubt about it. */
    private Verdict decimalMark(Profile profile) {
        boolean point = !profile.has(Trait.NOT_POINT);
        boolean comma = !profile.has(Trait.NOT_COMMA);
        if (options.decimalMark() != null) {
            Trait misfit = usual.mark() == '.' ? Trait.NOT_POINT : Trait.NOT_COMMA;
            return profile.has(misfit)
                    ? text(profile.example(misfit) + ", which is no number with the --decimal-mark given")
                    : text(null);
        }
        if (!point && !comma) {
            return text(profile.example(Trait.NOT_POINT) + " but " + profile.example(Trait.NOT_COMMA)
                    + ", so its numbers keep to no one --decimal-mark");
        }
        if (point && comma && profile.has(Trait.MARK_MATTERS)) {
            point = profile.withPoint.isGrouped() ? groupsShown.get(',') && !commaShown : isPointUsual();
            comma = commaShown
                    && !pointShown
                    && (profile.withComma.isGrouped() ? groupsShown.get('.') : dialect.delimiter() != ',');
            if (point == comma) {
                return text(profile.example(Trait.MARK_MATTERS)
                        + ", where the mark may part thousands or a fraction; say --decimal-mark point or comma");
            }
        }
        return new Verdict(
                ColumnType.TEXT, new Notation(point ? '.' : ',', usual.dayFirst(), usual.shortYears()), null);
    }

    /** Semicolons come from places that write a thousand as 1.000. */
    private boolean isPointUsual() {
        return (commaShown && !pointShown)
                ? dialect.delimiter() == ',' && groupsShown.isEmpty()
                : pointShown || dialect.delimiter() != ';';
    }

    private Verdict inferTimes(Profile profile, boolean zoned) {
        if (profile.has(Trait.SHORT_YEAR) && !usual.shortYears()) {
            return text(profile.example(Trait.SHORT_YEAR) + ", and " + SHORT_YEAR);
        }
        boolean nanos = profile.has(Trait.NANOSECONDS);
        if (nanos && profile.has(Trait.FAR_YEAR)) {
            return text(profile.example(Trait.FAR_YEAR) + ", and nanoseconds are held only in the years 1678 to 2261");
        }
        ColumnType type = profile.has(Trait.CLOCK)
                ? new ColumnType(zoned ? ColumnType.Kind.INSTANT : ColumnType.Kind.TIMESTAMP, 0, nanos ? 9 : 6)
                : ColumnType.DATE;
        return typed(type, dateOrder(profile));
    }

    /** The notation of a column's dates, or the doubt about it. */
    private Verdict dateOrder(Profile profile) {
        boolean dayFirst = !profile.has(Trait.NOT_DAY_FIRST);
        boolean monthFirst = !profile.has(Trait.NOT_MONTH_FIRST);
        if (options.dateOrder() != null) {
            Trait misfit = usual.dayFirst() ? Trait.NOT_DAY_FIRST : Trait.NOT_MONTH_FIRST;
            return profile.has(misfit)
                    ? text(profile.example(misfit) + ", which is no date in the --date-order given")
                    : text(null);
        }
        if (!dayFirst && !monthFirst) {
            return text(profile.example(Trait.NOT_DAY_FIRST) + " but " + profile.example(Trait.NOT_MONTH_FIRST)
                    + ", so its dates keep to no one --date-order");
        }
        if (dayFirst && monthFirst && profile.has(Trait.ORDER_MATTERS)) {
            return text(profile.example(Trait.ORDER_MATTERS)
                    + ", and all its dates read with either the day or the month first; say --date-order dmy or mdy");
        }
        return new Verdict(ColumnType.TEXT, new Notation(usual.mark(), dayFirst, false), null);
    }

    private Verdict text(@Nullable String doubt) {
        return new Verdict(ColumnType.TEXT, usual, doubt);
    }
}
