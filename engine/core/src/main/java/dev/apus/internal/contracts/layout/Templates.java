package dev.apus.internal.contracts.layout;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes copies of a class, each with a constant of its own. The JIT compiler inlines a method
 * handle only if it is a constant, and a call only if that place in the code meets one or two
 * classes. It can then often leave out the object that passes through them.
 *
 * <p>A template must have no lambda and no nested class, which would belong to the original.
 */
public final class Templates {
  private static final Copies WITHOUT_LAYOUT = new Copies();

  /** The copies that have one layout, by the class that they call and by their template. */
  static final class Copies {
    /** A copy does not keep the class that it calls from being unloaded, and nor must this. */
    private final Map<Class<?>, Map<Class<?>, Constructor<?>>> byCallee = new WeakHashMap<>();

    synchronized Constructor<?> get(
        Class<?> callee, Class<?> template, Supplier<Constructor<?>> copier) {
      return byCallee
          .computeIfAbsent(callee, unused -> new HashMap<>())
          .computeIfAbsent(template, unused -> copier.get());
    }
  }

  private Templates() {}

  /**
   * Makes an instance of the copy of a template that has a layout, or none, as its constant, and
   * that is used for one class of users' code.
   */
  public static Object specialise(
      Class<?> template, @Nullable FlatLayout layout, Class<?> callee, Object... arguments) {
    Copies copies = layout == null ? WITHOUT_LAYOUT : layout.copies;
    return instantiate(
        copies.get(callee, template, () -> copy(template, Optional.ofNullable(layout))), arguments);
  }

  /** For a {@linkplain #specialise specialised} copy to call with its own lookup. */
  public static @Nullable FlatLayout layoutOf(MethodHandles.Lookup copy) {
    Optional<?> layout = constantOf(copy, Optional.class);
    return (FlatLayout) layout.orElse(null);
  }

  /** Makes an instance of a new copy, which gets its constant from {@link #constantOf}. */
  public static Object withConstant(Class<?> template, Object constant) {
    return instantiate(copy(template, constant));
  }

  /** Returns the only constructor of a new copy. */
  static Constructor<?> copy(Class<?> template, Object constant) {
    try (InputStream code = template.getResourceAsStream(template.getSimpleName() + ".class")) {
      MethodHandles.Lookup copy =
          MethodHandles.privateLookupIn(template, MethodHandles.lookup())
              .defineHiddenClassWithClassData(requireNonNull(code).readAllBytes(), constant, true);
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

  public static <T> T constantOf(MethodHandles.Lookup copy, Class<T> type) {
    try {
      return MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError("The template has not given its own lookup", e);
    }
  }
}
