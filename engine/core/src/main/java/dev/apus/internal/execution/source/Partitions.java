package dev.apus.internal.execution.source;

import static dev.apus.connector.SourceContext.labelOf;
import static java.util.Objects.requireNonNull;

import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.model.graph.PartitionState;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.sharding.Watermark;
import dev.apus.state.MapState;
import dev.apus.time.Watermarks;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The partitions of one source subtask: which exist, which is read next, and their watermark. The
 * one that is furthest behind in event time goes first, which keeps waiting windows few.
 */
public final class Partitions {
  private static final Logger LOG = LoggerFactory.getLogger(Partitions.class);
  private static final long DISCOVERY_MILLIS = 500;

  /** Beyond this many waiting partitions, each is polled less often. */
  private static final int POLLS_PER_INTERVAL = 64;

  /** How many partitions are measured at each listing although they have not moved. */
  private static final int MEASURED_PER_DISCOVERY = 32;

  private final String step;
  private final Source<Object, Object> source;
  private final @Nullable Watermarks<Object> strategy;
  private final boolean isSequential;
  private final Predicate<String> isOwn;
  private final Consumer<String> onVanished;
  private final StateAccess access;
  private final MapState<String, PartitionState> stored;

  private final RemovedPartitions gone;
  private final Obstacles obstacles;
  private final Map<String, Partition> known = new HashMap<>();
  private final Set<Partition> unfinished = new LinkedHashSet<>();
  private final Queue<Partition> ready;
  private final Deque<Partition> waiting = new ArrayDeque<>();
  private final Set<Partition> unmeasured = new LinkedHashSet<>();

  /** What was there when catching up began, and when the loading of a table did. */
  private final Backlog toCatchUp = new Backlog(this::extentOf);

  private final Backlog toLoad = new Backlog(this::extentOf);
  private final List<Backlog> backlogs = List.of(toCatchUp, toLoad);
  private boolean discovered;
  private boolean isFirstRun;
  private long discoverAt;
  private long refreshedAt;
  private long anyActiveAt;
  private long turns;
  private int nextToMeasure;
  private int withMore;
  private boolean changed;
  private Optional<String> refusal = Optional.empty();
  private Source.Extent extent = new Source.Extent(0, 0);

  public Partitions(
      ReaderContext context,
      Source<Object, Object> source,
      StateAccess access,
      Consumer<String> onVanished) {
    this.onVanished = onVanished;
    step = context.step();
    this.access = access;
    stored = context.stored();
    gone = new RemovedPartitions(context);
    obstacles = new Obstacles(step);
    this.source = source;
    SourceSpec reading = requireNonNull(context.definition().reading());
    strategy = reading.watermarks();
    isSequential = reading.source().isSequential();
    ready =
        new PriorityQueue<>(
            isSequential
                ? Comparator.comparingLong(p -> p.place)
                : Comparator.comparingLong((Partition p) -> p.rank).thenComparingLong(p -> p.turn));
    isOwn = context::owns;
    access.allow(StateAccess.Mode.WRITE);
  }

  /** Says that the source has never committed, so the partitions that it finds are its first. */
  public void beginFirstRun() {
    isFirstRun = true;
  }

  /** Finds new partitions and wakes waiting ones, if due. Returns when to be called again. */
  public long refresh(long now) {
    refreshedAt = now;
    if (now >= discoverAt) {
      discover(now);
    }
    if (isSequential && isBusy()) {
      // Polls of the earlier partitions would always go first, and might leave it no time.
      return discoverAt;
    }
    while (!waiting.isEmpty() && waiting.getFirst().pollAt <= now) {
      ready.add(waiting.removeFirst());
    }
    return Math.min(discoverAt, waiting.isEmpty() ? Long.MAX_VALUE : waiting.getFirst().pollAt);
  }

  /** Why the source cannot go on. */
  public Optional<String> refusal() {
    return refusal;
  }

  public void wakeAll() {
    ready.addAll(waiting);
    waiting.clear();
  }

  /** The partition to read now, unless alignment holds it back from the source's slowest. */
  public @Nullable Partition next(long slowestWatermark) {
    Partition first = ready.peek();
    if (first == null
        || !isAligned()
        || toCatchUp.isWanted()
        || (toLoad.isWanted() && !toLoad.isRead())) {
      return first;
    }
    long limit =
        Times.plus(slowestWatermark, requireNonNull(strategy).maxDrift().orElseThrow().toMillis());
    return watermarkOf(first) <= limit ? first : null;
  }

