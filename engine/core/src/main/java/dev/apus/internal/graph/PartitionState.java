package dev.apus.internal.graph;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.internal.state.Declaration;
import dev.apus.internal.state.StateKind;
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
  static List<Declaration> declarations(Source<?, ?> source) {
    Codec<PartitionState> codec =
        Codec.ofRecord(
            PartitionState.class, Map.of("position", Codec.optionalOf(source.positionCodec())));
    return List.of(
        Declaration.internal("_partitions", StateKind.PARTITIONS, codec).withKeys(Codec.STRING),
        Declaration.internal("_gone", StateKind.PARTITIONS, Codec.LONG).withKeys(Codec.STRING));
  }
}
