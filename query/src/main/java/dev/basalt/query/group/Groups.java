package dev.basalt.query.group;

import dev.basalt.scan.ColumnBatch;
import java.util.Arrays;

/**
 * The group of each row of a batch. Where neighbours mostly share a group it is told as runs, which an accumulator can
 * take whole. A batch that is not grouped is one run.
 */
public final class Groups {
    private final int[] ids = new int[ColumnBatch.CAPACITY];
    private int[] runEnds = {0};
    private int[] runIds = {0};
    private int runs;
    private boolean expanded;

    /** For the caller to fill with each row's group. */
    int[] setEachRow() {
        runs = 0;
        expanded = true;
        return ids;
    }

    void setRuns(int[] ends, int[] groups, int count) {
        runEnds = ends;
        runIds = groups;
        runs = count;
        expanded = false;
    }

    /** For groups that are never set in another way. */
    Groups setOnlyGroup(int size) {
        runEnds[0] = size;
        setRuns(runEnds, runIds, 1);
        return this;
    }

    /** Each row's group. */
    public int[] ids() {
        for (int run = 0; !expanded && run < runs; run++) {
            Arrays.fill(ids, start(run), end(run), id(run));
        }
        expanded = true;
        return ids;
    }

    /** 0 if only {@link #ids} are known. */
    int runs() {
        return runs;
    }

    int start(int run) {
        return run == 0 ? 0 : runEnds[run - 1];
    }

    int end(int run) {
        return runEnds[run];
    }

    int id(int run) {
        return runIds[run];
    }
}
