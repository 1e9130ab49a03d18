package dev.basalt.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.basalt.formats.infer.Block;
import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.RecordParser;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.Words;
import dev.basalt.model.Limits;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Puts objects into a block, a column for each key. An array or object within one is kept as the text that it has. */
final class JsonRecords implements RecordParser {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.JSON_DEPTH + 1)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final Block block;
    /** For each column, the number of the last record that had its key. */
    private final long[] seenIn = new long[Limits.COLUMNS];

    private long records;
    private char[] text = new char[0];
    /** What a parser's offsets count from. */
    private int base;

    JsonRecords(Block block) {
        this.block = block;
    }

    @Override
    public void parse(Chunk chunk) {
        text = chunk.text();
        for (int record = 0; record < chunk.size(); record++) {
            base = chunk.start(record);
            int length = chunk.start(record + 1) - base;
            try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text, base, length)) {
                readObject(parser);
            } catch (StreamConstraintsException e) {
                block.fail("it is nested deeper than the limit of " + Limits.JSON_DEPTH);
            } catch (JacksonException e) {
                String line = chunk.record(record);
                if (line.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(line)) {
                    block.failAsNotText();
                }
                block.fail("it is not valid JSON: "
                        + Splitter.onPattern(" \\((for|start marker)|: enable")
                                .split(e.getOriginalMessage())
                                .iterator()
                                .next());
            }
            block.endRecord(record);
        }
    }

    private void readObject(JsonParser parser) {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            block.fail("a record must be a JSON object");
            return;
        }
        records++;
        for (String key = parser.nextName(); key != null; key = parser.nextName()) {
            int column = block.column(key);
            if (seenIn[column] == records) {
                block.fail("it has the key " + Escapes.quoted(key) + " twice");
            }
            seenIn[column] = records;
            readValue(parser, column);
        }
        if (parser.nextToken() != null) {
            block.fail("more follows the object on its line");
        }
    }

    @SuppressWarnings("ReferenceEquality") // It asks whose buffer the characters are in.
    private void readValue(JsonParser parser, int column) {
        JsonToken token = parser.nextToken();
        if (token.isStructStart()) {
            readNested(parser, column);
        } else if (token != JsonToken.VALUE_NULL) {
            char[] chars = parser.getStringCharacters();
            boolean string = token == JsonToken.VALUE_STRING;
            // A string with an escape is never lent from the input.
            if (string && chars != text && isMarkedAsText(parser)) {
                block.setVerbatim(column, chars, parser.getStringOffset(), parser.getStringLength());
            } else {
                block.set(column, chars, parser.getStringOffset(), parser.getStringLength(), string);
            }
        }
    }

    /** See {@link JsonOutput}. */
    private boolean isMarkedAsText(JsonParser parser) {
        return parser.getStringLength() > 0
                && text[tokenStart(parser) + 1] == '\\'
                && text[tokenStart(parser) + 2] == 'u';
    }

    private void readNested(JsonParser parser, int column) {
        int from = tokenStart(parser);
        for (int depth = 1; depth > 0; ) {
            JsonToken token = parser.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token == JsonToken.VALUE_NUMBER_FLOAT
                    && Words.isLetter(
                            parser.getStringCharacters()[parser.getStringOffset() + parser.getStringLength() - 1])) {
                block.fail("it is not valid JSON: a nested value holds " + parser.getString());
            }
        }
        block.setNested(column, text, from, tokenStart(parser) + 1 - from);
    }

    private int tokenStart(JsonParser parser) {
        return base + (int) parser.currentTokenLocation().getCharOffset();
    }
}
