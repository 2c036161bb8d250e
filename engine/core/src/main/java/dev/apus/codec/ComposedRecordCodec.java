package dev.apus.codec;

import dev.apus.internal.contracts.shape.RecordLayout;
import dev.apus.internal.contracts.shape.Shape;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores a record as its fields in declaration order, through one method handle per operation. */
final class ComposedRecordCodec<R extends Record>
    implements RecordCodec<R>, RecordLayout.HasLayout {
  private record Parts(
      RecordLayout<FieldCodec> layout,
      Schema schema,
      boolean immutable,
      boolean deterministic,
      MethodHandle writer,
      MethodHandle reader,
      MethodHandle copier) {}

  private final Class<R> type;
  private final Derivation derivation;
  private final Map<String, Codec<?>> codecs;
  private final Map<String, Optional<Object>> defaults;

  // Composed at first use, when no more withField calls can come. Threads may race to set it: the
  // results are equivalent, and final fields make them safe to publish.
  private @Nullable Parts parts;

  ComposedRecordCodec(Class<R> type, Derivation derivation) {
    this(type, derivation, Map.of(), Map.of());
  }

  private ComposedRecordCodec(
      Class<R> type,
      Derivation derivation,
      Map<String, Codec<?>> codecs,
      Map<String, Optional<Object>> defaults) {
    if (!type.isRecord()) {
      throw new CodecException(type.getName() + " is not a record");
    }
    this.type = type;
    this.derivation = derivation;
    this.codecs = codecs;
    this.defaults = defaults;
  }

  @Override
  public RecordCodec<R> withField(String name, Codec<?> codec) {
    return new ComposedRecordCodec<>(type, derivation, with(codecs, name, codec), defaults);
  }

  @Override
  public RecordCodec<R> withDefault(String name, @Nullable Object value) {
    return new ComposedRecordCodec<>(
        type, derivation, codecs, with(defaults, name, Optional.ofNullable(value)));
  }

  @Override
  public void encode(R value, Encoder out) {
    MethodHandle writer = parts().writer();
    try {
      writer.invokeExact((Object) Nulls.refuse(value, "A record"), out);
    } catch (Throwable e) {
      throw CodecErrors.failure("encode", type, e);
    }
  }

  @Override
  public R decode(Decoder in) {
    MethodHandle reader = parts().reader();
    try {
      return type.cast((Object) reader.invokeExact(in));
    } catch (Throwable e) {
      throw CodecErrors.failure("decode", type, e);
    }
  }

  @Override
  public R copy(R value) {
    Parts composed = parts();
    if (composed.immutable()) {
      return value;
    }
    try {
      return type.cast(
          (Object) composed.copier().invokeExact((Object) Nulls.refuse(value, "A record")));
    } catch (Throwable e) {
      throw CodecErrors.failure("copy", type, e);
    }
  }

  @Override
  public boolean isDeterministic() {
    return parts().deterministic();
  }

  @Override
  public Schema schema() {
    return parts().schema();
  }

  @Override
  public boolean isImmutable() {
    return parts().immutable();
  }

  @Override
  public RecordLayout<FieldCodec> layout() {
    return parts().layout();
  }

  Class<R> type() {
    return type;
  }

  private <V> Map<String, V> with(Map<String, V> settings, String name, V value) {
    List<String> names =
        Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList();
    if (!names.contains(name)) {
      throw new CodecException(
          type.getSimpleName() + " has no component \"" + name + "\"; it has " + names);
    }
    Map<String, V> changed = new HashMap<>(settings);
    changed.put(name, value);
    return Map.copyOf(changed);
  }

  private Parts parts() {
    Parts composed = parts;
    if (composed == null) {
      composed = compose();
      parts = composed;
    }
    return composed;
  }

  private Parts compose() {
    List<FieldCodec> fields = new ArrayList<>();
    List<Shape.Field> shapes = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Codec<?> given = codecs.get(component.getName());
      Codec<?> codec = given != null ? given : derivation.codecOf(component);
      FieldCodec field = FieldCodec.of(component, FramedCodec.ifOpaque(codec));
      fields.add(field);
      shapes.add(new Shape.Field(field.name(), field.shape(), encodedDefault(field)));
    }
    RecordLayout<FieldCodec> layout;
    try {
      layout = RecordLayout.of(type, fields);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw CodecErrors.inaccessible(type, e);
    }
    return new Parts(
        layout,
        new ShapeSchema(new Shape.Struct(type.getSimpleName(), shapes)),
        fields.stream().allMatch(field -> field.codec().isImmutable()),
        fields.stream().allMatch(field -> field.codec().isDeterministic()),
        RecordHandles.writer(layout),
        RecordHandles.reader(layout),
        RecordHandles.copier(layout));
  }

  private @Nullable String encodedDefault(FieldCodec field) {
    Optional<Object> value = defaults.get(field.name());
    if (value == null) {
      return null;
    }
    Encoder out = new Encoder();
    try {
      field.write(value.orElse(null), out);
    } catch (CodecException e) {
      throw new CodecException(
          "The default of %s must be of type %s, but is %s"
              .formatted(
                  field.path(),
                  field.shape(),
                  value.map(v -> "a " + v.getClass().getTypeName()).orElse("null")),
          e);
    }
    return HexFormat.of().formatHex(out.toByteArray());
  }
}
