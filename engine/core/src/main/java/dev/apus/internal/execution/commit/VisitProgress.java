package dev.apus.internal.execution.commit;

import dev.apus.internal.execution.store.KeyCursor;
import java.util.Optional;

/**
 * Where the passes over a subtask's keys stand.
 *
 * @param cursor absent between passes
 * @param urgent whether the pass comes before any further input
 */
public record VisitProgress(Optional<KeyCursor> cursor, boolean urgent, long nextPassAt) {
  public static final VisitProgress NONE = new VisitProgress(Optional.empty(), false, 0);
}
