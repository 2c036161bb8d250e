package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.Map;

/**
 * A place in one group's {@linkplain GroupedTable#ranked ranking}.
 *
 * @param rank from 1
 */
public record Rank<G>(G group, int rank) {
  /** Stores a rank as a record with the fields "group" and "rank". */
  public static <G> Codec<Rank<G>> codec(Codec<G> groups) {
    return Unchecked.cast(Codec.ofRecord(Rank.class, Map.of("group", groups)));
  }
}
