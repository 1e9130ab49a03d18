package dev.basalt.sql.statement;

import static java.util.Objects.requireNonNull;

import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.table.Tables;
import dev.basalt.sql.translate.Step;
import dev.basalt.sql.translate.Translator;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement.
 *
 * @param running null if the statement is only being described
 */
public record Run(Tables tables, @Nullable Workspace running, Instant now) {
    public Run(Tables tables, @Nullable Workspace running) {
        this(tables, running, Instant.now());
    }

    Workspace workspace() {
        return requireNonNull(running);
    }

    Translator translator(CompiledQuery query, List<? extends @Nullable Object> parameters) {
        return new Translator(query, tables, parameters, now, running);
    }

    /** The query's plan, and then those of the subqueries that ran to make it. */
    List<Step> plans(CompiledQuery query, List<? extends @Nullable Object> parameters) {
        Translator translator = translator(query, parameters);
        List<Step> plans = new ArrayList<>(List.of(translator.translate(query.rel())));
        plans.addAll(translator.subqueries());
        return plans;
    }
}
