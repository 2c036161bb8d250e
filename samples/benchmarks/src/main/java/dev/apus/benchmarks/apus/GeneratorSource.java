package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link Generator} as a source. */
record GeneratorSource(Generator generator) implements Source<GeneratorSource.Event, Long> {
  record Event(long key, double value) {}

  @Override
  public Codec<Event> codec() {
    return Codec.ofRecord(Event.class);
  }

  @Override
  public Codec<Long> positionCodec() {
    return Codec.LONG;
  }

  @Override
  public boolean isBounded() {
    return true;
  }

  /** Partitions go to subtasks by the hash of their name, so consecutive digits go one to each. */
  @Override
  public List<String> partitions() {
    return IntStream.range(0, Generator.PARTITIONS).mapToObj(Integer::toString).toList();
  }

  @Override
  public SourceReader<Event, Long> open(String partition, @Nullable Long position) {
    Generator.Cursor cursor =
        generator.open(Integer.parseInt(partition), position == null ? 0 : position);
    return new SourceReader<>() {
      @Override
      public Status read(SourceOutput<Event> out) {
        while (out.wantsMore()) {
          if (!cursor.advance()) {
            return Status.END;
          }
          out.emit(new Event(cursor.key(), cursor.value()), cursor.position());
        }
        return Status.MORE;
      }

      @Override
      public Long position() {
        return cursor.position();
      }
    };
  }
}
