package dev.apus;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One step's place in its pipeline, and its figures over all of its subtasks. Counts are over the
 * job's whole life, except at a stateless step with actors of its own. They include work that is
 * not committed yet, so they may fall back after a failure.
 *
 * <p>A step that is {@linkplain #runsIn fused} into another has only its counts of records. Its
 * other figures are zero or empty.
 */
public interface StepStatus {
  String name();

  Kind kind();

  /** The step whose subtasks run this one: itself, unless it is fused into another. */
  String runsIn();

  int parallelism();

  /** The streams that it reads. */
  List<Input> inputs();

  /**
   * Records that a source has read or a sink has committed. For any other step, those that were
   * sent to it.
   */
  long recordsIn();

  /** Records that it has sent to any output but its dead letters, or that a sink has committed. */
  long recordsOut();

  /**
   * Whether it is a sink of the job's results. One that is fed only by rejected or late records is
   * not, and neither is the history of a journaled stream.
   */
  default boolean commitsResults() {
    return kind() == Kind.SINK;
  }

  /**
   * Whether it is a source that has input waiting, and neither a rate nor an alignment that could
   * be the reason.
   */
  default boolean hasBacklog() {
    return false;
  }

  /** Records that it has made dead letters of. */
  long rejected();

  /**
   * The share of the last second, from 0 to 1, in which its worst subtask waited for the steps
   * after it.
   */
  double backPressure();

  /** Batches that it has made and that their receivers have not made durable yet. */
  long unacknowledgedBatches();

  /**
   * The least watermark of its subtasks, passing over idle ones unless all are. It is empty before
   * the first, at the end of the input, for a sink, and for a step without event time.
   */
  Optional<Instant> watermark();

  /**
   * The mean time from the start of a write to its ledger until it knew the write to be durable,
   * over the last second. It is empty if there was no write.
   */
  Optional<Duration> commitLatency();

  /** Writes to its ledgers. */
  long commits();

  /** Bytes that were written to its ledgers, before compression and cleaning. */
  long journalBytes();

  /** An estimate of the heap that its state would take if none of it were spilled to disk. */
  long stateBytes();

  /** Its keys that have a live entity actor. */
  long liveKeys();

  /** What a step stores. Sources and Swift maps store no output. */
  enum Kind {
    SOURCE("swift-source"),
    SWIFT_MAP("swift-map"),
    TRANSFORM("transform"),
    SINK("sink");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    /** As the command line and the metrics spell it. */
    public String label() {
      return label;
    }
  }

  /** How records find their subtask. */
  enum Routing {
    FORWARD,
    REBALANCE,
    KEY,
    BROADCAST
  }

  /**
   * One output of an earlier step.
   *
   * @param output its name: {@code out} for the main one, and {@code _dead-letters} for those
   */
  record Input(String step, String output, Routing routing) {}
}
