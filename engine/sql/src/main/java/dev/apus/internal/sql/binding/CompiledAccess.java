package dev.apus.internal.sql.binding;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.sql.code.ColumnReader;
import dev.apus.internal.sql.code.RecordMaker;
import dev.apus.internal.sql.code.Tuple;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** The {@link Templates template} of a reader or a maker, whose handle is its constant. */
final class CompiledAccess implements ColumnReader, RecordMaker {
  private static final MethodHandle HANDLE =
      Templates.constantOf(MethodHandles.lookup(), MethodHandle.class);
  private static final MethodHandle AS_OBJECT = HANDLE.asType(MethodType.genericMethodType(1));
  private static final MethodHandle AS_LONG =
      (HANDLE.type().returnType() == long.class ? HANDLE : AS_OBJECT)
          .asType(methodType(long.class, Object.class));

  CompiledAccess() {}

  @Override
  public @Nullable Object read(Object record) {
    try {
      return (Object) AS_OBJECT.invokeExact(record);
    } catch (Throwable e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  @Override
  public long readLong(Object record) {
    try {
      return (long) AS_LONG.invokeExact(record);
    } catch (Throwable e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Object make(Tuple row) {
    return requireNonNull(read(row));
  }
}
