package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.function.Outlet;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Codecs that write equal values as other bytes in another process, and input that has changed. */
class VaryingBytesTest {
  private static final Codec<Long> VARYING = new Salted(1, false);
  private static final List<Long> INPUT = List.of(1L, 2L, 3L);

  private record Box(Long content) implements Parcel {}

  private sealed interface Parcel {}

  private final Simulation simulation = Simulation.calm().throughCodecs();
  private final Results<Long> results = new Results<>(Codec.LONG);

  @Test
  void aReplayDoesNotCompareBytesThatMayVary() {
    crashAfterReading(VARYING);
    simulation.start(pipeline(new Log(new Salted(2, false), INPUT), same -> same)).await();
    assertThat(results.records()).isEqualTo(INPUT);
  }

  @Test
  void norIfTheyWereRecordedBeforeTheCodecSaidSo() {
    crashAfterReading(new Salted(1, true));
    simulation.start(pipeline(new Log(new Salted(2, false), INPUT), same -> same)).await();
    assertThat(results.records()).isEqualTo(INPUT);
  }

  @Test
  void otherOffsetsStopTheJobAndTheWayOnThatItNamesWorks() {
    crashAfterReading(VARYING);
    Log compacted = new Log(VARYING, List.of(1L, 3L, 4L));
    assertThatThrownBy(() -> simulation.start(pipeline(compacted, same -> same)).await())
        .hasMessageContainingAll("was changed", "higher version", "acceptLossOrRepeats(\"log\")");

    simulation.start(pipeline(compacted, log -> log.version(2)).acceptLossOrRepeats("log")).await();
    assertThat(results.records()).startsWith(1L, 3L, 4L).doesNotContain(2L);
  }

  @Test
  void codecsThatAreBuiltFromOneVaryToo() {
    assertThat(builtFrom(VARYING)).noneMatch(Codec::isDeterministic);
    assertThat(builtFrom(new Salted(1, true))).allMatch(Codec::isDeterministic);
  }

  @Test
  void oneIsRefusedWhereBytesStandForAValue() {
    Pipeline keyed = Pipeline.named("keyed");
    keyed.source("in", ListSource.of(Codec.LONG, INPUT)).keyBy(n -> n, VARYING).count("count");
    assertThatThrownBy(keyed::describe).hasMessageContainingAll("'count'", "split a key");

    Pipeline mapped = Pipeline.named("mapped");
    mapped
        .source("in", ListSource.of(Codec.LONG, INPUT))
        .keyBy(n -> n, Codec.LONG)
        .transform(
            "step",
            Codec.LONG,
            (context, out) -> {
              context.register(States.map("seen", VARYING, Codec.LONG));
              return out::emit;
            });
    assertThatThrownBy(mapped::describe).hasMessageContainingAll("'seen'", "split a key");

    assertThatThrownBy(Outlet.of("out", VARYING)::withHashIds).hasMessageContaining("withIds");
  }

  private static List<Codec<?>> builtFrom(Codec<Long> part) {
    return List.of(
        Codec.listOf(part),
        Codec.setOf(part),
        Codec.arrayOf(Long.class, part),
        Codec.optionalOf(part),
        Codec.mapOf(part, Codec.LONG),
        Codec.mapOf(Codec.LONG, part),
        part.as(Box::new, Box::content),
        Codec.ofRecord(Box.class, Map.of("content", part)),
        Codec.ofSealed(Parcel.class, Codec.ofRecord(Box.class).withField("content", part)));
  }

  private void crashAfterReading(Codec<Long> codec) {
    simulation.drop(message -> true);
    simulation.start(pipeline(new Log(codec, INPUT), same -> same)).runFor(3000);
    assertThat(simulation.status().read()).isEqualTo(INPUT.size());
    simulation.drop(message -> false);
  }

  private Pipeline pipeline(Log log, UnaryOperator<SourceStream<Long>> options) {
    Pipeline pipeline = Pipeline.named("varying").parallelism(1);
    options.apply(pipeline.source("log", log)).rebalance().sink("results", results.sink());
    return pipeline;
  }

  private record Salted(int salt, boolean isDeterministic) implements Codec<Long> {
    @Override
    public void encode(Long value, Encoder out) {
      out.writeInt(salt);
      out.writeLong(value);
    }

    @Override
    public Long decode(Decoder in) {
      in.readInt();
      return in.readLong();
    }

    @Override
    public Schema schema() {
      return Schema.opaque("salted");
    }
  }

  /** Each record is its own offset. */
  private record Log(Codec<Long> codec, List<Long> records) implements Source<Long, Long> {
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
      return List.of("p0");
    }

    @Override
    public SourceReader<Long, Long> open(String partition, Long position) {
      return new SourceReader<>() {
        private long last = position == null ? 0 : position;

        @Override
        public Status read(SourceOutput<Long> out) {
          for (long record : records) {
            if (record > last && out.wantsMore()) {
              out.emit(record, record);
              last = record;
            }
          }
          return last < records.get(records.size() - 1) ? Status.MORE : Status.END;
        }

        @Override
        public Long position() {
          return last;
        }
      };
    }
  }
}
