package dev.apus.internal.contracts.layout;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.Predicate;

/**
 * The {@link Templates template} of {@link ValueCheck#isEncodable}, whose handle is its constant.
 */
final class CompiledNullCheck implements Predicate<Object> {
  private static final MethodHandle CHECKER =
      Templates.constantOf(MethodHandles.lookup(), MethodHandle.class);

  CompiledNullCheck() {}

  @Override
  public boolean test(Object value) {
    try {
      CHECKER.invokeExact(value);
      return true;
    } catch (Error e) {
      throw e;
    } catch (Throwable unencodable) {
      return false;
    }
  }
}
