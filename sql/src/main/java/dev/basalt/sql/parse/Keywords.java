package dev.basalt.sql.parse;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The few words that are syntax, and where. Calcite reserves hundreds, so {@link Dialect} quotes all the others. */
final class Keywords {
    private static final Set<String> ALWAYS = words("""
            ALL AND ANY ARRAY AS ASYMMETRIC BETWEEN BOTH BY CASE CAST CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP
            DISTINCT ELSE EXCEPT EXISTS FALSE FOR FROM GROUP HAVING ILIKE IN INTERSECT IS JOIN LATERAL LEADING LIKE
            LOCALTIME LOCALTIMESTAMP NOT NULL ON OR ORDER SELECT SOME SYMMETRIC TABLE THEN TRAILING TRUE UNION USING
            VALUES WHEN WHERE WITH""");

    /** These are names where a value must come. */
    private static final Set<String> AFTER_A_VALUE = words("""
            ASC CROSS DESC END ESCAPE FETCH FULL INNER LEFT LIMIT NATURAL OFFSET OUTER OVER OVERLAPS PLACING QUALIFY
            RIGHT SIMILAR TABLESAMPLE TO WINDOW""");

    private static final Set<String> BEFORE_A_VALUE = words("""
            ( [ , + - * / % = < > <= >= <> != == || & ^ << AND AS BETWEEN BY CASE DISTINCT ELSE FROM HAVING ILIKE JOIN LIKE ON
            OR QUALIFY SELECT THEN WHEN WHERE NOT""");

    private static final Set<String> LATE_CLAUSES =
            words("GROUP HAVING WINDOW QUALIFY ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT");

    /** Words that are syntax only together, by the first of them. */
    private static final Map<String, List<String>> PHRASES =
            Stream.of("""
                    NULLS FIRST,NULLS LAST,IGNORE NULLS,RESPECT NULLS,INCLUDE NULLS,EXCLUDE NULLS,PARTITION BY,\
                    GROUPING SETS,WITH RECURSIVE,WITH ORDINALITY,WITHIN GROUP,WITHIN DISTINCT,IS UNKNOWN,\
                    IS NOT UNKNOWN,CURRENT ROW,UNBOUNDED PRECEDING,UNBOUNDED FOLLOWING,EXCLUDE CURRENT ROW,\
                    EXCLUDE GROUP,EXCLUDE TIES,EXCLUDE NO OTHERS,FETCH FIRST,FETCH NEXT,ROW ONLY,ROWS ONLY,\
                    CROSS APPLY,OUTER APPLY,NOT SIMILAR""".split(",", -1)).collect(groupingBy(phrase -> phrase.substring(0, phrase.indexOf(' '))));

    private Keywords() {}

    private static Set<String> words(String list) {
        return Set.of(list.split("\\s+", -1));
    }

    /** Whether the word cannot be an alias without AS. */
    static boolean isReserved(Token word) {
        return ALWAYS.contains(word.spelling()) || AFTER_A_VALUE.contains(word.spelling());
    }

    static boolean isSyntax(Token previous, Token word) {
        return ALWAYS.contains(word.spelling()) || (AFTER_A_VALUE.contains(word.spelling()) && !awaitsValue(previous));
    }

    static boolean awaitsValue(Token token) {
        return BEFORE_A_VALUE.contains(token.spelling());
    }

    /** Whether the word begins a clause that follows WHERE. */
    static boolean beginsLateClause(Token previous, Token word) {
        return LATE_CLAUSES.contains(word.spelling()) && !previous.is(".") && isSyntax(previous, word);
    }

    static List<String> phrasesFrom(Token word) {
        return PHRASES.getOrDefault(word.spelling(), List.of());
    }
}
