package dev.basalt.query.expr;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ColumnType;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LikeTest {
    private static String random(Random random, int length, String... alphabet) {
        return random.ints(random.nextInt(length), 0, alphabet.length)
                .mapToObj(i -> alphabet[i])
                .collect(Collectors.joining());
    }

    @Test
    void patternsAgreeWithTheirRegularExpressions() {
        Random random = new Random(1);
        int matches = 0;
        for (int round = 0; round < 2000; round++) {
            String pattern = random(random, 7, "a", "b", "é", "😀", "%", "%", "_", "!%");
            Pattern regex =
                    Pattern.compile(pattern.replace("%", ".*").replace("_", ".").replace("!.*", "%"));
            List<String> texts = Stream.generate(
                            () -> random(random, random.nextBoolean() ? 5 : 25, "a", "a", "b", "é", "😀", "%"))
                    .limit(50)
                    .toList();
            List<Boolean> want =
                    texts.stream().map(text -> regex.matcher(text).matches()).toList();
            assertEquals(
                    want,
                    Batches.apply(x -> Like.of(x, Constant.of(pattern), Constant.of("!")), ColumnType.TEXT, texts),
                    pattern);
            matches += Collections.frequency(want, true);
        }
        assertTrue(matches > 5000);
    }

    @Test
    void caseChangesOnlyLetters() {
        String ascii = IntStream.range(0, 128).mapToObj(Character::toString).collect(Collectors.joining()) + "aZ";
        assertEquals(
                List.of(ascii.toUpperCase(Locale.ROOT)),
                Batches.apply(StringBuilding::upper, ColumnType.TEXT, List.of(ascii)));
        assertEquals(
                List.of(ascii.toLowerCase(Locale.ROOT)),
                Batches.apply(StringBuilding::lower, ColumnType.TEXT, List.of(ascii)));
    }
}
