package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.Input;
import dev.apus.benchmarks.workload.PacedInput;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Input} as a source.
 *
 * @param isBounded false to wait at the end of the input, so that the job can be drained and
 *     continued
 */
record ApusGeneratorSource<T>(
    Input input,
    boolean isBounded,
    Codec<T> codec,
    Function<Input.Cursor, T> recordAt,
    int mostPerRead)
    implements Source<T, Long> {
  /** Each read is a commit, and polling more often makes the slowest of those slower. */
  private static final Duration PACED_POLL_INTERVAL = Duration.ofMillis(2);

  record Event(long key, double value) {}

  ApusGeneratorSource(
      Input input, boolean isBounded, Codec<T> codec, Function<Input.Cursor, T> recordAt) {
    this(input, isBounded, codec, recordAt, Integer.MAX_VALUE);
  }

  ApusGeneratorSource<T> inReadsOf(int records) {
    return new ApusGeneratorSource<>(input, isBounded, codec, recordAt, records);
  }

  static ApusGeneratorSource<Event> of(Input input, boolean isBounded) {
    return new ApusGeneratorSource<>(
        input, isBounded, Codec.ofRecord(Event.class), at -> new Event(at.key(), at.value()));
  }

  @Override
  public Codec<Long> positionCodec() {
    return Codec.LONG;
  }

  @Override
  public Duration pollInterval() {
    return input instanceof PacedInput ? PACED_POLL_INTERVAL : Source.super.pollInterval();
  }

  /** Partitions go to subtasks by the hash of their name, so consecutive digits go one to each. */
  @Override
  public List<String> partitions() {
    return IntStream.range(0, Generator.PARTITIONS).mapToObj(Integer::toString).toList();
  }

  @Override
  public SourceReader<T, Long> open(String partition, @Nullable Long position) {
    Input.Cursor cursor = input.open(Integer.parseInt(partition), position == null ? 0 : position);
    return new SourceReader<>() {
      @Override
      public Status read(SourceOutput<T> out) {
        int due = cursor.due();
        int read = 0;
        for (int most = Math.min(due, mostPerRead); read < most && out.wantsMore(); read++) {
          if (!cursor.advance()) {
            return isBounded ? Status.END : Status.CAUGHT_UP;
          }
          out.emit(recordAt.apply(cursor), cursor.position());
        }
        return read == due ? Status.CAUGHT_UP : Status.MORE;
      }

      @Override
      public Long position() {
        return cursor.position();
      }
    };
  }
}
