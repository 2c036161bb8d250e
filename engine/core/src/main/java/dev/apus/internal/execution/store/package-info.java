/** A subtask's cells: in memory, spilled to disk, and as changes for its ledger. */
@NullMarked
package dev.apus.internal.execution.store;

import org.jspecify.annotations.NullMarked;
