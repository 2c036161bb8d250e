package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.migration.LedgerAccess;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Erases past generations once the retention no longer covers them. */
final class HistoryExpiry {
  private final Graph graph;
  private final ManifestWrites manifest;
  private final BiConsumer<Consumer<LedgerAccess>, Runnable> tasks;
  private boolean isUnderWay;

  /** The tasks are each given with what is to follow them. */
  HistoryExpiry(
      Graph graph, ManifestWrites manifest, BiConsumer<Consumer<LedgerAccess>, Runnable> tasks) {
    this.graph = graph;
    this.manifest = manifest;
    this.tasks = tasks;
  }

  boolean isUnderWay() {
    return isUnderWay;
  }

  /** With no change of generation ahead, no other task can be under way. */
  void beginIfDue(long now) {
    Manifest current = manifest.latest();
    if (current.deployment().isSwitching()
        || isUnderWay
        || now < current.history().nextExpiryAt()) {
      return;
    }
    isUnderWay = true;
    Manifest shorter = current.retaining(graph, now);
    manifest.save(
        shorter,
        () ->
            tasks.accept(
                ledgers -> shorter.obsolete().forEach(ledgers::erase),
                () ->
                    manifest.save(manifest.latest().withoutObsolete(), () -> isUnderWay = false)));
  }
}
