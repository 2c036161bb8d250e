package dev.apus.internal.model.graph;

import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Where the rows of a mirror's table are stored.
 *
 * @param insertion the change that adds a row, for a key's bytes and what is stored under them. A
 *     filter may leave none
 */
public record MirroredTable(
    String step, String state, BiFunction<byte[], Object, Optional<?>> insertion) {
  /** How the value of a mirror's pin begins, by which a restore knows it without the job's code. */
  public static final String OPERATION = "mirror";
}
