package dev.apus.internal.protocol.manifest;

import static java.util.stream.Collectors.toMap;

import dev.apus.codec.Codec;
import dev.apus.connector.SourceContext;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.MirroredTable;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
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
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What a job is. Each record of the manifest's ledger holds the whole of it.
 *
 * @param jobId tells this job from any other of the same name
 * @param sinkIds what takes its place for each sink that has been reset
 * @param reserved the highest generation that was ever begun, so that none is begun twice
 * @param obsolete ledgers that belong to no live generation, and may not be erased yet
 * @param storedLogNames for each log that has been renamed, the name that its ledger keeps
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
    GenerationHistory history,
    Deployment deployment,
    Map<String, String> storedLogNames,
    EditLog edits,
    Restores restores) {
  /** The pin that a job has if it began under an earlier {@link SourceContext#edition}. */
  static final String EDITION = "the edition of its rules";

  private static final int FORMAT = 3;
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

  /** The fields that follow those of format 2. */
  record SinceFormat3(
      Deployment deployment,
      Map<String, String> storedLogNames,
      EditLog edits,
      Restores restores) {}

  static Manifest of(
      String jobId,
      JobLayout layout,
      Status status,
      Map<String, String> pins,
      int reserved,
      List<String> obsolete,
      AcceptedLosses acceptedLosses,
      GenerationHistory history) {
    return new Manifest(
        jobId,
        Map.of(),
        layout,
        status,
        pins,
        reserved,
        obsolete,
        acceptedLosses,
        history,
        Deployment.NONE,
        Map.of(),
        EditLog.NONE,
        Restores.NONE);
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
    return switch (bytes.length == 0 ? FORMAT : bytes[0]) {
      case 1 -> Versioned.read(1, ManifestV1.CODEC, bytes).upgraded();
      case 2 -> {
        SinceFormat3 none =
            new SinceFormat3(Deployment.NONE, Map.of(), EditLog.NONE, Restores.NONE);
        yield fromBytes(
            Versioned.extended(bytes, FORMAT, Codec.ofRecord(SinceFormat3.class).toBytes(none)));
      }
      default -> Versioned.read(FORMAT, CODEC, bytes);
    };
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
        acceptedLosses.waiverOf(plan, plan.stage(stage)),
        restores.times(),
        plan.stage(stage)
            .sink()
            .map(Step::name)
            .filter(restores.staleMirrors()::contains)
            .isPresent(),
        history.retentionMillis(),
        limits);
  }

  /** This job, as one that its sink's destination has never heard of. */
  public Manifest withSinkId(String sink, String id) {
    Map<String, String> ids = new TreeMap<>(sinkIds);
    ids.put(sink, id);
    return changed(draft -> draft.sinkIds = ids);
  }

  /** Another job, which begins where this drained one stands. */
  public Manifest copiedAs(String id) {
    return changed(
        draft -> {
          draft.jobId = id;
          draft.sinkIds = Map.of();
          draft.obsolete = List.of();
          draft.history = GenerationHistory.NONE;
          draft.restores = new Restores(List.of(), restores.staleMirrors());
        });
  }

  /**
   * This job, as it goes on from a backup. Its sinks' destinations are ahead of it, so each takes
   * it for another job.
   *
   * @param time between the clock readings of the work in the backup and of that to come
   */
  public Manifest restored(long time, String sinkId) {
    return changed(
        draft -> {
          draft.sinkIds = sinks().stream().collect(toMap(sink -> sink, sink -> sinkId));
          draft.restores =
              new Restores(
                  Stream.concat(restores.times().stream(), Stream.of(time)).toList(), mirrors());
        });
  }

  public List<String> sinks() {
    return layout.steps().stream()
        .filter(step -> step.kind() == StepKind.SINK)
        .map(StoredStep::name)
        .toList();
  }

  public List<String> mirrors() {
    return sinks().stream()
        .filter(
            sink ->
                pins.getOrDefault(Graph.meaningPinOf(sink), "")
                    .startsWith(MirroredTable.OPERATION + " "))
        .toList();
  }

  public Manifest with(Status newStatus) {
    return changed(
        draft -> {
          draft.status = newStatus;
          if (newStatus != Status.RUNNING) {
            draft.edits = edits.drained();
          }
        });
  }

  public Manifest with(Deployment next) {
    return changed(draft -> draft.deployment = next);
  }

  public Manifest with(EditLog next) {
    return changed(draft -> draft.edits = next);
  }

  /** This job, as a pipeline that takes it over sees it. */
  Manifest seenAs(JobLayout read, Map<String, String> allPins, AcceptedLosses waivers) {
    return changed(
        draft -> {
          draft.layout = read;
          draft.pins = allPins;
          draft.acceptedLosses = waivers;
        });
  }

  /** Until the switch, the next generation's ledgers count as obsolete, so a crash leaks none. */
  public Manifest reserving(String job, JobLayout next) {
    return changed(
        draft -> {
          draft.reserved = next.generation();
          draft.obsolete = Stream.concat(obsolete.stream(), next.ledgerIds(job).stream()).toList();
        });
  }

  /** The old generation becomes history, which {@link #retaining} then keeps or gives up. */
  public Manifest switchedTo(Graph graph, LayoutChange change, long now) {
    Set<String> unused = new LinkedHashSet<>(obsolete);
    change.to().ledgerIds(graph.name()).forEach(unused::remove);
    return withLedgers(change.to(), unused, history.with(layout, now))
        .changed(
            draft -> {
              draft.sinkIds = Renaming.ofKeys(sinkIds, change.renames());
              draft.deployment = deployment.afterSwitch(change.renames());
              draft.storedLogNames = graph.repairs().storedLogNames();
              draft.restores = restores.withMirrorsRebuilt();
              draft.acceptedLosses = acceptedLosses.accountedFor();
            });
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
    return changed(
        draft -> {
          draft.layout = live;
          draft.obsolete = List.copyOf(unused);
          draft.history = kept;
        });
  }

  private Manifest changed(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return draft.toManifest();
  }

  /** A copy whose fields can be set. */
  private final class Draft {
    String jobId = jobId();
    Map<String, String> sinkIds = sinkIds();
    JobLayout layout = layout();
    Status status = status();
    Map<String, String> pins = pins();
    int reserved = reserved();
    List<String> obsolete = obsolete();
    AcceptedLosses acceptedLosses = acceptedLosses();
    GenerationHistory history = history();
    Deployment deployment = deployment();
    Map<String, String> storedLogNames = storedLogNames();
    EditLog edits = edits();
    Restores restores = restores();

    Manifest toManifest() {
      return new Manifest(
          jobId,
          sinkIds,
          layout,
          status,
          pins,
          reserved,
          obsolete,
          acceptedLosses,
          history,
          deployment,
          storedLogNames,
          edits,
          restores);
    }
  }
}