  /** Takes in a read of the partition that {@link #next} gave. */
  public void advance(Partition partition, ReadRunner.Taken taken, long now) {
    ready.remove();

    long latest = taken.latest();
    if (taken.isActive()) {
      anyActiveAt = now;
    } else if (taken.status() == SourceReader.Status.CAUGHT_UP && strategy != null) {
      latest = partition.whileQuiet(strategy, anyActiveAt, now);
    }
    withMore -= partition.hasMore ? 1 : 0;
    if (partition.advance(taken, latest, now)) {
      store(partition);
    }
    withMore += partition.hasMore ? 1 : 0;
    requeue(partition, taken.status(), now);
  }

  /** Whether the source is bounded, and this subtask has read all of its part. */
  public boolean isExhausted() {
    return discovered && unfinished.isEmpty() && source.isBounded() && refusal.isEmpty();
  }

  /**
   * The subtask's watermark, given what it was. It only ends together with its siblings, so that a
   * job that is stopped half way finds a new partition whichever subtask that falls to.
   */
  public Watermark watermark(Watermark previous, boolean siblingsAreExhausted) {
    if (siblingsAreExhausted && isExhausted()) {
      return new Watermark(Watermark.END, false);
    }
    if (strategy == null) {
      return previous.untimed();
    }
    if (unfinished.isEmpty()) {
      return new Watermark(previous.time(), true);
    }
    return previous.following(
        unfinished.stream().map(p -> new Watermark(watermarkOf(p), p.idle)).toList());
  }

  /** The blocked partitions, the one that holds the watermark, and the one that has last got on. */
  public List<PartitionTime> times(long now) {
    // A source that has been listed has a clock, even if it has had no room for a read yet.
    obstacles.update(source.obstacles(), Math.max(now, refreshedAt));
    return Stream.concat(obstacles.times().stream(), eventTimes(now).stream()).toList();
  }

  private List<PartitionTime> eventTimes(long now) {
    if (strategy == null) {
      return List.of();
    }
    boolean mayBeAwaited = !source.isBounded() && strategy.idleTimeout().isEmpty();
    List<PartitionTime> all =
        unfinished.stream()
            .filter(p -> !p.idle)
            .map(
                p ->
                    new PartitionTime(
                        labelOf(p.name),
                        watermarkOf(p),
                        p.hasMore ? now : p.movedAt,
                        mayBeAwaited && !p.hasMore,
                        Optional.empty()))
            .toList();
    return Stream.of(
            all.stream().min(Comparator.comparingLong(PartitionTime::watermark)),
            all.stream().max(Comparator.comparingLong(PartitionTime::movedAt)))
        .flatMap(Optional::stream)
        .toList();
  }

  public boolean isAligned() {
    return strategy != null && strategy.maxDrift().isPresent() && !isSequential;
  }

  public boolean isBusy() {
    return withMore > 0;
  }

  /** From now on, notes which partitions have been read to where they end now. */
  public void beginCatchingUp() {
    discoverAt = toCatchUp.want() ? Long.MIN_VALUE : discoverAt;
  }

  public boolean hasCaughtUp() {
    return toCatchUp.isRead() && !source.isBounded();
  }

  /** As {@link #beginCatchingUp}, for a source that feeds the table of a look-up. */
  public void beginLoading() {
    discoverAt = toLoad.want() ? Long.MIN_VALUE : discoverAt;
  }

  public boolean hasLoaded() {
    return toLoad.isRead();
  }

  public boolean hasChanged() {
    return changed;
  }

  public void markCommitted() {
    changed = false;
  }

  public Source.Extent extent() {
    unmeasured.forEach(partition -> measured(partition, extentOf(partition)));
    unmeasured.clear();
    long unlisted =
        obstacles.partitions().stream()
            .filter(name -> !known.containsKey(name))
            .flatMap(name -> measure(name, null).stream())
            .mapToLong(Source.Extent::total)
            .sum();
    return new Source.Extent(extent.done(), extent.total() + unlisted);
  }

  private Source.Extent extentOf(Partition partition) {
    return measure(partition.name, partition.state.position().orElse(null))
        .orElse(partition.extent);
  }

  private Optional<Source.Extent> measure(String partition, @Nullable Object position) {
    try {
      return source.extent(partition, position);
    } catch (Exception e) {
      LOG.debug("Source '{}' could not measure {}", step, partition, e);
      return Optional.empty();
    }
  }

  /** A partition also grows while it is not read, and would pass for one that is done. */
  private void measureSomeAgain() {
    nextToMeasure = nextToMeasure < unfinished.size() ? nextToMeasure : 0;
    unfinished.stream().skip(nextToMeasure).limit(MEASURED_PER_DISCOVERY).forEach(unmeasured::add);
    nextToMeasure += MEASURED_PER_DISCOVERY;
    obstacles.partitions().stream()
        .filter(known::containsKey)
        .map(known::get)
        .forEach(unmeasured::add);
  }

