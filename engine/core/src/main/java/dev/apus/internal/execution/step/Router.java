package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.column.ByteColumn;
import dev.apus.internal.execution.column.KeyColumn;
import dev.apus.internal.execution.column.ObjectColumn;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.Selection;
import dev.apus.internal.execution.column.ValueColumn;
import dev.apus.internal.execution.column.WordColumn;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.ColumnPool;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.PooledColumns;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Watermark;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts what one unit of work emitted into the batches of one edge. The result depends on the
 * records and the unit's number alone, so a replay makes the same batches.
 */
final class Router {
  private static final int WEIGHT_SAMPLES = 8;
  private static final int ROW_OVERHEAD_BYTES = 56;

  /** A key, a time and an offset. */
  private static final int WORDS_BESIDE_VALUE = 3;

  private static final int BATCH_OVERHEAD_BYTES = 200;

  private final Edge edge;
  private final WorkContext work;
  private final KeyGroups keyGroups;
  private final int[] ownerOfGroup;
  private final int firstLane;
  private final int lanes;
  private final boolean timed;

  /** A relay answers every batch with exactly one on every lane. */
  private final boolean oneBatchEach;

  /** What objects are made into for their batch, if anything. */
  private final @Nullable ValueColumn form;

  private final boolean hasOneText;
  private final @Nullable ColumnPool pool;
  private final Encoder scratch = new Encoder();
  private final @Nullable KeyColumn keys;
  private int[] owners = {};

  /** For a keyed edge, the indexes of the records, lane by lane. */
  private int[] order = {};

  Router(Plan plan, Edge edge, WorkContext work, int firstLane) {
    this.edge = edge;
    this.work = work;
    keyGroups = plan.keyGroups();
    this.firstLane = firstLane;
    lanes = (int) edge.receiversOf(work.subtask).count();
    ownerOfGroup = new int[edge.routing().kind() == Routing.Kind.KEY ? keyGroups.count() : 0];
    Arrays.setAll(ownerOfGroup, group -> keyGroups.ownerOf(group, lanes));
    keys =
        edge.routing().kind() == Routing.Kind.KEY
            ? new KeyColumn(edge, plan.graph(), work.causes)
            : null;
    timed = edge.carriesTime();
    // It pays only where a turn would hold the objects, and visit them out of their order.
    ValueColumn flat = edge.carriesKeys() ? ValueColumn.flatFor(edge.codec()) : null;
    form = flat instanceof ByteColumn && mixesForms(edge.to().head()) ? null : flat;
    hasOneText = FlatLayout.textsIn(edge.codec()) == 1;
    pool = edge.carriesKeys() && plan.forgetsWhatIsTaken(edge.from()) ? work.pool : null;
    oneBatchEach = edge.from().kind() == Stage.Kind.RELAY;
  }

  int lanes() {
    return lanes;
  }

  /** Hands out the batches, and returns a hash of their lanes, sizes, keys and times. */
  long route(
      RecordColumns records, Watermark portBefore, Watermark portAfter, StepChain.Batches out) {
    Watermark before = timed ? portBefore : portBefore.untimed();
    Watermark after = timed ? portAfter : portAfter.untimed();
    boolean announces = oneBatchEach || work.unit == 0 || !after.equals(before);
    if (records.size == 0 && !announces) {
      return 0;
    }
    long rowBytes = rowBytes(records);
    int[] bounds = keys == null ? slices(records.size) : sortByKey(records, keys);
    long digest = 0;
    for (int lane = 0; lane < lanes; lane++) {
      int from = bounds[2 * lane];
      int end = bounds[2 * lane + 1];
      if (from == end && !announces) {
        continue;
      }
      do {
        int to = oneBatchEach ? end : Math.min(end, from + edge.to().head().options().batchRows());
        PooledColumns pooled = pool == null ? null : new PooledColumns(pool);
        Selection selection = new Selection(keys == null ? null : order, from, to, pooled);
        Rows rows = NoInline.call(() -> gather(records, selection, before.time()));
        long weight = BATCH_OVERHEAD_BYTES + rowBytes * rows.size();
        out.accept(
            firstLane + lane,
            new BatchContent(rows, to == end ? after : before, work.clock, weight, pooled));
        digest =
            KeyWords.hash(digest + lane)
                + rows.size()
                + 31 * digestOf(rows.keys(), rows.size())
                + 961 * digestOf(rows.times(), rows.size());
        from = to;
      } while (from < end);
    }
    return digest;
  }

