package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.model.graph.DrivenWatermarks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands in for a source. Its partitions are numbered, and grow until they are ended. */
final class MemorySource implements Source<Object, Integer>, DrivenWatermarks {
  /** The driver says when there is news, so moving the clock far costs no polls. */
  private static final Duration NEVER = Duration.ofDays(1000 * 365);

  /** An encoded record, or the text of an unreadable one with the reason. */
  record Row(byte[] record, Optional<String> reason, String text) {}

  private static final class PartitionRows {
    final List<Row> rows = new ArrayList<>();

    boolean ended;

    /** The watermark that the test has set, and the one that the job last had. */
    long wanted = Long.MIN_VALUE;

    long reached = Long.MIN_VALUE;
  }

  final String name;
  private final Codec<Object> codec;
  private final List<PartitionRows> partitions;

  MemorySource(String name, Codec<Object> codec, int partitions) {
    this.name = name;
    this.codec = codec;
    this.partitions = Stream.generate(PartitionRows::new).limit(partitions).toList();
  }

  /** Adds all of the records, or none. They are kept encoded, so each reading gets its own. */
  void add(int partition, List<?> records) {
    PartitionRows target = unended(partition);
    for (byte[] bytes : records.stream().map(this::encode).toList()) {
      target.rows.add(new Row(bytes, Optional.empty(), ""));
    }
  }

  void addRow(int partition, Row row) {
    unended(partition).rows.add(row);
  }

  void checkUnended(int partition) {
    unended(partition);
  }

  void addRejected(int partition, String reason, String text) {
    unended(partition).rows.add(new Row(new byte[0], Optional.of(reason), text));
  }

  void end(int partition) {
    partition(partition).ended = true;
  }

  void endAll() {
    partitions.forEach(partition -> partition.ended = true);
  }

  /** The partitions that have not ended. */
  IntStream unendedPartitions() {
    return IntStream.range(0, partitions.size()).filter(number -> !hasEnded(number));
  }

  long watermarkOf(int partition) {
    PartitionRows own = partition(partition);
    return Math.max(own.wanted, own.reached);
  }

  void raiseWatermark(int partition, long time) {
    partition(partition).wanted = Math.max(time, watermarkOf(partition));
  }

  @Override
  public long watermarkAfter(String partition, long reached) {
    PartitionRows own = partition(Integer.parseInt(partition));
    own.reached = reached;
    return own.wanted;
  }

  List<Row> rowsOf(int partition) {
    return partition(partition).rows;
  }

  void give(Row row, long offset, SourceOutput<Object> out) {
    row.reason.ifPresentOrElse(
        reason -> out.reject(offset, reason, row.text),
        () -> out.emit(codec.fromBytes(row.record), offset));
  }

  boolean hasEnded(int partition) {
    return partition(partition).ended;
  }

  boolean hasEnded() {
    return partitions.stream().allMatch(partition -> partition.ended);
  }

  @Override
  public Codec<Object> codec() {
    return codec;
  }

  @Override
  public Codec<Integer> positionCodec() {
    return Codec.INT;
  }

  @Override
  public boolean isBounded() {
    return true;
  }

  @Override
  public Duration pollInterval() {
    return NEVER;
  }

  @Override
  public List<String> partitions() {
    return IntStream.range(0, partitions.size()).mapToObj(Integer::toString).toList();
  }

  @Override
  public SourceReader<Object, Integer> open(String name, @Nullable Integer position) {
    PartitionRows partition = partitions.get(Integer.parseInt(name));
    return new SourceReader<>() {
      private int next = position == null ? 0 : position;

      @Override
      public Status read(SourceOutput<Object> out) {
        while (next < partition.rows.size() && out.wantsMore()) {
          give(partition.rows.get(next), next + 1L, out);
          next++;
        }
        if (next < partition.rows.size()) {
          return Status.MORE;
        }
        return partition.ended ? Status.END : Status.CAUGHT_UP;
      }

      @Override
      public Integer position() {
        return next;
      }
    };
  }

  private byte[] encode(Object record) {
    try {
      return codec.toBytes(record);
    } catch (ClassCastException | CodecException e) {
      throw new ApusException(
          "Source '%s' has records of %s, and %s is not one: %s"
              .formatted(name, codec.schema(), Display.of(record), e.getMessage()),
          e);
    }
  }

  private PartitionRows partition(int number) {
    if (number < 0 || number >= partitions.size()) {
      throw new ApusException(
          "Source '%s' has no partition %d. It has %d, numbered from 0; TestSettings.withPartitions gives it more."
              .formatted(name, number, partitions.size()));
    }
    return partitions.get(number);
  }

  private PartitionRows unended(int number) {
    PartitionRows partition = partition(number);
    if (partition.ended) {
      throw new ApusException(
          "Partition %d of source '%s' has ended. Send its records before ending it."
              .formatted(number, name));
    }
    return partition;
  }
}
