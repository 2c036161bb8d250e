package dev.apus.internal.protocol.manifest;

import dev.apus.codec.Codec;
import dev.apus.connector.SourceContext;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.protocol.subtask.SubtaskLimits;
import dev.apus.internal.protocol.subtask.SubtaskSpec;
import dev.apus.internal.sharding.Address;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a job is. Each record of the manifest's ledger holds the whole of it.
 *
 * @param jobId tells this job from any other of the same name
 * @param sinkIds what takes its place for each sink that has been reset
 * @param reserved the highest generation that was ever begun, so that none is begun twice
 * @param obsolete ledgers that belong to no live generation, and may not be erased yet
 */
public record Manifest(
    String jobId,
    Map<String, String> sinkIds,
    JobLayout layout,
    Status status,
    Map<String, String> pins,
    int reserved,
    List<String> obsolete,
    AcceptedLosses acceptedLosses,
    GenerationHistory history) {
  /** The pin that a job has if it began under an earlier {@link SourceContext#edition}. */
  static final String EDITION = "the edition of its rules";

  private static final int FORMAT = 2;
  private static final String LEDGER_SUFFIX = "/manifest";
  private static final Codec<Manifest> CODEC =
      Codec.ofRecord(
          Manifest.class, Map.of("layout", JobLayout.CODEC, "history", GenerationHistory.CODEC));

  /** A job that crashed is still running, as far as its manifest goes. */
  public enum Status {
    RUNNING,
    DRAINED,
    FINISHED
  }

  public static String ledgerIdOf(String job) {
    return job + LEDGER_SUFFIX;
  }

  /** The job whose manifest a ledger is, if it is one. */
  public static Optional<String> jobOf(String ledgerId) {
    String job = ledgerId.substring(0, Math.max(0, ledgerId.indexOf('/')));
    return Optional.of(job).filter(name -> ledgerIdOf(name).equals(ledgerId));
  }

  public byte[] toBytes() {
    return Versioned.write(FORMAT, CODEC, this, 0);
  }

  public static Manifest fromBytes(byte[] bytes) {
    return bytes.length > 0 && bytes[0] == 1
        ? Versioned.read(1, ManifestV1.CODEC, bytes).upgraded()
        : Versioned.read(FORMAT, CODEC, bytes);
  }

  /** What one subtask of the current generation is made from. */
  public SubtaskSpec specOf(Plan plan, Address address, SubtaskLimits limits) {
    String stage = address.computation();
    return new SubtaskSpec(
        jobId,
        plan.stage(stage).sink().map(sink -> sinkIds.get(sink.name())).orElse(jobId),
        plan,
        plan.stage(stage),
        address.subtask(),
        layout.step(stage).orElseThrow().states(),
        layout.assignmentOf(stage),
        "1".equals(pins.get(EDITION)) ? 1 : SourceContext.EDITION,
        plan.stage(stage).steps().stream()
            .anyMatch(step -> plan.graph().isAtOrAfter(step, acceptedLosses.changedSteps())),
        history.retentionMillis(),
        limits);
  }

  /** This job, as one that its sink's destination has never heard of. */
  public Manifest withSinkId(String sink, String id) {
    Map<String, String> ids = new TreeMap<>(sinkIds);
    ids.put(sink, id);
    return new Manifest(
        jobId, ids, layout, status, pins, reserved, obsolete, acceptedLosses, history);
  }

  /** Another job, which begins where this drained one stands. */
  public Manifest copiedAs(String id) {
    return new Manifest(
        id,
        Map.of(),
        layout,
        status,
        pins,
        reserved,
        List.of(),
        acceptedLosses,
        GenerationHistory.NONE);
  }

  public Manifest with(Status newStatus) {
    AcceptedLosses left = newStatus == Status.RUNNING ? acceptedLosses : acceptedLosses.drained();
    return new Manifest(jobId, sinkIds, layout, newStatus, pins, reserved, obsolete, left, history);
  }

  /** Until the switch, the next generation's ledgers count as obsolete, so a crash leaks none. */
  public Manifest reserving(String job, JobLayout next) {
    List<String> unused = Stream.concat(obsolete.stream(), next.ledgerIds(job).stream()).toList();
    return new Manifest(
        jobId, sinkIds, layout, status, pins, next.generation(), unused, acceptedLosses, history);
  }

  /** The old generation becomes history, which {@link #retaining} then keeps or gives up. */
  public Manifest switchedTo(String job, JobLayout next, long now) {
    Set<String> unused = new LinkedHashSet<>(obsolete);
    next.ledgerIds(job).forEach(unused::remove);
    return withLedgers(next, unused, history.with(layout, now));
  }

  /** The ledgers of past generations that the retention does not cover become obsolete. */
  public Manifest retaining(Graph graph, long now) {
    GenerationHistory kept = history.retaining(graph.retention(), now);
    Set<String> unused = new LinkedHashSet<>(obsolete);
    unused.addAll(history.ledgerIds(graph.name()));
    kept.ledgerIds(graph.name()).forEach(unused::remove);
    return withLedgers(layout, unused, kept);
  }

  public Manifest withoutObsolete() {
    return withLedgers(layout, Set.of(), history);
  }

  private Manifest withLedgers(JobLayout live, Set<String> unused, GenerationHistory kept) {
    return new Manifest(
        jobId, sinkIds, live, status, pins, reserved, List.copyOf(unused), acceptedLosses, kept);
  }
}
