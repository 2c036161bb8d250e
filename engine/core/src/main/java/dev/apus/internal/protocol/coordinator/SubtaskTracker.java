package dev.apus.internal.protocol.coordinator;

import dev.apus.JobStatus.QuietPartition;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.StateEdit;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.Watermark;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The subtasks of one generation, as the coordinator knows them. It decides what each is told, and
 * sees a drain through: stages confirm in topological order, each only after all before it have.
 */
final class SubtaskTracker {
  private final Plan plan;
  private final Consumer<SubtaskCommand> send;
  private final LongSupplier serials;
  private final TableLoading loading;
  private final Map<Address, SubtaskReport> reports = new HashMap<>();
  private final Map<Address, Long> readAtStart = new HashMap<>();
  private final Map<Address, String> stalls = new HashMap<>();

  /** Those that have not reported, failed or stalled yet. */
  private final Set<Address> unheard = new HashSet<>();

  private List<QuietPartition> quietPartitions = List.of();

  private long firstSerial;
  private Directive.Phase phase;
  private List<StateEdit> edits;
  private boolean isSwitching;
  private long serial;

  /** Whether the drain began because the sources had caught up or ended. */
  private boolean hasReadAll;

  /** How many stages are confirmed. */
  private int confirmed;

  SubtaskTracker(
      Plan plan,
      Directive.Phase phase,
      List<StateEdit> edits,
      LongSupplier serials,
      Consumer<SubtaskCommand> send) {
    this.edits = edits;
    this.plan = plan;
    this.phase = phase;
    this.serials = serials;
    this.send = send;
    loading = new TableLoading(plan);
    serial = serials.getAsLong();
    firstSerial = serial;
    plan.stages().forEach(stage -> unheard.addAll(plan.addresses(stage)));
  }

  boolean has(Address address) {
    return address.generation() == plan.generation();
  }

  /** A phase only gives way to a later one. */
  void enter(Directive.Phase next) {
    if (next.compareTo(phase) > 0) {
      phase = next;
      serial = serials.getAsLong();
      directAll();
    }
  }

  boolean isRunning() {
    return phase != Directive.Phase.DRAIN;
  }

  /** Stages that have confirmed already must confirm again, now that they know what follows. */
  void drainForSwitch() {
    isSwitching = true;
    phase = Directive.Phase.DRAIN;
    serial = serials.getAsLong();
    firstSerial = serial;
    confirmed = 0;
    directAll();
  }

  /** Hands out the open edits. In a drain none is added, since its stage may have confirmed. */
  void assign(List<StateEdit> open) {
    if (isRunning()) {
      edits = open;
      serial = serials.getAsLong();
      open.stream().map(this::ownerOf).distinct().forEach(this::direct);
    }
  }

  Address ownerOf(StateEdit edit) {
    Stage stage = plan.stage(edit.step());
    return plan.address(
        stage, plan.keyGroups().ownerOf(plan.keyGroups().groupOf(edit.key()), stage.parallelism()));
  }

  void directAll() {
    plan.stages().forEach(this::direct);
  }

  void direct(Address address) {
    send.accept(new SubtaskCommand.Direct(address, directiveFor(address)));
  }

  void start(SubtaskDown down, Manifest manifest) {
    send.accept(
        new SubtaskCommand.Start(down.of(), down.nonce(), manifest, directiveFor(down.of())));
  }

  void stopAll() {
    for (Stage stage : plan.stages()) {
      plan.addresses(stage).forEach(address -> send.accept(new SubtaskCommand.Stop(address)));
    }
  }

  /** Whether the figures have all that can be known. */
  boolean isHeard() {
    return unheard.isEmpty();
  }

  void hearFrom(Address subtask) {
    unheard.remove(subtask);
    stalls.remove(subtask);
  }

  void hearStall(Address subtask, String message) {
    hearFrom(subtask);
    stalls.put(subtask, message);
  }

  void hear(SubtaskDown down) {
    down.failure().ifPresent(failure -> unheard.remove(down.of()));
    stalls.remove(down.of());
  }

