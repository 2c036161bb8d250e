package dev.apus.codec;

import static java.util.Map.entry;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Finds the codec for a declared type, at one place inside a record.
 *
 * @param path the way from the outermost type to here, for messages
 * @param enclosing the records and sealed types on that way, to detect recursion
 * @param arguments what the type parameters of the innermost record stand for
 */
record Derivation(String path, Set<Class<?>> enclosing, Map<Type, Argument> arguments) {
  /** A type argument, which has its meaning in the place where it was written. */
  record Argument(Type type, Derivation place) {}

  static final Map<Class<?>, Codec<?>> BUILT_IN =
      Map.ofEntries(
          entry(boolean.class, Codec.BOOLEAN),
          entry(Boolean.class, Codec.BOOLEAN),
          entry(byte.class, Codec.BYTE),
          entry(Byte.class, Codec.BYTE),
          entry(short.class, Codec.SHORT),
          entry(Short.class, Codec.SHORT),
          entry(char.class, Codec.CHAR),
          entry(Character.class, Codec.CHAR),
          entry(int.class, Codec.INT),
          entry(Integer.class, Codec.INT),
          entry(long.class, Codec.LONG),
          entry(Long.class, Codec.LONG),
          entry(float.class, Codec.FLOAT),
          entry(Float.class, Codec.FLOAT),
          entry(double.class, Codec.DOUBLE),
          entry(Double.class, Codec.DOUBLE),
          entry(String.class, Codec.STRING),
          entry(byte[].class, Codec.BYTES),
          entry(int[].class, Codec.INTS),
          entry(long[].class, Codec.LONGS),
          entry(double[].class, Codec.DOUBLES),
          entry(Instant.class, Codec.INSTANT),
          entry(Duration.class, Codec.DURATION),
          entry(LocalDate.class, Codec.LOCAL_DATE),
          entry(LocalTime.class, Codec.LOCAL_TIME),
          entry(LocalDateTime.class, Codec.LOCAL_DATE_TIME),
          entry(OffsetDateTime.class, Codec.OFFSET_DATE_TIME),
          entry(ZonedDateTime.class, Codec.ZONED_DATE_TIME),
          entry(UUID.class, Codec.UUID),
          entry(BigDecimal.class, Codec.BIG_DECIMAL),
          entry(BigInteger.class, Codec.BIG_INTEGER));

  static Derivation root(Class<?> type) {
    return new Derivation(type.getSimpleName(), Set.of(type), Map.of());
  }

  static Codec<?> codecOfRoot(Type type) {
    Class<?> raw =
        type instanceof ParameterizedType generic
            ? (Class<?>) generic.getRawType()
            : type instanceof Class<?> plain ? plain : Object.class;
    return new Derivation(raw.getSimpleName(), Set.of(), Map.of()).codecOf(type);
  }

  Codec<?> codecOf(RecordComponent component) {
    return at(component.getName()).codecOf(component.getGenericType());
  }

  private Codec<?> codecOf(Type type) {
    Argument argument = arguments.get(type);
    if (argument != null) {
      return argument.place().codecOf(argument.type());
    } else if (type instanceof Class<?> plain) {
      return codecOfClass(plain);
    } else if (type instanceof ParameterizedType generic) {
      return codecOfGeneric(generic);
    } else if (type instanceof GenericArrayType array) {
      return codecOfArray(array.getGenericComponentType());
    } else if (type instanceof WildcardType wildcard) {
      return codecOf(wildcard.getUpperBounds()[0]);
    }
    throw unsupported("the type parameter " + type + " could stand for anything");
  }

  Codec<?> codecOfMember(Class<?> member) {
    return at(member.getSimpleName()).codecOfClass(member);
  }

  private Codec<?> codecOfClass(Class<?> type) {
    Codec<?> builtIn = BUILT_IN.get(type);
    if (builtIn != null) {
      return builtIn;
    } else if (type.isEnum()) {
      return codecOfEnum(type);
    } else if (type.isRecord()) {
      return codecOfRecord(type, Map.of());
    } else if (type.isSealed() && type.isInterface()) {
      return new SealedCodec<>(type, List.of(), inside(type, Map.of()));
    } else if (type.isArray() && !type.getComponentType().isPrimitive()) {
      return codecOfArray(type.getComponentType());
    }
    throw unsupported(type.getTypeName() + " has no built-in codec");
  }

  private Codec<?> codecOfGeneric(ParameterizedType type) {
    Class<?> raw = classOf(type);
    Type[] actual = type.getActualTypeArguments();
    if (raw == List.class) {
      return Codec.listOf(codecOf(actual[0]));
    } else if (raw == Set.class) {
      return Codec.setOf(codecOf(actual[0]));
    } else if (raw == Map.class) {
      return Codec.mapOf(codecOf(actual[0]), codecOf(actual[1]));
    } else if (raw == Optional.class) {
      return Codec.optionalOf(codecOf(actual[0]));
    } else if (raw.isRecord()) {
      TypeVariable<?>[] parameters = raw.getTypeParameters();
      Map<Type, Argument> bound = new HashMap<>();
      for (int i = 0; i < parameters.length; i++) {
        bound.put(parameters[i], new Argument(actual[i], this));
      }
      return codecOfRecord(raw, bound);
    }
    return codecOfClass(raw);
  }

  private Codec<?> codecOfRecord(Class<?> type, Map<Type, Argument> bound) {
    return new ComposedRecordCodec<>(type.asSubclass(Record.class), inside(type, bound));
  }

  @SuppressWarnings("unchecked") // The class and the codec come from the same declared type.
  private Codec<?> codecOfArray(Type elementType) {
    Codec<Object> element = (Codec<Object>) codecOf(elementType);
    return Codec.arrayOf((Class<Object>) classOf(elementType), element);
  }

  @SuppressWarnings("unchecked") // The caller has seen that it is an enum.
  private static <E extends Enum<E>> Codec<?> codecOfEnum(Class<?> type) {
    return Codec.ofEnum((Class<E>) type);
  }

  /** The class of a type that is known to have a codec. */
  private Class<?> classOf(Type type) {
    Argument argument = arguments.get(type);
    if (argument != null) {
      return argument.place().classOf(argument.type());
    } else if (type instanceof ParameterizedType generic) {
      return classOf(generic.getRawType());
    } else if (type instanceof GenericArrayType array) {
      return classOf(array.getGenericComponentType()).arrayType();
    } else if (type instanceof WildcardType wildcard) {
      return classOf(wildcard.getUpperBounds()[0]);
    }
    return (Class<?>) type;
  }

  private Derivation at(String name) {
    return new Derivation(path + "." + name, enclosing, arguments);
  }

  private Derivation inside(Class<?> type, Map<Type, Argument> bound) {
    Set<Class<?>> deeper = new HashSet<>(enclosing);
    if (!deeper.add(type)) {
      throw unsupported(
          type.getSimpleName() + " contains itself, and a schema cannot be recursive");
    }
    return new Derivation(path, deeper, bound);
  }

  private CodecException unsupported(String reason) {
    if (enclosing.isEmpty()) {
      return new CodecException(
          "No codec for %s: %s. Use a record, or give a Codec in place of the class."
              .formatted(path, reason));
    }
    String component = path.substring(path.lastIndexOf('.') + 1);
    return new CodecException(
        "No codec for %s: %s. Give the record that declares it one, with withField(\"%s\", codec)."
            .formatted(path, reason, component));
  }
}
