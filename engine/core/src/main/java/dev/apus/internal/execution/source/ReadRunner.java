package dev.apus.internal.execution.source;

import static dev.apus.connector.SourceContext.labelOf;
import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.commit.SourceRead;
import dev.apus.internal.execution.commit.WorkDigest;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.model.graph.DrivenWatermarks;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.sharding.Watermark;
import dev.apus.time.Watermarks;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a source's reads, for the first time or again, and runs its steps over them. Where those
 * steps leave nothing of what was read to a lane, a read goes through them in slices that stay in
 * the cache. It is then bounded by what they emit, and so may be far longer.
 */
public final class ReadRunner {
  /** Small records take several times their encoded size on the heap. */
  private static final int HEAP_PER_ENCODED_BYTE = 2;

  private static final int SLICES_PER_BATCH = 8;
  private static final int SLICES_PER_READ = 64;

  /** A read that is reduced may weigh this many others, since it stands for far more records. */
  private static final int REDUCED_READ_SHARES = 4;

  /**
   * What a read gave.
   *
   * @param position where the partition now stands
   * @param latest its greatest event time now
   */
  public record Taken(
      SourceRead.ReadRange range,
      int count,
      int checksum,
      SourceReader.Status status,
      Optional<Object> position,
      long latestBefore,
      long latest,
      long largestDelay) {
    /** Whether the partition has shown that it is not silent. */
    boolean isActive() {
      return count > 0 || latest > latestBefore;
    }

    public boolean hasMoved() {
      return count > 0 || !Arrays.equals(range.from().orElse(null), range.to().orElse(null));
    }
  }

  private static final Taken NOTHING =
      new Taken(
          new SourceRead.ReadRange("", Optional.empty(), Optional.empty()),
          0,
          0,
          SourceReader.Status.CAUGHT_UP,
          Optional.empty(),
          0,
          0,
          0);

  public final int sliceRows;

  private final int batchRows;
  private final BooleanSupplier sinkHasRoom;
  private final Step step;
  private final Source<Object, Object> source;
  private final StepChain chain;
  private final OpenReaders readers;
  private final ReadCollector collector;
  private final RecordColumns output;
  private final @Nullable EventTimes times;
  private final long maxBytes;
  private final boolean stopsAtBadRow;
  private Optional<String> refusal = Optional.empty();

  /**
   * Makes the reads of one subtask.
   *
   * @param batchRows the most records that one read should give to a lane
   * @param heapBytes about how much heap one read may take
   * @param trustedAheadMillis the default of {@link Watermarks#trustingUpTo}
   */
  public ReadRunner(
      Step step,
      Source<Object, Object> source,
      StepChain chain,
      int batchRows,
      BooleanSupplier sinkHasRoom,
      long heapBytes,
      long trustedAheadMillis) {
    SourceSpec reading = requireNonNull(step.reading());
    this.step = step;
    this.chain = chain;
    this.source = source;
    this.batchRows = batchRows;
    this.sinkHasRoom = sinkHasRoom;
    sliceRows = chain.takesSlices() ? Math.max(1, batchRows / SLICES_PER_BATCH) : batchRows;
    readers = new OpenReaders(source);
    output = chain.emitted(step.portIndex(Step.MAIN_OUTPUT));
    collector =
        ReadCollector.of(
            step.name(), chain, reading.verbatim() ? output : chain.input(), source.codec());
    times =
        reading.watermarks() == null
            ? null
            : new EventTimes(reading.watermarks(), step.name(), chain, trustedAheadMillis);
    stopsAtBadRow = !chain.head().failures.areRead && !step.options().dropsRejected();
    maxBytes = Math.max(1, heapBytes / HEAP_PER_ENCODED_BYTE);
  }

  public int mostRows() {
    return chain.takesSlices() ? SLICES_PER_READ * sliceRows : sliceRows;
  }

  public void open() {
    chain.open();
  }

  public void close() {
    readers.closeAll();
    try {
      source.close();
    } catch (Exception e) {
      throw RetryableFailure.of("Source '" + step.name() + "' could not close", e);
    } finally {
      chain.close();
    }
  }

  /** Why the source cannot go on. The read that showed it has left no trace. */
  public Optional<String> refusal() {
    return refusal;
  }

  /** Begins a unit with the next records of a partition, or with none. See {@link #refusal}. */
  public Taken take(
      @Nullable Partition partition, int limit, long unit, long clock, Watermark before) {
    chain.begin(unit, clock, before);
    if (partition == null) {
      return NOTHING;
    }
    Optional<byte[]> from = partition.state.position().map(source.positionCodec()::toBytes);
    collector.begin(partition.name, /* encodesAll= */ false);
    long latestBefore = partition.state.latest();
    beginTimes(latestBefore);
    ReadEnd stop = null;
    do {
      collector.beginSlice(Math.min(sliceRows, limit - collector.count()), maxBytes);
      ReadEnd next = read(partition.name, stop == null ? from : stop.position, false);
      if (stopsAtBadRow && collector.firstBad().isPresent()) {
        // After good slices, the next read will begin with this one.
        refusal = stop == null ? collector.firstBad().map(ReadRunner::refusalOf) : refusal;
        chain.dropSlice();
        break;
      }
      stop = next;
      process(clock);
    } while (stop.status == SourceReader.Status.MORE && goesOnAfterSlice(limit));
    if (stop == null) {
      chain.clear();
      return NOTHING;
    }
    if (times != null
        && stop.status == SourceReader.Status.CAUGHT_UP
        && source instanceof DrivenWatermarks driven) {
      times.follow(driven, partition.name);
    }
    return new Taken(
        new SourceRead.ReadRange(partition.name, from, stop.position),
        stop.count,
        stop.checksum,
        stop.status,
        stop.position.map(source.positionCodec()::fromBytes),
        latestBefore,
        times == null ? latestBefore : times.latest,
        times == null ? 0 : times.largestDelay);
  }

