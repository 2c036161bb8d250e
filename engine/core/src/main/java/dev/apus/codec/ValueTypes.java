package dev.apus.codec;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way back from a codec to the type that {@link Derivation} would have made it from. */
final class ValueTypes {
  private ValueTypes() {}

  static Type of(Codec<?> codec) {
    if (codec instanceof FramedCodec<?> framed) {
      return of(framed.content());
    } else if (codec instanceof ComposedRecordCodec<?> record) {
      return ofRecord(record);
    } else if (codec instanceof SealedCodec<?> sealed) {
      return sealed.declared;
    } else if (codec instanceof EnumCodec<?> constants) {
      return constants.type();
    } else if (codec instanceof ArrayCodec<?> array) {
      return array.elementType().arrayType();
    } else if (codec instanceof ListCodec<?> list) {
      return new Applied(List.class, List.of(of(list.element())));
    } else if (codec instanceof SetCodec<?> set) {
      return new Applied(Set.class, List.of(of(set.element())));
    } else if (codec instanceof OptionalCodec<?> optional) {
      return new Applied(Optional.class, List.of(of(optional.element())));
    } else if (codec instanceof MapCodec<?, ?> map) {
      return new Applied(Map.class, List.of(of(map.key()), of(map.value())));
    }
    return Derivation.BUILT_IN.entrySet().stream()
        .filter(builtIn -> builtIn.getValue().equals(codec) && !builtIn.getKey().isPrimitive())
        .<Type>map(Map.Entry::getKey)
        .findAny()
        .orElse(Object.class);
  }

  private static Type ofRecord(ComposedRecordCodec<?> codec) {
    List<Type> arguments =
        Stream.of(codec.type().getTypeParameters()).map(each -> argument(codec, each)).toList();
    return arguments.isEmpty() ? codec.type() : new Applied(codec.type(), arguments);
  }

  /** It is known from a component that has just that parameter as its type. */
  private static Type argument(ComposedRecordCodec<?> codec, Type parameter) {
    RecordComponent[] components = codec.type().getRecordComponents();
    for (int i = 0; i < components.length; i++) {
      if (components[i].getGenericType().equals(parameter)) {
        return of(codec.layout().fields().get(i).codec());
      }
    }
    return Object.class;
  }

  /** It equals the JDK's own form of the same type, as its interface demands. */
  private record Applied(Class<?> raw, List<Type> arguments) implements ParameterizedType {
    @Override
    public Type[] getActualTypeArguments() {
      return arguments.toArray(Type[]::new);
    }

    @Override
    public Type getRawType() {
      return raw;
    }

    @Override
    public @Nullable Type getOwnerType() {
      return raw.getDeclaringClass();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ParameterizedType that
          && raw.equals(that.getRawType())
          && Objects.equals(getOwnerType(), that.getOwnerType())
          && arguments.equals(Arrays.asList(that.getActualTypeArguments()));
    }

    @Override
    public int hashCode() {
      return arguments.hashCode() ^ Objects.hashCode(getOwnerType()) ^ raw.hashCode();
    }

    @Override
    public String toString() {
      return raw.getName()
          + arguments.stream().map(Type::getTypeName).collect(joining(", ", "<", ">"));
    }
  }
}
