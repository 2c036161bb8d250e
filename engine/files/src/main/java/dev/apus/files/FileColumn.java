package dev.apus.files;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column that is known only at run time. Instances are immutable.
 *
 * <p>It is read as a record's {@code Optional} component is, with three differences: a field of
 * JSON must have just this name, an array or an object is read as its text, and a time is kept to
 * the microsecond.
 */
public final class FileColumn {
  private final List<String> path;
  private final Class<?> type;
  final boolean isRequired;

  /** Present if the type is a guess. */
  final @Nullable Function<Class<?>, String> advice;

  private FileColumn(
      List<String> path,
      Class<?> type,
      boolean isRequired,
      @Nullable Function<Class<?>, String> advice) {
    this.path = List.copyOf(path);
    this.type = type;
    this.isRequired = isRequired;
    this.advice = advice;
  }

  /**
   * A column whose values may be missing.
   *
   * @param path its name, after those of the JSON objects that it is in
   * @param type a class that a cell can be read as, and no primitive
   */
  public static FileColumn of(List<String> path, Class<?> type) {
    return new FileColumn(path, type, /* isRequired= */ false, null);
  }

  /** Rejects a row that has no value here. */
  public FileColumn required() {
    return new FileColumn(path, type, /* isRequired= */ true, advice);
  }

  /**
   * Says that the type is only a guess. A value that it would not hold, or not without loss, such
   * as {@code 007} for a number, then stops the job. Otherwise its row is rejected, or the loss is
   * taken.
   *
   * @param advice is given a type that would hold the value, and says how to go on, in sentences
   *     without the last full stop
   */
  public FileColumn guessed(Function<Class<?>, String> advice) {
    return new FileColumn(path, type, isRequired, advice);
  }

  public List<String> path() {
    return path;
  }

  /** The path, joined by dots. */
  public String name() {
    return String.join(".", path);
  }

  public Class<?> type() {
    return type;
  }
}