  /** Has the offset of all that is read shown from now on, or with null no longer. */
  public void showOffsetsTo(@Nullable LongConsumer each) {
    collector.showOffsetsTo(each);
  }

  /**
   * Begins a recorded unit again, and returns whether its input is what it was. Its bad rows are
   * dropped if they were dropped before.
   */
  public boolean takeAgain(SourceRead read, boolean acceptsLoss) {
    chain.begin(read.stamp().unit(), read.stamp().clock(), read.stamp().before());
    chain.bypassSink();
    if (read.count() == 0) {
      return true;
    }
    String partition = read.range().partition();
    int slice = read.sliceRows() == 0 ? read.count() : read.sliceRows();
    collector.begin(partition, /* encodesAll= */ read.sliceRows() == 0);
    beginTimes(read.latest());
    Optional<byte[]> from = read.range().from();
    while (true) {
      collector.beginSlice(Math.min(slice, read.count() - collector.count()), Long.MAX_VALUE);
      ReadEnd stop = read(partition, from, true);
      if (collector.countOfSlice() < slice || collector.count() == read.count()) {
        break;
      }
      from = stop.position;
      process(read.stamp().clock());
      chain.endSlice();
    }
    boolean isSame = collector.matches(read);
    if (!isSame && !acceptsLoss) {
      throw new ApusException(
          ("%s was changed: source '%s' had to read %d of its records again, and they are not what they were."
                  + " Put the old content back until the job has drained. If it is gone, as after compaction, give the source a higher"
                  + " version and call Pipeline.acceptLossOrRepeats(\"%s\"), to go on with what is there now.")
              .formatted(labelOf(partition), step.name(), read.count(), step.name()));
    }
    process(read.stamp().clock());
    return isSame;
  }

  /** Ends the unit, and returns the digest of its output. */
  public WorkDigest route(
      SourceRead.UnitStamp stamp, StepChain.Batches out, ObjLongConsumer<String> counter) {
    long batches = chain.end(Collections.nCopies(step.ports().size(), stamp.after()), out, counter);
    return new WorkDigest(batches, chain.digestOfValues(), OptionalLong.of(0), 0);
  }

  /** Whether a read that is made again is known to have given the records that it gave before. */
  public boolean checksRecords() {
    return !chain.digestsAllValues();
  }

  public void forget(String partition) {
    readers.closeAllOf(partition);
  }

  public void release(String partition, Object position) {
    try {
      source.release(partition, position);
    } catch (Exception e) {
      throw RetryableFailure.of(
          "Source '" + step.name() + "' could not release " + labelOf(partition), e);
    }
    chain.thread().afterCall();
  }

  private static String refusalOf(BadRecord row) {
    return ("Source '%s' cannot make a record of %s:%d (%s): %s. Correct the input or its decoding. Or read the"
            + " source's rejected() stream to keep such rows, or call droppingRejected() on it to go on without them.")
        .formatted(row.step(), row.partition(), row.offset(), row.text(), row.reason());
  }

  /** Only a full slice has another after it, so a replay can cut the same ones by counting. */
  private boolean goesOnAfterSlice(int limit) {
    if (collector.countOfSlice() < sliceRows || collector.count() >= limit) {
      return false;
    }
    chain.endSlice();
    return sinkHasRoom.getAsBoolean()
        && chain.rowsInReducers() * collector.bytesOfSlice() / sliceRows
            <= REDUCED_READ_SHARES * maxBytes
        && chain.holdsAtMost(batchRows - sliceRows, HEAP_PER_ENCODED_BYTE * maxBytes);
  }

  /** Where a read stands after one of its slices. */
  private record ReadEnd(
      SourceReader.Status status, Optional<byte[]> position, int count, int checksum) {}

  private ReadEnd read(String partition, Optional<byte[]> from, boolean untilFull) {
    SourceReader<Object, Object> reader = null;
    try {
      chain.thread().afterCall();
      reader = readers.take(partition, from);
      chain.thread().afterCall();
      SourceReader.Status status = readSome(reader);
      while (untilFull && collector.wantsMore() && status == SourceReader.Status.MORE) {
        chain.thread().afterCall();
        status = readSome(reader);
      }
      chain.thread().afterCall();
      collector.finishSlice();
      Optional<byte[]> to =
          collector.countOfSlice() == 0 && !reader.hasSkipped()
              ? from
              : Optional.of(source.positionCodec().toBytes(reader.position()));
      if (status != SourceReader.Status.END) {
        readers.park(partition, to, reader);
        reader = null;
      }
      return new ReadEnd(
          status, to, collector.count(), chain.hasLanes() ? collector.checksum() : 0);
    } catch (Exception e) {
      throw RetryableFailure.of(
          "Source '" + step.name() + "' could not read " + labelOf(partition), e);
    } finally {
      if (reader != null) {
        OpenReaders.close(reader);
      }
      chain.thread().afterCall();
    }
  }

  private SourceReader.Status readSome(SourceReader<Object, Object> reader) {
    return NoInline.call(() -> reader.read(collector));
  }

  private void beginTimes(long latest) {
    if (times != null) {
      times.begin(latest);
    }
  }

  private void process(long clock) {
    if (chain.input().size > 0) {
      chain.head().takeAll(0, chain.input(), 0, chain.input().size);
    }
    if (times != null) {
      times.assign(output, clock);
      chain.thread().afterCall();
    }
  }
}
