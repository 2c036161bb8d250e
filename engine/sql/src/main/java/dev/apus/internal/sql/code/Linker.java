package dev.apus.internal.sql.code;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.apus.internal.sql.physical.Program;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Compiles programs, with what they call in the application.
 *
 * @param readers if there are any, a program's argument is a record that these take apart
 * @param maker if there is one, it makes a program's result in place of a tuple
 */
public record Linker(
    Function<String, UserFunction> functions,
    @Nullable List<ColumnReader> readers,
    @Nullable RecordMaker maker) {
  private static final int MAX_CLASSES = 2_000;

  /** Subtasks share their classes, and so the work of the JIT compiler. */
  private static final LoadingCache<String, Class<?>> CLASSES =
      CacheBuilder.newBuilder()
          .maximumSize(MAX_CLASSES)
          .build(CacheLoader.from(source -> Janino.compile(ProgramSource.CLASS, source)));

  public Linker reading(List<ColumnReader> columns) {
    return new Linker(functions, columns, maker);
  }

  public Linker making(RecordMaker results) {
    return new Linker(functions, readers, results);
  }

  public Evaluator link(Program program) {
    ProgramSource source = new ProgramSource(program, this);
    try {
      return (Evaluator)
          CLASSES
              .getUnchecked(source.code())
              .getConstructor(Object[].class)
              .newInstance((Object) source.constants());
    } catch (UncheckedExecutionException e) {
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(source.code(), e);
    }
  }
}
