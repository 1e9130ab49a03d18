package dev.basalt.sql.compile;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** A recursive common table: the left input's rows, then the right's, again and again until it gives none. */
public final class Recursion extends BiRel {
    public final String name;
    public final boolean all;

    Recursion(RelNode seed, RelNode step, String name, boolean all, RelDataType rowType) {
        super(seed.getCluster(), seed.getTraitSet(), seed, step);
        this.name = name;
        this.all = all;
        this.rowType = rowType;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Recursion(inputs.get(0), inputs.get(1), name, all, getRowType());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("name", name).item("all", all);
    }

    /** The rows of the round before, within the right input. */
    public static final class Latest extends AbstractRelNode {
        public final String name;

        Latest(RelOptCluster cluster, String name, RelDataType rowType) {
            super(cluster, cluster.traitSet());
            this.name = name;
            this.rowType = rowType;
        }

        @Override
        public RelWriter explainTerms(RelWriter writer) {
            return writer.item("name", name);
        }
    }
}
