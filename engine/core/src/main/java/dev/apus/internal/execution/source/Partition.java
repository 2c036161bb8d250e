package dev.apus.internal.execution.source;

import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.model.graph.PartitionState;
import dev.apus.time.Watermarks;

/** One partition while a subtask reads it. Only its state is stored. */
public final class Partition {
  private static final long QUIET_STEP_MILLIS = 100;

  /** Taking several reads in a row saves opening readers, when there are too many to keep open. */
  private static final int READS_PER_TURN = 8;

  final String name;
  PartitionState state;

  /** Its place among those that are ready: by event time, and then by who has waited longest. */
  long rank;

  long turn;

  /** Its place among all, by when they were found. */
  final long place;

  int readsInTurn;
  long pollAt;
  boolean hasMore = true;
  boolean idle;

  /** When it last gave a record, and its greatest time as of then. */
  long activeAt;

  long latestWhenActive;

  /** When its greatest time last rose, or it was first seen. */
  long movedAt;

  /** What it adds to the subtask's extent. */
  Source.Extent extent = new Source.Extent(0, 0);

  Partition(String name, long place, PartitionState state, long now) {
    this.place = place;
    this.name = name;
    this.state = state;
    rank = state.latest();
    activeAt = now;
    movedAt = now;
    latestWhenActive = state.latest();
  }

  /** Takes in a read, and returns whether the state is to be stored. */
  boolean advance(ReadRunner.Taken taken, long latest, long now) {
    if (taken.isActive()) {
      activeAt = now;
      latestWhenActive = latest;
      idle = false;
    }
    movedAt = latest > state.latest() ? now : movedAt;
    hasMore = taken.status() == SourceReader.Status.MORE;
    boolean hasChanged =
        taken.hasMoved() || taken.status() != state.status() || latest != state.latest();
    if (hasChanged) {
      state = new PartitionState(taken.position(), latest, taken.status());
    }
    return hasChanged;
  }

  /**
   * The greatest event time after a poll that found nothing. Only such a poll can make it idle.
   *
   * @param anyActiveAt when any partition of the subtask last gave a record
   */
  long whileQuiet(Watermarks<Object> strategy, long anyActiveAt, long now) {
    long quietMillis = now - activeAt;
    long latest = state.latest();
    boolean advances =
        strategy
            .quietPeriod()
            .filter(period -> Math.min(quietMillis, now - anyActiveAt) >= period.toMillis())
            .isPresent();
    idle =
        strategy.idleTimeout().filter(timeout -> quietMillis >= timeout.toMillis()).isPresent()
            || (advances && latest == Long.MIN_VALUE);
    long byClock = Times.plus(latestWhenActive, quietMillis);
    return advances && latest != Long.MIN_VALUE && byClock >= Times.plus(latest, QUIET_STEP_MILLIS)
        ? byClock
        : latest;
  }

  /** Counts a read, and returns whether it was the last of this partition's turn. */
  boolean endsTurn() {
    return !hasMore || ++readsInTurn == READS_PER_TURN;
  }

  void awaitTurn(long number) {
    readsInTurn = 0;
    turn = number;
  }

  void updateRank() {
    rank = state.latest();
  }

  void sleepUntil(long time) {
    pollAt = time;
  }

  void setExtent(Source.Extent measured) {
    extent = measured;
  }
}
