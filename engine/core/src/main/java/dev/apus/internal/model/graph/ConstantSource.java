package dev.apus.internal.model.graph;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source whose records are part of the pipeline, so that a test does not replace it. */
public record ConstantSource<T>(Codec<T> codec, List<T> records) implements Source<T, Integer> {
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
    return List.of("values");
  }

  @Override
  public SourceReader<T, Integer> open(String partition, @Nullable Integer position) {
    return new SourceReader<>() {
      private int next = position == null ? 0 : position;

      @Override
      public Status read(SourceOutput<T> out) {
        while (next < records.size() && out.wantsMore()) {
          out.emit(records.get(next), ++next);
        }
        return next < records.size() ? Status.MORE : Status.END;
      }

      @Override
      public Integer position() {
        return next;
      }
    };
  }
}
