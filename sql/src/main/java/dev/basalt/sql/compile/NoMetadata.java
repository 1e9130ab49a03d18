package dev.basalt.sql.compile;

import com.google.common.collect.ImmutableList;
import org.apache.calcite.plan.RelOptPredicateList;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Answers "unknown" to what conversion and our rules ask. Calcite's own answers come from code that it compiles. */
final class NoMetadata extends RelMetadataQuery {
    NoMetadata() {
        super(new MetadataHandlerProvider() {
            @Override
            @SuppressWarnings("NullAway") // Every question that is asked is answered below, without a handler.
            public <H extends MetadataHandler<?>> H handler(Class<H> kind) {
                return null;
            }
        });
    }

    @Override
    public @Nullable Double getMinRowCount(RelNode rel) {
        return null;
    }

    @Override
    public @Nullable Double getMaxRowCount(RelNode rel) {
        return null;
    }

    @Override
    public @Nullable Boolean areColumnsUnique(RelNode rel, ImmutableBitSet columns, boolean ignoreNulls) {
        return null;
    }

    @Override
    public Boolean isVisibleInExplain(RelNode rel, SqlExplainLevel level) {
        return true;
    }

    @Override
    public RelOptPredicateList getPulledUpPredicates(RelNode rel) {
        return RelOptPredicateList.EMPTY;
    }

    @Override
    public ImmutableList<RelCollation> collations(RelNode rel) {
        return ImmutableList.of();
    }
}
