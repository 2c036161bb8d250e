package dev.apus.testkit;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.time.Watermarks;
import java.time.Instant;
import java.util.List;

/** Sets the watermarks of a run's sources, which the job takes up at their next reads. */
record TestWatermarks(TestRun run) {
  private record OpenPartition(MemorySource source, int number) {
    long watermark() {
      return source.watermarkOf(number);
    }
  }

  /** Partitions that are ahead stay there, since the job goes by the slowest. */
  void setAll(Instant time) {
    List<OpenPartition> timed =
        run.tested.sources.values().stream()
            .filter(this::hasWatermarks)
            .flatMap(
                source ->
                    source
                        .unendedPartitions()
                        .mapToObj(number -> new OpenPartition(source, number)))
            .toList();
    if (timed.isEmpty()) {
      throw new ApusException(
          "No source has a watermark to set. Give one watermarks(Watermarks.of(...)), and set it before its input ends.");
    }
    set("the job", timed, time);
  }

  void set(MemorySource source, int partition, Instant time) {
    source.checkUnended(partition);
    if (!hasWatermarks(source)) {
      throw new ApusException(
          "Source '%s' has no watermark to set. Give it watermarks(Watermarks.of(...)), or end its input."
              .formatted(source.name));
    }
    String owner = "partition %d of source '%s'".formatted(partition, source.name);
    set(owner, List.of(new OpenPartition(source, partition)), time);
  }

  private void set(String owner, List<OpenPartition> partitions, Instant time) {
    long millis = millisOf(time);
    // A read shows where each stands, even if the clock has moved it since its last.
    run.tested.announceInput(run.simulation);
    run.settle();

    long reached = partitions.stream().mapToLong(OpenPartition::watermark).min().orElseThrow();
    if (millis < reached) {
      throw new ApusException(
          "The watermark of %s is at %s, and cannot go back to %s. Give that time or a later one."
              .formatted(owner, Instant.ofEpochMilli(reached), time));
    }
    partitions.forEach(partition -> partition.source.raiseWatermark(partition.number, millis));
  }

  private boolean hasWatermarks(MemorySource source) {
    Watermarks<Object> watermarks =
        requireNonNull(run.tested.graph.stepNamed(source.name).reading()).watermarks();
    return watermarks != null && !watermarks.waitsForEnd();
  }

  private static long millisOf(Instant time) {
    try {
      return time.toEpochMilli();
    } catch (ArithmeticException e) {
      throw new ApusException(
          "A watermark cannot be at "
              + time
              + ". Give a nearer time, or fire all timers with endInput.",
          e);
    }
  }
}
