package dev.apus.internal.sharding;

/** What travels on a lane. Each states an absolute position, so any may be lost or repeated. */
public sealed interface LaneMessage {
  Lane lane();

  default Address recipient() {
    return lane().to();
  }

  /** The content of a given lane and number is the same every time. Numbers start at 1. */
  record Batch(Lane lane, long number, BatchContent content) implements LaneMessage {}

  /**
   * Asks for a {@link MarkPersisted}.
   *
   * @param floor how far the origin has forgotten
   * @param wanted how far the receiver should hurry to commit, since the origin is short of room
   */
  record Probe(Lane lane, long floor, long wanted) implements LaneMessage {}

  /**
   * Where the receiver stands.
   *
   * @param taken the last batch that it processed; a fall is the request to send again
   * @param arrived the last batch that it holds with none missing before it
   * @param durable the last batch that no crash will need again
   * @param isFirst whether the receiver has just started, and so has lost all else that was sent
   */
  record MarkPersisted(Lane lane, long taken, long arrived, long durable, boolean isFirst)
      implements LaneMessage {
    public MarkPersisted(Lane lane, long taken, long arrived, long durable) {
      this(lane, taken, arrived, durable, false);
    }

    public MarkPersisted asFirst() {
      return new MarkPersisted(lane, taken, arrived, durable, true);
    }

    @Override
    public Address recipient() {
      return lane.from();
    }
  }
}
