package dev.apus.support;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Partitions that are lists in memory. They may grow, appear and vanish while a job reads them. */
public final class ListSource<T> implements Source<T, Integer> {
  private final Codec<T> codec;
  private final boolean bounded;
  private boolean findsEndLate;
  private final Map<String, List<T>> partitions = new TreeMap<>();

  private ListSource(Codec<T> codec, boolean bounded) {
    this.codec = codec;
    this.bounded = bounded;
  }

  /** One partition, named {@code p0}, that ends. */
  public static <T> ListSource<T> of(Codec<T> codec, List<T> records) {
    return ListSource.bounded(codec).add("p0", records);
  }

  public static <T> ListSource<T> bounded(Codec<T> codec) {
    return new ListSource<>(codec, true);
  }

  public static <T> ListSource<T> following(Codec<T> codec) {
    return new ListSource<>(codec, false);
  }

  public synchronized ListSource<T> add(String partition, List<T> records) {
    partitions.computeIfAbsent(partition, name -> new ArrayList<>()).addAll(records);
    return this;
  }

  /** Has it find its end only by trying to read on, as a file does. */
  public synchronized ListSource<T> findingEndLate() {
    findsEndLate = true;
    return this;
  }

  public synchronized void remove(String partition) {
    partitions.remove(partition);
  }

  @Override
  public Codec<T> codec() {
    return codec;
  }

  @Override
  public Codec<Integer> positionCodec() {
    return Codec.INT;
  }

  @Override
  public boolean isBounded() {
    return bounded;
  }

  @Override
  public synchronized List<String> partitions() {
    return List.copyOf(partitions.keySet());
  }

  @Override
  public synchronized Optional<Extent> extent(String partition, @Nullable Integer position) {
    return Optional.of(
        new Extent(
            position == null ? 0 : position, partitions.getOrDefault(partition, List.of()).size()));
  }

  @Override
  public SourceReader<T, Integer> open(String partition, @Nullable Integer position) {
    return new SourceReader<>() {
      private int next = position == null ? 0 : position;

      @Override
      public Status read(SourceOutput<T> out) {
        synchronized (ListSource.this) {
          List<T> records = partitions.getOrDefault(partition, List.of());
          while (next < records.size() && out.wantsMore()) {
            out.emit(records.get(next), ++next);
          }
          boolean mayHaveMore = next < records.size() || (findsEndLate && !out.wantsMore());
          return mayHaveMore ? Status.MORE : bounded ? Status.END : Status.CAUGHT_UP;
        }
      }

      @Override
      public Integer position() {
        return next;
      }
    };
  }
}
