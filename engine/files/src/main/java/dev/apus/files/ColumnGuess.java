package dev.apus.files;

import java.util.List;
import java.util.Optional;

/**
 * A column that a sample of rows has shown.
 *
 * @param path as a {@link FileColumn} has it
 * @param type the narrowest that holds all its values without loss: {@code Long}, {@code
 *     BigDecimal}, {@code Boolean}, {@code LocalDate}, {@code Instant} or {@code String}
 * @param hasValues if not, it is text for want of anything better
 * @param oddValue the first that is text, if most of the values are not, or it is a date that needs
 *     a pattern. It is short and harmless, for a message
 */
public record ColumnGuess(
    List<String> path, Class<?> type, boolean hasValues, Optional<String> oddValue) {}
