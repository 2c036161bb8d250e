package dev.apus.internal.drivers.archive;

import dev.apus.ApusException;
import dev.apus.StoredState;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.protocol.manifest.GenerationHistory;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Manifest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Finds the generation that holds a job's state of a given time, and refuses times that are not
 * wholly retained. The job may be running, so the manifest is read anew for each question.
 *
 * @param memoryBytes the heap that one subtask's state may take while it is read
 * @param clock gives the time by which the present state expires
 */
public record PastStates(JournalView archive, String job, long memoryBytes, LongSupplier clock) {
  static final long PRESENT = Long.MAX_VALUE;

  private record Loaded(StateAccess access, Optional<StateStore> store) {}

  public StoredState present() {
    return new StateAsOf(this, PRESENT);
  }

  public StoredState at(Instant time) {
    Instant latest = Instant.ofEpochMilli(PRESENT - 1);
    long millis =
        time.isBefore(Instant.EPOCH) ? -1 : (time.isAfter(latest) ? latest : time).toEpochMilli();
    requireRetained(millis, time);
    return new StateAsOf(this, millis);
  }

  /** The time from which all the state can be read, if the job keeps history. */
  public Optional<Instant> earliest() {
    Manifest manifest = archive.manifestOf(job);
    GenerationHistory history = manifest.history();
    if (!history.isKept()) {
      return Optional.empty();
    }
    List<GenerationHistory.Past> past = history.past();
    for (int i = past.size(); i >= 0; i--) {
      long begun = i == 0 ? history.since() : past.get(i - 1).until();
      boolean isCurrent = i == past.size();
      long whole = wholeFrom(isCurrent ? manifest.layout() : past.get(i).layout());
      if (whole > begun) {
        return Optional.of(
            Instant.ofEpochMilli(isCurrent ? whole : Math.min(whole, past.get(i).until())));
      }
    }
    return Optional.of(Instant.ofEpochMilli(history.since()));
  }

  JobLayout layoutAt(long time) {
    Manifest manifest = archive.manifestOf(job);
    GenerationHistory history = manifest.history();
    if (time != PRESENT && (!history.isKept() || time < history.since())) {
      throw notRetained(Instant.ofEpochMilli(time), earliest());
    }
    return history.past().stream()
        .filter(old -> time < old.until())
        .map(GenerationHistory.Past::layout)
        .findFirst()
        .orElse(manifest.layout());
  }

  /** Loads the states that {@code declared} gives, for the length of one use. */
  <T> T using(
      StoredSubtask subtask,
      long time,
      Supplier<StateAccess> declared,
      BiFunction<StateAccess, StateStore, T> use) {
    Loaded loaded =
        JournalView.persistently(
            () -> {
              StateAccess access = declared.get();
              return new Loaded(access, subtask.load(archive, access, time, memoryBytes));
            });
    StateStore store =
        loaded.store.orElseThrow(
            () ->
                time == PRESENT
                    ? new ApusException(
                        "The journal is damaged: %s lacks its first records. Restore the state from a copy."
                            .formatted(subtask.ledgerId()))
                    : notRetained(Instant.ofEpochMilli(time), earliest()));
    try {
      // An erased ledger reads as an empty one, but only after the manifest has given it up.
      if (layoutAt(time).generation() != subtask.layout().generation()) {
        throw new ApusException(
            "Job '" + job + "' was rescaled or changed while its state was read. Read it again.");
      }
      loaded.access.setClock(time == PRESENT ? clock.getAsLong() : time);
      return use.apply(loaded.access, store);
    } finally {
      store.close();
    }
  }

  private void requireRetained(long millis, Instant time) {
    Optional<Instant> earliest = earliest();
    if (earliest.isEmpty() || millis < earliest.get().toEpochMilli()) {
      throw notRetained(time, earliest);
    }
  }

  private long wholeFrom(JobLayout layout) {
    return StoredSubtask.allOf(job, layout).stream()
        .map(
            subtask ->
                JournalView.persistently(
                    () -> subtask.scan(each -> archive.read(subtask.ledgerId(), each))))
        .mapToLong(HistoryCoverage::wholeFrom)
        .max()
        .orElse(Long.MIN_VALUE);
  }

  private ApusException notRetained(Instant time, Optional<Instant> earliest) {
    if (earliest.isEmpty()) {
      return new ApusException(
          ("Job '%s' retains no history, only its present state. Ask without a time, or run it with"
                  + " --retain (Pipeline.retainHistory) from now on.")
              .formatted(job));
    }
    return new ApusException(
        ("The state of job '%s' at %s is not retained. Its retained history begins at %s, under a"
                + " retention of %s. Ask for that time or a later one.")
            .formatted(
                job,
                time,
                earliest.get(),
                Duration.ofMillis(archive.manifestOf(job).history().retentionMillis())));
  }
}
