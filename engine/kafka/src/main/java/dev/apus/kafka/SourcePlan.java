package dev.apus.kafka;

import dev.apus.codec.Codec;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.OffsetSpec;

/**
 * What the user has said of a source.
 *
 * @param onGap present if deleted records may be skipped
 */
record SourcePlan<T>(
    Clients clients,
    List<String> topics,
    Codec<T> codec,
    Supplier<RecordDecoding<?, ?, T>> decodings,
    OffsetSpec start,
    boolean isBounded,
    Optional<Consumer<KafkaSource.Gap>> onGap) {
  SourcePlan(
      Clients clients,
      List<String> topics,
      Codec<T> codec,
      Supplier<RecordDecoding<?, ?, T>> decodings) {
    this(clients, topics, codec, decodings, OffsetSpec.earliest(), false, Optional.empty());
  }

  SourcePlan<T> from(OffsetSpec other) {
    return new SourcePlan<>(clients, topics, codec, decodings, other, isBounded, onGap);
  }

  SourcePlan<T> bounded() {
    return new SourcePlan<>(clients, topics, codec, decodings, start, true, onGap);
  }

  SourcePlan<T> skipping(Consumer<KafkaSource.Gap> listener) {
    return new SourcePlan<>(
        clients, topics, codec, decodings, start, isBounded, Optional.of(listener));
  }
}
