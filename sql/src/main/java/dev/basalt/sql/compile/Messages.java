package dev.basalt.sql.compile;

import java.util.List;
import java.util.Map;

/** Puts the commonest of Calcite's messages into plain words. */
final class Messages {
    private static final int LONGEST = 300;
    private static final List<Map.Entry<String, String>> REWORDINGS = List.of(
            Map.entry("^Column '(.*?)' not found in any table.*", "there is no column $1"),
            Map.entry("^Column '(.*?)' not found in table '(.*?)'.*", "there is no column $1 in $2"),
            Map.entry("^(?:Object|Table) '(.*?)' not found.*", "there is no table $1"),
            Map.entry("^Column '(.*?)' is ambiguous", "there is more than one column $1: say which table's"),
            Map.entry("^Expression '(.*?)' is not being grouped", "$1 must be in GROUP BY or inside an aggregate"),
            Map.entry("^Unknown identifier '(.*?)'", "there is no column or type $1"),
            Map.entry("^No match found for function signature (.*)", "there is no function $1"),
            Map.entry("^Cannot apply '(.*?)' to arguments of type '(.*?)'\\. Supp.*", "$1 cannot take these types: $2"),
            Map.entry(" (?:CHARACTER SET|COLLATE) \"[^\"]*\"", ""),
            Map.entry("<([A-Z][A-Z_0-9(), ]*)>", "$1"));

    private Messages() {}

    static String plain(String message) {
        String text = message.lines().findFirst().orElse("");
        text = text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
        for (Map.Entry<String, String> rewording : REWORDINGS) {
            text = text.replaceAll(rewording.getKey(), rewording.getValue());
        }
        boolean capitalized = text.length() > 1 && Character.isLowerCase(text.charAt(1));
        return capitalized ? Character.toLowerCase(text.charAt(0)) + text.substring(1) : text;
    }
}
