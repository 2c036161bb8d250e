package dev.apus.sql.suites;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Records in memory, with a list for each partition. */
record ListSource<T>(Codec<T> codec, List<List<T>> records) implements Source<T, Integer> {
  /** One for the testkit's driver to replace. */
  static <T> ListSource<T> empty(Class<T> type) {
    return new ListSource<>(Codec.of(type), List.of(List.of()));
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
  public List<String> partitions() {
    return IntStream.range(0, records.size()).mapToObj(Integer::toString).toList();
  }

  @Override
  public SourceReader<T, Integer> open(String partition, @Nullable Integer position) {
    List<T> own = records.get(Integer.parseInt(partition));
    return new SourceReader<>() {
      private int next = position == null ? 0 : position;

      @Override
      public Status read(SourceOutput<T> out) {
        for (; next < own.size() && out.wantsMore(); next++) {
          out.emit(own.get(next), next + 1L);
        }
        return next < own.size() ? Status.MORE : Status.END;
      }

      @Override
      public Integer position() {
        return next;
      }
    };
  }
}
