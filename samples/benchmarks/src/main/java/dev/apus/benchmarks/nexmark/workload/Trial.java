package dev.apus.benchmarks.nexmark.workload;

import dev.apus.benchmarks.workload.Generator;
import org.jspecify.annotations.Nullable;

/** The two ends of one job, from which it is timed and checked. */
public final class Trial {
  private final Events events;
  private boolean hasBegun;
  private long firstRead;
  private long lastRead;
  private long lastResult;
  private RowDigest published = RowDigest.EMPTY;

  public Trial(Events events) {
    this.events = events;
  }

  /** Opens a partition after its first {@code position} events. */
  public Cursor open(int partition, long position) {
    return new Cursor(partition, position);
  }

  public synchronized void publish(RowDigest digest) {
    if (!digest.equals(RowDigest.EMPTY)) {
      published = published.plus(digest);
      lastResult = System.nanoTime();
    }
  }

  /** From the first event to the last result, which leaves out starting and stopping the engine. */
  public synchronized double eventsPerSecond() {
    return events.count() * 1e9 / (lastResult - firstRead);
  }

  /** From the first event to the last, for a job whose last results wait for the clock. */
  public synchronized double eventsReadPerSecond() {
    return events.count() * 1e9 / (lastRead - firstRead);
  }

  /**
   * Checks a job that has ended.
   *
   * @throws IllegalStateException if it published anything but what a plain loop gives
   */
  public synchronized void verify(Expectation query) {
    RowTally tally = new RowTally();
    query.rows(events, tally::add);
    RowDigest expected = tally.take();
    if (!published.equals(expected)) {
      throw new IllegalStateException(
          "%s published %s, but a plain loop gives %s.".formatted(query, published, expected));
    }
  }

  private synchronized void begin() {
    if (!hasBegun) {
      hasBegun = true;
      firstRead = System.nanoTime();
    }
  }

  private synchronized void end() {
    lastRead = System.nanoTime();
  }

  /** Reads one partition. Partitions take whole rounds in turn, so each has all kinds of event. */
  public final class Cursor {
    private final int partition;
    private long position;

    private Cursor(int partition, long position) {
      this.partition = partition;
      this.position = position;
    }

    /** Returns null at the end of the partition. */
    public <E> @Nullable E next(EventForm<E> form) {
      if (position == 0) {
        begin();
      }
      long round = position / Events.ROUND * Generator.PARTITIONS + partition;
      long number = round * Events.ROUND + position % Events.ROUND;
      if (number >= events.count()) {
        end();
        return null;
      }
      position++;
      return events.get(number, form);
    }

    /** How many events lie behind the cursor. */
    public long position() {
      return position;
    }
  }
}
