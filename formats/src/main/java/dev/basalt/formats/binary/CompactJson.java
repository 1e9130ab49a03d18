package dev.basalt.formats.binary;

import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;

/** How nested values are spelled: with no white space, and only the escapes that JSON needs. */
public final class CompactJson {
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .rootValueSeparator((String) null)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .disable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES)
            .build();

    private CompactJson() {}

    public static JsonGenerator generator(OutputStream out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    /** The shortest digits, with an exponent only where most writers of JSON use one. */
    public static String spell(double value) {
        String digits = Double.toString(value);
        if (digits.indexOf('E') < 0 || Math.abs(value) < 1e-6 || Math.abs(value) >= 1e16) {
            return digits;
        }
        BigDecimal plain = new BigDecimal(digits).stripTrailingZeros();
        return plain.setScale(Math.max(1, plain.scale()), RoundingMode.UNNECESSARY)
                .toPlainString();
    }
}
