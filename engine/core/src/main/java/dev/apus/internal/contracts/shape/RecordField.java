package dev.apus.internal.contracts.shape;

import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** One component of a Java record. Its errors have the component's name in them. */
public interface RecordField {
  String name();

  Class<?> type();

  boolean nullable();

  /** That of its values, if they are not null. */
  Object codec();

  MethodHandle accessor();

  Shape shape();

  byte[] toBytes(@Nullable Object value);

  @Nullable Object fromBytes(byte[] bytes);

  @Nullable Object copy(@Nullable Object value);

  /** A handle that applies a function to this component of a record. */
  MethodHandle accessorThen(MethodHandle function);
}
