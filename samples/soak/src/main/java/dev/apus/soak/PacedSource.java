package dev.apus.soak;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives the records numbered below {@code end} as they arrive. A position is a record's number. */
record PacedSource<T>(Codec<T> codec, LongFunction<T> records, Pace pace, long end)
    implements Source<T, Long> {
  @Override
  public Codec<Long> positionCodec() {
    return Codec.LONG;
  }

  @Override
  public boolean isBounded() {
    return true;
  }

  @Override
  public List<String> partitions() {
    return IntStream.range(0, ShopInput.PARTITIONS).mapToObj(Integer::toString).toList();
  }

  @Override
  public SourceReader<T, Long> open(String partition, @Nullable Long position) {
    return new SourceReader<>() {
      private long next = position == null ? Long.parseLong(partition) : position;

      @Override
      public Status read(SourceOutput<T> out) {
        long available = Math.min(end, pace.arrived());
        for (; next < available && out.wantsMore(); next += ShopInput.PARTITIONS) {
          out.emit(records.apply(next), next);
        }
        if (next >= end) {
          return Status.END;
        }
        return next < available ? Status.MORE : Status.CAUGHT_UP;
      }

      @Override
      public Long position() {
        return next;
      }
    };
  }
}
