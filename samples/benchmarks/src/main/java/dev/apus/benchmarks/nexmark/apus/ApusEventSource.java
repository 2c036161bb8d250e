package dev.apus.benchmarks.nexmark.apus;

import dev.apus.benchmarks.nexmark.workload.EventForm;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A trial's events as a source. Each reader makes them with a form of its own. */
public record ApusEventSource<E>(Trial trial, Codec<E> codec, Supplier<EventForm<E>> forms)
    implements Source<E, Long> {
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
  public SourceReader<E, Long> open(String partition, @Nullable Long position) {
    Trial.Cursor cursor = trial.open(Integer.parseInt(partition), position == null ? 0 : position);
    EventForm<E> form = forms.get();
    return new SourceReader<>() {
      @Override
      public Status read(SourceOutput<E> out) {
        while (out.wantsMore()) {
          E event = cursor.next(form);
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
