package dev.apus.codec;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.internal.contracts.shape.RecordField;
import dev.apus.internal.contracts.shape.Shape;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/**
 * One component of a Java record with its codec. It deals with null, and puts the component's name
 * on failures.
 *
 * <p>This is itself a record because the JIT trusts a record's fields to be final: once it is bound
 * into a method handle, the codec is a constant and calls to it are direct.
 *
 * @param accessor takes the owning record, and returns the component
 */
record FieldCodec(
    Class<?> owner,
    String name,
    Class<?> type,
    boolean nullable,
    Codec<Object> codec,
    MethodHandle accessor)
    implements RecordField {

  /** Pairs a component with the codec for its values other than null. */
  @SuppressWarnings("unchecked") // A codec of the wrong type fails at its first value, by name.
  public static FieldCodec of(RecordComponent component, Codec<?> codec) {
    Class<?> owner = component.getDeclaringRecord();
    Class<?> type = component.getType();
    boolean nullable =
        !type.isPrimitive() && component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    try {
      Method method = component.getAccessor();
      method.setAccessible(true);
      MethodHandle accessor = MethodHandles.lookup().unreflect(method);
      return new FieldCodec(
          owner, component.getName(), type, nullable, (Codec<Object>) codec, accessor);
    } catch (IllegalAccessException | InaccessibleObjectException e) {
      throw CodecErrors.inaccessible(owner, e);
    }
  }

  /** The name for messages, such as {@code Meter.total}. */
  public String path() {
    return owner.getSimpleName() + "." + name;
  }

  @Override
  public Shape shape() {
    return nullable ? new Shape.OptionalOf(ShapeSchema.shapeOf(codec)) : ShapeSchema.shapeOf(codec);
  }

  /** Encodes a value of this component. */
  public void write(@Nullable Object value, Encoder out) {
    if (nullable) {
      out.writeBoolean(value != null);
    }
    if (value == null) {
      checkNullable();
      return;
    }
    try {
      codec.encode(value, out);
    } catch (RuntimeException e) {
      throw located(e);
    }
  }

  /** Decodes a value of this component. */
  public @Nullable Object read(Decoder in) {
    try {
      return nullable && !in.readBoolean() ? null : codec.decode(in);
    } catch (RuntimeException e) {
      throw located(e);
    }
  }

  @Override
  public @Nullable Object copy(@Nullable Object value) {
    if (value == null) {
      checkNullable();
      return null;
    }
    try {
      return codec.copy(value);
    } catch (RuntimeException e) {
      throw located(e);
    }
  }

  @Override
  public MethodHandle accessorThen(MethodHandle function) {
    return MethodHandles.filterReturnValue(
        accessor.asType(methodType(Object.class, owner)), function);
  }

  @Override
  public byte[] toBytes(@Nullable Object value) {
    Encoder out = new Encoder();
    write(value, out);
    return out.toByteArray();
  }

  @Override
  public @Nullable Object fromBytes(byte[] bytes) {
    return read(new Decoder(bytes));
  }

  private void checkNullable() {
    if (!nullable) {
      throw new CodecException(
          path()
              + " is null. If it may be absent, make it an Optional or annotate it with JSpecify's @Nullable.");
    }
  }

  private CodecException located(RuntimeException e) {
    return new CodecException(path() + ": " + CodecErrors.reasonOf(e), e);
  }
}
