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

/** Puts objects into a block, a column for each key. An array or object within one keeps its text, less any indenting. */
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
        for (int record = readWhileSound(chunk, 0); record < chunk.size(); record = readWhileSound(chunk, record + 1)) {
            block.dropRecord();
            readAlone(chunk, record);
        }
    }

    /** Reads with one parser, and returns the first record that is not one object from its start to its end. */
    private int readWhileSound(Chunk chunk, int first) {
        int record = first;
        try (JsonParser parser = parser(chunk, first, chunk.size())) {
            while (record < chunk.size() && readObject(parser) && tokenStart(parser) == chunk.start(record + 1) - 2) {
                block.endRecord(record++);
            }
            return record;
        } catch (JacksonException e) {
            return record;
        }
    }

    private void readAlone(Chunk chunk, int record) {
        try (JsonParser parser = parser(chunk, record, record + 1)) {
            if (!readObject(parser)) {
                block.fail("a record must be a JSON object");
            } else if (parser.nextToken() != null) {
                block.fail("more follows the object on its line");
            }
        } catch (StreamConstraintsException e) {
            block.fail("it is nested deeper than the limit of " + Limits.JSON_DEPTH);
        } catch (JacksonException e) {
            String line = chunk.record(record);
            if (line.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(line)) {
                block.failAsNotText();
            }
            // What follows these words is advice for Jackson's programmers.
            String cause = Splitter.onPattern(" \\((for|start marker)|: (enable|maybe)")
                    .split(e.getOriginalMessage())
                    .iterator()
                    .next();
            block.fail("it is not valid JSON: " + cause);
        }
        block.endRecord(record);
    }

    private JsonParser parser(Chunk chunk, int from, int to) {
        base = chunk.start(from);
        return FACTORY.createParser(ObjectReadContext.empty(), text, base, chunk.start(to) - base);
    }

    private boolean readObject(JsonParser parser) {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            return false;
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
        return true;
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
        int line = parser.currentTokenLocation().getLineNr();
        for (int depth = 1; depth > 0; ) {
            JsonToken token = parser.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (token == JsonToken.VALUE_NUMBER_FLOAT
                    && Words.isLetter(
                            parser.getStringCharacters()[parser.getStringOffset() + parser.getStringLength() - 1])) {
                block.fail("it is not valid JSON: a nested value holds " + parser.getString());
            }
        }
        int to = tokenStart(parser) + 1;
        if (parser.currentTokenLocation().getLineNr() == line) {
            block.setNested(column, text, from, to - from);
        } else {
            char[] compact = new char[to - from];
            block.setNested(column, compact, 0, compact(from, to, compact));
        }
    }

    /** Copies a value without the white space between its tokens, and returns the length. */
    private int compact(int from, int to, char[] target) {
        int length = 0;
        boolean inString = false;
        for (int i = from; i < to; i++) {
            char c = text[i];
            inString ^= c == '"';
            if (inString || c > ' ') {
                target[length++] = c;
            }
            if (c == '\\') {
                target[length++] = text[++i];
            }
        }
        return length;
    }

    private int tokenStart(JsonParser parser) {
        return base + (int) parser.currentTokenLocation().getCharOffset();
    }
}
