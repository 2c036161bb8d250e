package dev.apus.internal.protocol.coordinator;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.protocol.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a job's manifest, one write at a time, and acts on a change only once it is durable. */
final class ManifestWrites {
  private final Consumer<byte[]> ledger;
  private final List<Runnable> afterNext = new ArrayList<>();
  private final List<Runnable> afterThis = new ArrayList<>();
  private @Nullable Manifest latest;
  private @Nullable Manifest inFlight;
  private @Nullable Manifest durable;

  ManifestWrites(Consumer<byte[]> ledger) {
    this.ledger = ledger;
  }

  void beginWith(Manifest stored) {
    latest = stored;
    durable = stored;
  }

  boolean hasBegun() {
    return latest != null;
  }

  /** With the changes that are not durable yet. */
  Manifest latest() {
    return requireNonNull(latest);
  }

  Optional<Manifest> durable() {
    return Optional.ofNullable(durable);
  }

  void save(Manifest changed, Runnable then) {
    latest = changed;
    afterWrite(then);
  }

  /** Any write shows that no other coordinator has taken over. */
  void afterWrite(Runnable then) {
    afterNext.add(then);
  }

  void writeIfDue() {
    if (afterThis.isEmpty() && !afterNext.isEmpty()) {
      afterThis.addAll(afterNext);
      afterNext.clear();
      inFlight = latest();
      ledger.accept(inFlight.toBytes());
    }
  }

  /** Returns what waited for the write that has now ended. */
  List<Runnable> written() {
    List<Runnable> due = List.copyOf(afterThis);
    afterThis.clear();
    durable = inFlight;
    return due;
  }
}
