package dev.apus.internal.sql.binding;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.shape.RecordField;
import dev.apus.internal.contracts.shape.RecordLayout;
import dev.apus.internal.contracts.shape.Wrapper;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that a codec writes, seen without its optional.
 *
 * @param isOptional whether it is in an {@code Optional}
 * @param record null unless it is a record
 */
record Component(
    Class<?> type, boolean isOptional, boolean isNullable, @Nullable RecordLayout<?> record) {
  /** The compiled readers and makers of each class, so that jobs share them. */
  private static final ClassValue<Map<Object, Object>> COMPILED =
      new ClassValue<>() {
        @Override
        protected Map<Object, Object> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  static Component of(RecordField field) {
    Component value = of(Codecs.erased(field.codec()));
    return new Component(
        value.type, value.isOptional, value.isNullable || field.nullable(), value.record);
  }

  static Component of(Codec<?> codec) {
    if (codec instanceof Wrapper optional && optional.kind() == Wrapper.Kind.OPTIONAL) {
      Component content = of(Codecs.erased(optional.content()));
      return new Component(
          content.isOptional ? Optional.class : content.type, true, true, content.record);
    }
    if (codec instanceof RecordLayout.HasLayout own) {
      return new Component(own.layout().type(), false, false, own.layout());
    }
    return new Component(
        Codec.typeOf(codec) instanceof Class<?> plain ? plain : Object.class, false, false, null);
  }

  /** A reader and maker of a handle. The recipe is all that the handle follows from. */
  static Object compiled(Class<?> home, Object recipe, Supplier<MethodHandle> handle) {
    return COMPILED
        .get(home)
        .computeIfAbsent(
            recipe, unused -> Templates.withConstant(CompiledAccess.class, handle.get()));
  }

  List<? extends RecordField> fields() {
    return requireNonNull(record).fields();
  }
}
