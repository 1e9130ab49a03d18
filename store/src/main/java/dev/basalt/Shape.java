package dev.basalt;

import dev.basalt.core.row.Cells;
import dev.basalt.model.Schema;

/** A Java type that a typed table's rows can be read and written as. */
interface Shape<R> {
    /** Refuses, naming the field, a type that does not fit the schema. */
    Mapping<R> mapTo(Schema schema);

    /** Moves values between the type and the cells of one schema. Any thread may call. */
    interface Mapping<R> {
        Schema schema();

        R read(Cells cells);

        void write(R row, Cells cells);
    }
}
