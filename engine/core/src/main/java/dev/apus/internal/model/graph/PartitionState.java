package dev.apus.internal.model.graph;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a source's ledger holds of one partition.
 *
 * @param latest its greatest event time so far
 * @param status why its reader last stopped
 */
public record PartitionState(Optional<Object> position, long latest, SourceReader.Status status) {
  public static final PartitionState UNREAD =
      new PartitionState(Optional.empty(), Long.MIN_VALUE, SourceReader.Status.MORE);

  /** The states of a source: these by name, and since when each that has gone is gone. */
  public static List<StateDescriptor> descriptors(Source<?, ?> source) {
    Codec<PartitionState> codec =
        Codec.ofRecord(
            PartitionState.class, Map.of("position", Codec.optionalOf(source.positionCodec())));
    return List.of(
        StateDescriptor.internal("_partitions", StateKind.PARTITIONS, codec).withKeys(Codec.STRING),
        StateDescriptor.internal("_gone", StateKind.PARTITIONS, Codec.LONG).withKeys(Codec.STRING));
  }
}
