package dev.apus.internal.schema;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;

/**
 * Makes copies of a class, each with a constant of its own. The JIT compiler inlines a method
 * handle only if it is a constant, and can then often leave out the object that passes through it.
 *
 * <p>A template must have no lambda and no nested class, which would belong to the original.
 */
public final class Templates {
  private Templates() {}

  /** Returns the only constructor of a new copy. */
  static Constructor<?> copy(MethodHandles.Lookup neighbour, Class<?> template, Object constant) {
    try (InputStream code = template.getResourceAsStream(template.getSimpleName() + ".class")) {
      MethodHandles.Lookup copy =
          neighbour.defineHiddenClassWithClassData(
              requireNonNull(code).readAllBytes(), constant, true);
      Constructor<?> constructor = copy.lookupClass().getDeclaredConstructors()[0];
      constructor.setAccessible(true);
      return constructor;
    } catch (IOException | IllegalAccessException e) {
      throw new LinkageError("Cannot copy " + template.getName(), e);
    }
  }

  static Object instantiate(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a " + constructor.getName(), e);
    }
  }

  /** For a copy to call with its own lookup. */
  public static <T> T constantOf(MethodHandles.Lookup copy, Class<T> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError("The template has not given its own lookup", e);
    }
  }
}
