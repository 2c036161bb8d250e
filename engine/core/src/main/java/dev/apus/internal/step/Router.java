package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.graph.Routing;
import dev.apus.internal.plan.Edge;
import dev.apus.internal.plan.Stage;
import dev.apus.sharding.Content;
import dev.apus.sharding.KeyGroups;
import dev.apus.sharding.Keys;
import dev.apus.sharding.Rows;
import dev.apus.sharding.Watermark;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts what one unit of work emitted into the batches of one edge. The result depends on the
 * records and the unit's number alone, so a replay makes the same batches.
 */
final class Router {
  private static final int WEIGHT_SAMPLES = 8;
  private static final int ROW_OVERHEAD_BYTES = 56;
  private static final int BATCH_OVERHEAD_BYTES = 200;

  private final Edge edge;
  private final Frame frame;
  private final KeyGroups keyGroups;
  private final int[] ownerOfGroup;
  private final int firstLane;
  private final int lanes;
  private final boolean timed;

  /** A relay answers every batch with exactly one on every lane. */
  private final boolean oneBatchEach;

  private final Encoder scratch = new Encoder();
  private final @Nullable KeyColumn keys;
  private int[] owners = {};

  Router(Edge edge, Frame frame, KeyGroups keyGroups, int firstLane) {
    this.edge = edge;
    this.frame = frame;
    this.keyGroups = keyGroups;
    this.firstLane = firstLane;
    lanes = (int) edge.receiversOf(frame.subtask).count();
    ownerOfGroup = new int[edge.routing().kind() == Routing.Kind.KEY ? keyGroups.count() : 0];
    Arrays.setAll(ownerOfGroup, group -> keyGroups.ownerOf(group, lanes));
    keys = edge.routing().kind() == Routing.Kind.KEY ? new KeyColumn(edge) : null;
    timed = edge.carriesTime();
    oneBatchEach = edge.from().kind() == Stage.Kind.RELAY;
  }

  int lanes() {
    return lanes;
  }

  /** Hands out the batches, and returns a hash of their lanes, sizes, keys and times. */
  long route(Records records, Watermark portBefore, Watermark portAfter, Chain.Batches out) {
    Watermark before = timed ? portBefore : portBefore.untimed();
    Watermark after = timed ? portAfter : portAfter.untimed();
    boolean announces = oneBatchEach || frame.unit == 0 || !after.equals(before);
    if (records.size == 0 && !announces) {
      return 0;
    }
    long rowBytes = rowBytes(records);
    int[][] shares = shares(records);
    long digest = 0;
    for (int lane = 0; lane < lanes; lane++) {
      int[] share = shares[lane];
      if (share.length == 0 && !announces) {
        continue;
      }
      int from = 0;
      do {
        int to =
            oneBatchEach
                ? share.length
                : Math.min(share.length, from + edge.to().head().options().batchRows());
        Rows rows = gather(records, share, from, to, before.time());
        long weight = BATCH_OVERHEAD_BYTES + rowBytes * rows.size();
        out.accept(
            firstLane + lane,
            new Content(rows, to == share.length ? after : before, frame.clock, weight));
        digest =
            Keys.hash(digest + lane)
                + rows.size()
                + 31L * Arrays.hashCode(rows.keys())
                + 961L * Arrays.hashCode(rows.times());
        from = to;
      } while (from < share.length);
    }
    return digest;
  }

  /** For each lane, the indexes of its records. */
  private int[][] shares(Records records) {
    int[][] shares = new int[lanes][];
    switch (edge.routing().kind()) {
      case KEY -> shareByKey(records, shares);
      case FORWARD, BROADCAST -> Arrays.fill(shares, Columns.range(0, records.size));
      case REBALANCE -> {
        // The rotation spreads units that have fewer records than there are lanes.
        int rotation = Math.floorMod(frame.unit + frame.subtask, lanes);
        for (int slice = 0; slice < lanes; slice++) {
          shares[(slice + rotation) % lanes] =
              Columns.range(
                  (int) ((long) records.size * slice / lanes),
                  (int) (records.size * (slice + 1L) / lanes));
        }
      }
    }
    return shares;
  }

  private void shareByKey(Records records, int[][] shares) {
    requireNonNull(keys).fill(records, frame.causes);
    long[] words = keys.words;
    owners = owners.length < records.size ? new int[records.size] : owners;

    int[] counts = new int[lanes];
    for (int i = 0; i < records.size; i++) {
      owners[i] = ownerOfGroup[keyGroups.groupOf(Keys.hash(words[i]))];
      counts[owners[i]]++;
    }
    Arrays.setAll(shares, lane -> new int[counts[lane]]);
    for (int i = records.size - 1; i >= 0; i--) {
      shares[owners[i]][--counts[owners[i]]] = i;
    }
  }

  private Rows gather(Records records, int[] share, int from, int to, long watermark) {
    if (from == to) {
      return Rows.NONE;
    }
    int[] indexes = to - from == share.length ? share : Arrays.copyOfRange(share, from, to);
    KeyColumn carried = edge.carriesKeys() ? keys : null;
    boolean positions = edge.carriesPositions();
    int[] rows = positions ? Columns.pick(records.causes, indexes) : indexes;
    return new Rows(
        keys == null
            ? Arrays.copyOfRange(records.values, share[from], share[to - 1] + 1)
            : Columns.pickValues(records.values, indexes),
        carried == null ? null : Columns.pick(carried.words, indexes),
        carried == null || carried.longKeys == null
            ? null
            : Columns.pickKeys(carried.longKeys, indexes),
        timed ? times(rows, watermark) : null,
        timed ? lateMarks(rows) : null,
        positions ? frame.causes.positions.pick(rows) : null,
        edge.carriesIds() ? Columns.pickTexts(requireNonNull(records.ids), indexes) : null);
  }

  /** What has no time of its own, such as a visit's output, happens at the watermark. */
  private long[] times(int[] rows, long watermark) {
    long[] times = Columns.pick(frame.causes.times, rows);
    for (int i = 0; i < times.length; i++) {
      times[i] = times[i] == Causes.NO_TIME ? watermark : times[i];
    }
    return times;
  }

  private boolean @Nullable [] lateMarks(int[] rows) {
    boolean[] marks = null;
    for (int i = 0; i < rows.length; i++) {
      if (frame.causes.isLate(rows[i])) {
        marks = marks == null ? new boolean[rows.length] : marks;
        marks[i] = true;
      }
    }
    return marks;
  }

  private long rowBytes(Records records) {
    int samples = Math.min(records.size, WEIGHT_SAMPLES);
    scratch.reset();
    for (int i = 0; i < samples; i++) {
      try {
        edge.codec().encode(records.values[i * (records.size / samples)], scratch);
      } catch (CodecException unencodable) {
        // Whoever has to store it says so. Whether a job fails must not depend on sampling.
      }
    }
    return ROW_OVERHEAD_BYTES + 2L * scratch.size() / Math.max(1, samples);
  }
}
