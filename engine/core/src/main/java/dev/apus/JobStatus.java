package dev.apus;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * A job's figures at one moment. Counts are over the job's whole life unless they say otherwise.
 */
public interface JobStatus {
  /** The job's default parallelism, or 0 until it is known. */
  int parallelism();

  /** Records that the sources read, the rejected ones included. */
  long read();

  /** The part of {@link #read} since the job was last started. */
  long readSinceStart();

  /**
   * Records that sources and steps rejected. A stateless step with actors of its own counts anew at
   * each start.
   */
  long rejected();

  /**
   * Records that were too late for a window or a join, or went to another output named {@code
   * late}.
   */
  long late();

  /** The furthest that any record was behind the latest of its partition. */
  Duration largestDelay();

  /** Records that one sink has committed. */
  long committed(String sink);

  /** Records that the sinks which {@linkplain StepStatus#commitsResults commit results} have. */
  default long results() {
    return steps().stream()
        .filter(StepStatus::commitsResults)
        .mapToLong(StepStatus::recordsOut)
        .sum();
  }

  /** Records that a step has sent to one of its outputs. */
  long emitted(String step, String output);

  /** The share of the input that has been read, from 0 to 1, if the sources can tell. */
  OptionalDouble progress();

  /** Keys that have a live entity actor. */
  long liveKeys();

  /** How often subtasks were started again after a failure, since the job was last started. */
  int restarts();

  /** Why subtasks are waiting for other systems, such as a broker that is down. */
  List<String> outages();

  /**
   * The steps that have been in one call for longer than the {@linkplain Settings#withStallTimeout
   * stall time-out}, each as a sentence that says where it stands.
   */
  default List<String> stalls() {
    return List.of();
  }

  /** The partitions that have held a watermark back for 30 s, while others went on. */
  default List<QuietPartition> quietPartitions() {
    return List.of();
  }

  /** The partitions that have had input for 5 s which cannot be read, or had some at a drain. */
  default List<BlockedPartition> blockedPartitions() {
    return List.of();
  }

  /**
   * For each step with actors of its own, the node of each subtask that has begun, as {@code
   * host:port}.
   */
  Map<String, Map<Integer, String>> placement();

  /** The nodes that have started the job, oldest first. */
  default List<Node> nodes() {
    return List.of();
  }

  /**
   * What the job needs from its operator, as sentences: a build that must join, a build that waits
   * for its turn, or a backup that fails.
   */
  default List<String> notices() {
    return List.of();
  }

  /** The time of the newest backup in the folder that {@link Settings} names, if there is one. */
  default Optional<Instant> lastBackup() {
    return Optional.empty();
  }

  /** Each step, after those that feed it. */
  List<StepStatus> steps();

  /** The latest failure that restarted a subtask or stopped the job, since it was last started. */
  Optional<Failure> lastFailure();

  /**
   * Up to 20 of the latest rejected records, the newest first. They are kept in memory for people
   * to see, and a restart forgets them: read a step's dead letters to have them all.
   */
  List<Rejection> recentRejections();

  /**
   * When the job's coordinator gave these figures. It does so several times a second while the job
   * runs, so an old time means that it cannot be reached, or waits for its journal.
   */
  Instant reportedAt();

  /** Something that went wrong, as one sentence or a few. */
  record Failure(Instant time, String message) {}

  /**
   * A node that has started the job.
   *
   * @param address as {@code host:port}
   * @param build the name of the build that it runs
   * @param isHosting false while its build is not the one that runs the job
   */
  record Node(String address, String build, boolean isHosting) {}

  /** A partition of a source whose event time has stood still since some time. */
  record QuietPartition(String source, String partition, Instant since) {
    /** What that means, and the way on. */
    public String message() {
      return ("%s of source '%s' has had no later time since %s, and holds back the windows and timers of the others."
              + " To go on without it, set an idle time-out with Watermarks.idleAfter or --idle.")
          .formatted(partition, source, since.truncatedTo(ChronoUnit.SECONDS));
    }
  }

  /**
   * A partition whose source cannot read on, such as a followed file at an unclosed quote.
   *
   * @param reason where the obstacle is, and what to do
   */
  record BlockedPartition(String source, String partition, Instant since, String reason) {
    /** All of that but the time, in sentences. */
    public String message() {
      return "%s of source '%s' cannot be read further. %s".formatted(partition, source, reason);
    }
  }

  /** A record that was rejected, and when. */
  record Rejection(Instant time, BadRecord record) {}
}