  /**
   * A turn with records of two types holds them all as objects, so bytes would be decoded at once.
   */
  private static boolean mixesForms(Step receiver) {
    return receiver.inputs().stream().map(input -> input.codec().schema()).distinct().count() > 1;
  }

  /** For each lane, where its records begin and end. */
  private int[] slices(int size) {
    int[] bounds = new int[2 * lanes];
    if (edge.routing().kind() == Routing.Kind.PINNED) {
      bounds[2 * (work.subtask % lanes) + 1] = size;
      return bounds;
    }
    // The rotation spreads units that have fewer records than there are lanes.
    int rotation = Math.floorMod(work.unit + work.subtask, lanes);
    boolean divides = edge.routing().kind() == Routing.Kind.REBALANCE;
    for (int slice = 0; slice < lanes; slice++) {
      int lane = (slice + rotation) % lanes;
      bounds[2 * lane] = divides ? (int) ((long) size * slice / lanes) : 0;
      bounds[2 * lane + 1] = divides ? (int) (size * (slice + 1L) / lanes) : size;
    }
    return bounds;
  }

  /** Fills the order, and returns for each lane where its records begin and end in that. */
  private int[] sortByKey(RecordColumns records, KeyColumn column) {
    column.fill(records);
    work.thread.afterCall();
    int size = records.size;
    if (owners.length < size) {
      owners = new int[2 * size];
      order = new int[2 * size];
    }
    int[] bounds = new int[2 * lanes];
    findOwners(column.words, size, bounds);
    for (int lane = 0, start = 0; lane < lanes; lane++) {
      int count = bounds[2 * lane + 1];
      bounds[2 * lane] = start;
      bounds[2 * lane + 1] = start;
      start += count;
    }
    for (int i = 0; i < size; i++) {
      order[bounds[2 * owners[i] + 1]++] = i;
    }
    return bounds;
  }

  private void findOwners(long[] words, int size, int[] bounds) {
    for (int i = 0; i < size; i++) {
      int owner = ownerOfGroup[keyGroups.groupOf(KeyWords.hash(words[i]))];
      owners[i] = owner;
      bounds[2 * owner + 1]++;
    }
  }

  /** Objects that share a few texts are small, where bytes would be made into a new text each. */
  private boolean sharesItsText() {
    return hasOneText && keys != null && keys.repeats();
  }

  private Rows gather(RecordColumns records, Selection selection, long watermark) {
    if (selection.size() == 0) {
      return Rows.NONE;
    }
    KeyColumn carried = edge.carriesKeys() ? keys : null;
    boolean positions = edge.carriesPositions();
    // The owners have served their purpose.
    Selection rows = positions ? selection.through(records.causes, owners) : selection;
    return new Rows(
        records.values instanceof ObjectColumn objects && form != null && !sharesItsText()
            ? objects.pickAs(form, selection)
            : records.values.pick(selection),
        carried == null ? null : selection.of(carried.words),
        carried == null || carried.longKeys == null ? null : selection.of(carried.longKeys),
        timed ? work.causes.pickTimes(rows, watermark) : null,
        timed ? work.causes.pickLateMarks(rows) : null,
        positions ? work.causes.positions.pick(rows) : null,
        edge.carriesIds() ? selection.of(requireNonNull(records.ids)) : null);
  }

  /** Unlike {@link Arrays#hashCode}, this keeps all 64 bits. */
  private static long digestOf(long @Nullable [] column, int size) {
    long digest = 0;
    for (int i = 0; column != null && i < size; i++) {
      // A short key is all in its top bytes, which a product would soon lose.
      digest = digest * 0x9E3779B97F4A7C15L + (column[i] ^ column[i] >>> 32);
    }
    return digest;
  }

  /** About how much heap each of some records would take in a batch. */
  long rowBytes(RecordColumns records) {
    if ((form == null ? records.values : form) instanceof WordColumn column) {
      return (long) Long.BYTES * (WORDS_BESIDE_VALUE + column.layout.words);
    }
    int samples = Math.min(records.size, WEIGHT_SAMPLES);
    scratch.reset();
    for (int i = 0; i < samples; i++) {
      try {
        edge.codec().encode(records.value(i * (records.size / samples)), scratch);
      } catch (CodecException unencodable) {
        // Whoever has to store it says so. Whether a job fails must not depend on sampling.
      }
    }
    return ROW_OVERHEAD_BYTES + 2L * scratch.size() / Math.max(1, samples);
  }
}
