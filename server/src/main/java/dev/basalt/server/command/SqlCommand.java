package dev.basalt.server.command;

import dev.basalt.Snapshot;
import dev.basalt.formats.arrow.ArrowOutput;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.server.resp.ErrorReply;
import dev.basalt.server.resp.Reply;
import dev.basalt.sql.Prepared;
import dev.basalt.sql.Result;
import dev.basalt.sql.Session;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SQL}: one statement, which commits by itself, and its whole result. */
public final class SqlCommand {
    /** How many statements run at once. Each is parallel in itself. */
    public static final int CONCURRENCY = 4;

    private SqlCommand() {}

    static void define(Commands.Group group) {
        group.add(
                Command.Kind.SQL,
                "sql [ARROW] statement [argument ...]",
                "Runs a statement, with an argument for each ?.",
                call -> run(call, null));
    }

    /** With a snapshot, the statement reads that in place of the present. */
    static void run(Call call, @Nullable Snapshot past) {
        try {
            execute(call, past);
        } catch (StatementException e) {
            throw new ErrorReply(
                    "ERR " + e.getMessage() + " (SQLSTATE " + e.state().code() + ")");
        } finally {
            call.client.runningQuery = null;
        }
    }

    private static void execute(Call call, @Nullable Snapshot past) {
        Settings settings = call.client.instance.settings;
        Cancellation cancellation = new Cancellation(settings.sqlTimeout());

        try (Session session = new Session(call.client.instance.store, past)) {
            // Together, a quarter of the heap.
            session.setMemoryLimit(Runtime.getRuntime().maxMemory() / 4 / CONCURRENCY);
            boolean arrow = call.keyword(1).equals("arrow");
            int at = arrow ? 2 : 1;
            Prepared statement = session.prepare(text(call, at, "the statement"));
            if (statement.isQuery()) {
                call.client.runningQuery = cancellation;
            } else if (arrow) {
                throw new StatementException(SqlState.NOT_SUPPORTED, "ARROW takes only a query");
            }
            try (Result result = statement.execute(arguments(call, at + 1, statement.parameterTypes()), cancellation)) {
                if (session.inTransaction()) {
                    throw new StatementException(
                            SqlState.NOT_SUPPORTED,
                            "each SQL command commits by itself, so none can begin a transaction");
                } else if (arrow) {
                    call.reply.streamed(out -> arrow(result, out));
                } else if (result.isQuery()) {
                    rows(call.reply, result, settings.sqlRows());
                } else {
                    call.reply.integer(result.updateCount());
                }
            }
        }
    }

    /** The protocol has only bytes. Those that are not meant as bytes are text, which the statement casts. */
    private static List<Object> arguments(Call call, int from, List<ColumnType> types) {
        List<Object> arguments = new ArrayList<>();
        for (byte[] word : call.wordsFrom(from)) {
            int index = arguments.size();
            boolean raw = index >= types.size() || types.get(index).equals(ColumnType.BYTES);
            arguments.add(raw ? word : text(call, from + index, "argument " + (index + 1)));
        }
        return arguments;
    }

    private static String text(Call call, int index, String what) {
        return call.text(index, () -> new StatementException(SqlState.BAD_VALUE, what + " is not valid UTF-8"));
    }

    private static void arrow(Result result, OutputStream out) {
        List<Field> fields = result.columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
        try (RowOutput arrow = ArrowOutput.stream(out, fields)) {
            for (ColumnBatch batch = result.nextBatch(); batch != null; batch = result.nextBatch()) {
                arrow.write(batch);
            }
            arrow.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void rows(Reply reply, Result result, int maxRows) {
        List<ResultColumn> columns = result.columns();
        reply.map(3);
        reply.text("columns");
        reply.array(columns.size());
        columns.forEach(column -> reply.text(column.name()));
        reply.text("types");
        reply.array(columns.size());
        columns.forEach(column -> reply.text(column.typeName()));
        reply.text("rows");
        int start = reply.size();
        int[] count = {0};
        while (result.next()) {
            if (++count[0] > maxRows) {
                throw new StatementException(
                        SqlState.LIMIT,
                        "the result has more than " + maxRows + " rows: ask for it in pages, with LIMIT");
            }
            reply.array(columns.size());
            for (int column = 0; column < columns.size(); column++) {
                value(reply, result.get(column));
            }
        }
        reply.insert(start, () -> reply.array(count[0]));
    }

    private static void value(Reply reply, @Nullable Object value) {
        switch (value) {
            case null -> reply.nil();
            case Boolean truth -> reply.bool(truth);
            case Integer _, Long _ -> reply.integer(((Number) value).longValue());
            case Float _, Double _ ->
                reply.floating(value.toString().replace("Infinity", "inf").replace("NaN", "nan"));
            case BigDecimal decimal -> reply.text(decimal.toPlainString());
            case byte[] bytes -> reply.bulk(bytes);
            case LocalDateTime time -> reply.text(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
            case Instant instant ->
                reply.text(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC)));
            default -> reply.text(value.toString());
        }
    }
}