  private void store(Partition partition) {
    stored.put(partition.name, partition.state);
    access.commit();
    unmeasured.add(partition);
    changed = true;
  }

  private void measured(Partition partition, Source.Extent now) {
    extent =
        new Source.Extent(
            extent.done() + now.done() - partition.extent.done(),
            extent.total() + now.total() - partition.extent.total());
    partition.setExtent(now);
  }

  private void discover(long now) {
    Set<String> listed;
    try {
      listed =
          source.partitions().stream()
              .filter(isOwn)
              .collect(Collectors.toCollection(LinkedHashSet::new));
    } catch (Exception e) {
      throw RetryableFailure.of("Source '" + step + "' could not list its partitions", e);
    }
    Stream<String> before =
        discovered ? known.keySet().stream() : stored.entries().stream().map(Map.Entry::getKey);
    before
        .filter(name -> !listed.contains(name) && !gone.contains(name))
        .toList()
        .forEach(name -> vanished(name, now));
    List<String> found = listed.stream().filter(name -> !known.containsKey(name)).toList();
    int unheardOf = (int) found.stream().filter(name -> !stored.contains(name)).count();
    for (String name : found) {
      changed |= gone.remove(name);
      add(new Partition(name, turns++, stored.get(name).orElseGet(() -> unread(name)), now));
    }
    gone.makeRoomFor(unheardOf);
    access.commit();
    backlogs.forEach(backlog -> backlog.listed(unfinished));
    measureSomeAgain();
    discovered = true;
    discoverAt = source.isBounded() ? Long.MAX_VALUE : now + DISCOVERY_MILLIS + listed.size() / 10;
  }

  private PartitionState unread(String name) {
    try {
      return isFirstRun && !discovered
          ? new PartitionState(source.firstPosition(name), Long.MIN_VALUE, SourceReader.Status.MORE)
          : PartitionState.UNREAD;
    } catch (Exception e) {
      throw RetryableFailure.of(
          "Source '" + step + "' could not find the start of " + labelOf(name), e);
    }
  }

  private void add(Partition partition) {
    known.put(partition.name, partition);
    unmeasured.add(partition);
    if ((source.isBounded() || partition.state.position().isPresent())
        && !stored.contains(partition.name)) {
      store(partition);
    }
    if (partition.state.status() != SourceReader.Status.END) {
      if (isSequential) {
        // What was added to those before it, since they were last asked, comes first.
        wakeAll();
      }

      partition.awaitTurn(turns++);
      unfinished.add(partition);
      ready.add(partition);
      withMore++;
    }
  }

  private void vanished(String name, long now) {
    boolean unread =
        stored.get(name).filter(state -> state.status() == SourceReader.Status.MORE).isPresent();
    if (unread && source.isBounded()) {
      refusal =
          Optional.of(
              "%s is missing, and source '%s' has not read it to its end. Put it back, or follow the source once to go on without it."
                  .formatted(labelOf(name), step));
      return;
    }
    if (unread) {
      LOG.warn("{} vanished before source '{}' had read it to its end", labelOf(name), step);
    }
    if (!source.isBounded()) {
      drop(name, now);
    }
  }

  private void drop(String name, long now) {
    Partition partition = known.remove(name);
    if (partition != null) {
      onVanished.accept(name);
      finish(partition);
      ready.remove(partition);
      waiting.remove(partition);
      unmeasured.remove(partition);
      measured(partition, new Source.Extent(0, 0));
    }
    changed |= stored.contains(name);
    if (stored.contains(name) && source.mayReturn(name)) {
      gone.add(name, now);
    } else {
      stored.remove(name);
    }
  }

  private void requeue(Partition partition, SourceReader.Status status, long now) {
    if (partition.endsTurn()) {
      partition.awaitTurn(turns++);
    }
    if (partition.readsInTurn == 0 || isAligned() || unfinished.size() <= OpenReaders.MAX_OPEN) {
      partition.updateRank();
    }
    backlogs.forEach(backlog -> backlog.read(partition));
    switch (status) {
      case MORE -> ready.add(partition);
      case END -> finish(partition);
      case CAUGHT_UP -> {
        partition.sleepUntil(
            now
                + Math.max(1, source.pollInterval().toMillis())
                    * (1 + waiting.size() / POLLS_PER_INTERVAL));
        waiting.add(partition);
      }
    }
  }

  private void finish(Partition partition) {
    if (unfinished.remove(partition) && partition.hasMore) {
      withMore--;
    }
    backlogs.forEach(backlog -> backlog.remove(partition));
  }

  private long watermarkOf(Partition partition) {
    return EventTimes.watermark(partition.state.latest(), requireNonNull(strategy));
  }
}
