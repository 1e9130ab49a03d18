package dev.basalt.query.plan;

import dev.basalt.query.rows.QueryMemory;

/** What the operators of one running plan share. */
record Context(ParallelScan threads, QueryMemory memory, Cancellation cancellation) {}
