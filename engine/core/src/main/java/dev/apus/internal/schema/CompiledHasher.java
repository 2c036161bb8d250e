package dev.apus.internal.schema;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The {@link Templates template} of which each type's hasher is a copy. */
final class CompiledHasher extends ValueHasher {
  private static final MethodHandle HASHER =
      Templates.constantOf(MethodHandles.lookup(), FlatPart.class)
          .hasher()
          .asType(methodType(void.class, ValueHasher.class, Object.class));

  @Override
  public boolean add(Object value) {
    long before = hash;
    try {
      // From nothing, so that the processor need not wait for the value before.
      hash = 0;
      HASHER.invokeExact((ValueHasher) this, value);
      hash = Digester.mix(before, hash);
      return true;
    } catch (Error e) {
      throw e;
    } catch (Throwable unencodable) {
      hash = before;
      return false;
    }
  }
}
