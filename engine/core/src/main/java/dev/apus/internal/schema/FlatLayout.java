package dev.apus.internal.schema;

import dev.apus.codec.Codec;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a codec lie in a fixed number of words, so that they can be kept without being
 * objects. Numbers, enums, common times, and records and optionals of these have one. Equal values
 * have equal words, in any process and any release, since ledgers hold digests of them.
 */
public abstract class FlatLayout {
  /** A wider value costs more to copy on each access than to keep as an object. */
  private static final int MAX_WORDS = 32;

  /** Kept with a class of the user's, so that an application that is unloaded takes them along. */
  private static final ClassValue<Map<FlatPart, FlatLayout>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<FlatPart, FlatLayout> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  public final int words;
  private final Map<Class<?>, Constructor<?>> constructors = new ConcurrentHashMap<>();

  FlatLayout(int words) {
    this.words = words;
  }

  /** Codecs of one type share their layout, and so the code that is compiled for it. */
  public static @Nullable FlatLayout of(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    if (part == null || part.words() > MAX_WORDS) {
      return null;
    }
    FlatPart inner = part;
    while (inner instanceof FlatPart.Maybe maybe) {
      inner = maybe.content();
    }
    Class<?> home = inner.type().getClassLoader() == null ? FlatLayout.class : inner.type();
    return KNOWN.get(home).computeIfAbsent(part, FlatLayout::compile);
  }

  /** Returns false if the value cannot be encoded, in which case the words mean nothing. */
  public abstract boolean pack(Object value, long[] into, int at);

  public abstract Object unpack(long[] from, int at);

  /**
   * Makes an instance of the {@link Templates copy} of a class whose constant is this layout.
   *
   * @param neighbour a lookup in the template's package
   */
  public final Object specialise(
      MethodHandles.Lookup neighbour, Class<?> template, Object... arguments) {
    return Templates.instantiate(
        constructors.computeIfAbsent(template, unused -> Templates.copy(neighbour, template, this)),
        arguments);
  }

  private static FlatLayout compile(FlatPart part) {
    return (FlatLayout)
        Templates.instantiate(Templates.copy(MethodHandles.lookup(), CompiledLayout.class, part));
  }
}
