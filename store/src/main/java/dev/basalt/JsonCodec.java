package dev.basalt;

import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Turns the fields of a record that have no column type, such as lists and nested records, into JSON and back. */
public interface JsonCodec {
    String toJson(Object value);

    /** {@code type} is the field's declared type, with its type arguments. */
    @Nullable
    Object fromJson(String json, Type type);
}
