package dev.apus.benchmarks.nexmark.apus;

import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A trial's events as a source. */
record ApusEventSource(Trial trial) implements Source<Event, Long> {
  private static final Codec<Event> EVENT = Codec.ofRecord(Event.class);

  @Override
  public Codec<Event> codec() {
    return EVENT;
  }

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
    return IntStream.range(0, Generator.PARTITIONS).mapToObj(Integer::toString).toList();
  }

  @Override
  public SourceReader<Event, Long> open(String partition, @Nullable Long position) {
    Trial.Cursor cursor = trial.open(Integer.parseInt(partition), position == null ? 0 : position);
    return new SourceReader<>() {
      @Override
      public Status read(SourceOutput<Event> out) {
        while (out.wantsMore()) {
          Event event = cursor.next();
          if (event == null) {
            return Status.END;
          }
          out.emit(event, cursor.position());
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
