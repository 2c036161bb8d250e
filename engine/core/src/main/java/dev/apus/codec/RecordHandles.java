package dev.apus.codec;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.internal.contracts.shape.RecordLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Composes the work on all of a record's fields into one method handle. The JVM compiles a hot
 * handle as a unit, with everything bound into it as a constant, so a record costs one indirect
 * call however many fields it has, and primitive fields are never boxed.
 */
final class RecordHandles {
  /** The built-in codec of a primitive type, and the calls that do its work without boxing. */
  private record Primitive(Codec<?> codec, MethodHandle write, MethodHandle read) {}

  private static final MethodType WRITER = methodType(void.class, Object.class, Encoder.class);

  private static final MethodHandle WRITE_FIELD =
      method(FieldCodec.class, "write", void.class, Object.class, Encoder.class);
  private static final MethodHandle READ_FIELD =
      method(FieldCodec.class, "read", Object.class, Decoder.class);
  private static final MethodHandle COPY_FIELD =
      method(FieldCodec.class, "copy", Object.class, Object.class);

  // A record without fields is one zero byte. If it took none, a damaged count could conjure
  // billions of them from nothing.
  private static final MethodHandle WRITE_FILLER =
      MethodHandles.insertArguments(write("writeByte", int.class), 1, 0);
  private static final MethodHandle READ_FILLER = read("readFiller", void.class);

  private static final Map<Class<?>, Primitive> PRIMITIVES =
      Map.of(
          boolean.class,
              new Primitive(
                  Codec.BOOLEAN,
                  write("writeBoolean", boolean.class),
                  read("readBoolean", boolean.class)),
          byte.class,
              new Primitive(Codec.BYTE, write("writeByte", int.class), read("readByte", int.class)),
          short.class,
              new Primitive(
                  Codec.SHORT, write("writeInt", int.class), read("readShort", short.class)),
          char.class,
              new Primitive(
                  Codec.CHAR, write("writeCount", int.class), read("readChar", char.class)),
          int.class,
              new Primitive(Codec.INT, write("writeInt", int.class), read("readInt", int.class)),
          long.class,
              new Primitive(
                  Codec.LONG, write("writeLong", long.class), read("readLong", long.class)),
          float.class,
              new Primitive(
                  Codec.FLOAT, write("writeFloat", float.class), read("readFloat", float.class)),
          double.class,
              new Primitive(
                  Codec.DOUBLE,
                  write("writeDouble", double.class),
                  read("readDouble", double.class)));

  private RecordHandles() {}

  /** Returns a handle of type {@code (Object, Encoder) void}. */
  static MethodHandle writer(RecordLayout<FieldCodec> layout) {
    if (layout.fields().isEmpty()) {
      return MethodHandles.dropArguments(WRITE_FILLER, 0, Object.class);
    }
    return inOrder(layout.fields().stream().map(RecordHandles::fieldWriter).toList())
        .asType(WRITER);
  }

  /** Returns a handle of type {@code (Decoder) Object}. */
  static MethodHandle reader(RecordLayout<FieldCodec> layout) {
    MethodHandle reader = layout.constructFrom(Decoder.class, RecordHandles::fieldReader);
    return layout.fields().isEmpty() ? MethodHandles.foldArguments(reader, READ_FILLER) : reader;
  }

  /** Returns a handle of type {@code (Object) Object}. */
  static MethodHandle copier(RecordLayout<FieldCodec> layout) {
    return layout.constructFrom(Object.class, RecordHandles::fieldCopier);
  }

  private static MethodHandle fieldWriter(FieldCodec field) {
    Primitive primitive = primitiveOf(field);
    MethodHandle write =
        primitive == null
            ? WRITE_FIELD.bindTo(field).asType(methodType(void.class, field.type(), Encoder.class))
            : MethodHandles.permuteArguments(
                primitive.write().asType(methodType(void.class, Encoder.class, field.type())),
                methodType(void.class, field.type(), Encoder.class),
                1,
                0);
    return MethodHandles.filterArguments(write, 0, field.accessor());
  }

  private static MethodHandle fieldReader(FieldCodec field) {
    Primitive primitive = primitiveOf(field);
    return primitive == null
        ? READ_FIELD.bindTo(field)
        : MethodHandles.explicitCastArguments(
            primitive.read(), methodType(field.type(), Decoder.class));
  }

  private static MethodHandle fieldCopier(FieldCodec field) {
    return field.type().isPrimitive()
        ? field.accessor()
        : field.accessorThen(COPY_FIELD.bindTo(field));
  }

  /** Joins steps as a balanced tree, so that wide records stay within the JIT's inlining depth. */
  private static MethodHandle inOrder(List<MethodHandle> steps) {
    if (steps.size() == 1) {
      return steps.get(0);
    }
    int half = steps.size() / 2;
    MethodHandle first = inOrder(steps.subList(0, half));
    MethodHandle second = inOrder(steps.subList(half, steps.size()));
    return MethodHandles.foldArguments(second, first);
  }

  private static @Nullable Primitive primitiveOf(FieldCodec field) {
    Primitive primitive = PRIMITIVES.get(field.type());
    return primitive != null && primitive.codec().equals(field.codec()) ? primitive : null;
  }

  private static MethodHandle write(String name, Class<?> type) {
    return method(Encoder.class, name, void.class, type);
  }

  private static MethodHandle read(String name, Class<?> type) {
    return method(Decoder.class, name, type);
  }

  private static MethodHandle method(
      Class<?> owner, String name, Class<?> result, Class<?>... parameters) {
    try {
      return MethodHandles.lookup().findVirtual(owner, name, methodType(result, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
  }
}