  void hear(SubtaskReport report) {
    hearFrom(report.from());
    // A source that restarts in a drain reads nothing, and so cannot tell that it has loaded.
    if (report.loaded() || (hasReadAll && confirms(report))) {
      for (Stage next : loading.hear(report.from())) {
        serial = serials.getAsLong();
        direct(next);
      }
    }
    SubtaskReport previous = reports.get(report.from());
    if (previous != null && (previous.serial() > report.serial() || confirms(previous))) {
      return;
    }
    reports.put(report.from(), report);
    readAtStart.putIfAbsent(report.from(), report.figures().readAtStart());
    if (phase == Directive.Phase.DRAIN) {
      confirm();
    } else if (allSources(
        phase == Directive.Phase.CATCH_UP
            ? SubtaskReport.SourceProgress::caughtUp
            : SubtaskReport.SourceProgress::ended)) {
      hasReadAll = true;
      enter(Directive.Phase.DRAIN);
    } else if (isNewsToSiblings(previous, report)) {
      serial = serials.getAsLong();
      direct(plan.stage(report.from().computation()));
    }
  }

  /** A number that rises as a subtask gets on. */
  long workDoneBy(Address address) {
    SubtaskReport report = reports.get(address);
    return report == null
        ? 0
        : report.figures().counts().sums().values().stream().mapToLong(Long::longValue).sum();
  }

  /** Looks for quiet partitions, and returns those that were not quiet at the last look. */
  List<QuietPartition> findQuietPartitions() {
    List<QuietPartition> before = quietPartitions;
    quietPartitions = QuietPartitions.in(plan.graph(), reports.values());
    return quietPartitions.stream().filter(quiet -> !before.contains(quiet)).toList();
  }

  boolean isDrained() {
    return confirmed == plan.stages().size();
  }

  boolean hasInputEnded() {
    return allSources(SubtaskReport.SourceProgress::ended);
  }

  JobFigures figures(int parallelism, RestartTracker restarts, long now) {
    return JobFigures.of(
        plan.stages(),
        parallelism,
        reports.values(),
        readAtStart.values().stream().mapToLong(Long::longValue).sum(),
        restarts,
        stalls.values(),
        quietPartitions,
        now);
  }

  private void confirm() {
    if (!isDrained() && all(plan.stages().get(confirmed), this::confirms)) {
      confirmed++;
      serial = serials.getAsLong();
      if (!isDrained()) {
        direct(plan.stages().get(confirmed));
      }
    }
  }

  /**
   * A confirmation is a subtask's last word. One given to an earlier coordinator does not count.
   */
  private boolean confirms(SubtaskReport report) {
    return report.quiet() && report.serial() >= firstSerial;
  }

  private boolean isNewsToSiblings(@Nullable SubtaskReport previous, SubtaskReport report) {
    SourceSpec reading = plan.stage(report.from().computation()).head().reading();
    if (reading == null) {
      return false;
    }
    return previous == null
        || previous.reader().exhausted() != report.reader().exhausted()
        || previous.reader().watermark() != report.reader().watermark()
        || (previous.reader().busy() != report.reader().busy() && Double.isFinite(reading.rate()));
  }

  private boolean allSources(Predicate<SubtaskReport.SourceProgress> holds) {
    return plan.stages().stream()
        .filter(stage -> stage.kind() == Stage.Kind.SOURCE)
        .allMatch(stage -> all(stage, report -> holds.test(report.reader())));
  }

  private boolean all(Stage stage, Predicate<SubtaskReport> holds) {
    return plan.addresses(stage).stream()
        .map(reports::get)
        .allMatch(report -> report != null && holds.test(report));
  }

  private void direct(Stage stage) {
    plan.addresses(stage).forEach(this::direct);
  }

  private Directive directiveFor(Address address) {
    Stage stage = plan.stage(address.computation());
    int busy = 0;
    long siblings = Watermark.END;
    for (Address reader :
        stage.kind() == Stage.Kind.SOURCE ? plan.addresses(stage) : List.<Address>of()) {
      SubtaskReport report = reports.get(reader);
      busy += report == null || report.reader().busy() ? 1 : 0;
      if (!reader.equals(address)) {
        siblings =
            Math.min(siblings, report == null ? Long.MIN_VALUE : report.reader().watermark());
      }
    }
    boolean exhausted =
        stage.kind() == Stage.Kind.SOURCE && all(stage, report -> report.reader().exhausted());
    boolean confirm =
        phase == Directive.Phase.DRAIN
            && !isDrained()
            && plan.stages().get(confirmed).name().equals(stage.name());
    return new Directive(
        serial,
        phase,
        confirm,
        busy,
        siblings,
        exhausted,
        loading.isInputLoaded(stage),
        loading.isTableLoaded(stage),
        isSwitching,
        edits.stream().filter(edit -> ownerOf(edit).equals(address)).toList());
  }
}
