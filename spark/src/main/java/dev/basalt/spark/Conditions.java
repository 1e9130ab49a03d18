package dev.basalt.spark;

import dev.basalt.model.Filter;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringStartsWith;
import org.jspecify.annotations.Nullable;

/** Translates Spark's filters. The two agree on nulls, NaN, signed zero and the order of text. */
final class Conditions {
    /** By the name that Spark's filters use. */
    private final Map<String, String> columns = new HashMap<>();

    Conditions(List<String> pushable) {
        pushable.forEach(name -> columns.put(QuotingUtils.quoteIfNeeded(name), name));
    }

    /** Empty if Spark must check it. */
    Optional<Filter> translate(org.apache.spark.sql.sources.Filter filter) {
        return switch (filter) {
            case EqualTo is -> compare(is.attribute(), is.value(), Filter::equal);
            case LessThan is -> compare(is.attribute(), is.value(), Filter::less);
            case LessThanOrEqual is -> compare(is.attribute(), is.value(), Filter::atMost);
            case GreaterThan is -> compare(is.attribute(), is.value(), Filter::greater);
            case GreaterThanOrEqual is -> compare(is.attribute(), is.value(), Filter::atLeast);
            case StringStartsWith is -> compare(is.attribute(), is.value(), Filter::startsWith);
            case In in
            when Stream.of(in.values()).allMatch(Objects::nonNull) ->
                column(in.attribute())
                        .map(name -> Filter.in(
                                name,
                                Stream.of(in.values()).map(Conditions::value).toArray()));
            case IsNull is -> column(is.attribute()).map(Filter::isNull);
            case IsNotNull is -> column(is.attribute()).map(Filter::isNotNull);
            case Not not -> translate(not.child()).map(Filter::not);
            case And and ->
                translate(and.left()).flatMap(left -> translate(and.right()).map(left::and));
            case Or or ->
                translate(or.left()).flatMap(left -> translate(or.right()).map(left::or));
            default -> Optional.empty();
        };
    }

    private Optional<Filter> compare(String attribute, @Nullable Object value, BiFunction<String, Object, Filter> how) {
        return value == null ? Optional.empty() : column(attribute).map(name -> how.apply(name, value(value)));
    }

    private Optional<String> column(String attribute) {
        return Optional.ofNullable(columns.get(attribute));
    }

    /** Spark made the old classes by its own calendar rules, so it must also undo them. */
    private static Object value(Object given) {
        return switch (given) {
            case java.sql.Date date -> LocalDate.ofEpochDay(DateTimeUtils.fromJavaDate(date));
            case java.sql.Timestamp time -> DateTimeUtils.microsToInstant(DateTimeUtils.fromJavaTimestamp(time));
            default -> given;
        };
    }
}
