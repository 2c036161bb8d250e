package dev.apus.internal.contracts.layout;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.codec.Codec;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The flat parts of the built-in codecs. */
final class Scalars {
  private static final Map<Codec<?>, Class<?>> PRIMITIVES =
      Map.of(
          Codec.BOOLEAN, boolean.class,
          Codec.BYTE, byte.class,
          Codec.SHORT, short.class,
          Codec.CHAR, char.class,
          Codec.INT, int.class,
          Codec.LONG, long.class,
          Codec.FLOAT, float.class,
          Codec.DOUBLE, double.class);

  private Scalars() {}

  static @Nullable FlatPart partOf(Codec<?> codec) {
    if (Codec.INSTANT.equals(codec)) {
      return inSeconds(Instant.class, "getEpochSecond", "ofEpochSecond");
    }
    if (Codec.DURATION.equals(codec)) {
      return inSeconds(Duration.class, "getSeconds", "ofSeconds");
    }
    if (Codec.LOCAL_DATE.equals(codec)) {
      return ofLongs(
          method(LocalDate.class, "ofEpochDay", long.class), method(LocalDate.class, "toEpochDay"));
    }
    Class<?> primitive = PRIMITIVES.get(codec);
    return primitive == null ? null : new FlatPart.Word(primitive);
  }

  /** Every NaN gives one word, as it gives the same bytes. */
  static MethodHandle toWord(Class<?> primitive) {
    MethodHandle bits =
        primitive == double.class
            ? method(Double.class, "doubleToLongBits", double.class)
            : primitive == float.class
                ? method(Float.class, "floatToIntBits", float.class)
                : MethodHandles.identity(primitive);
    return MethodHandles.explicitCastArguments(bits, methodType(long.class, primitive));
  }

  static MethodHandle fromWord(Class<?> primitive) {
    MethodHandle value =
        primitive == double.class
            ? method(Double.class, "longBitsToDouble", long.class)
            : primitive == float.class
                ? method(Float.class, "intBitsToFloat", int.class)
                : MethodHandles.identity(primitive);
    return MethodHandles.explicitCastArguments(value, methodType(primitive, long.class));
  }

  /** A static method, or one of an instance, which is then its first argument. */
  static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().unreflect(owner.getDeclaredMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
  }

  private static FlatPart inSeconds(Class<?> type, String seconds, String factory) {
    return ofLongs(
        method(type, factory, long.class, long.class),
        method(type, seconds),
        method(type, "getNano"));
  }

  private static FlatPart ofLongs(MethodHandle factory, MethodHandle... accessors) {
    return new FlatPart.Composite(
        factory.type().returnType(),
        Collections.nCopies(accessors.length, new FlatPart.Word(long.class)),
        List.of(accessors),
        factory);
  }
}
