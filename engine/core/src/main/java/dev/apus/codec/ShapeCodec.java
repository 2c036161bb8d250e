package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.util.Display;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The stored form of a schema: a format version, then each shape as its kind and its parts. */
final class ShapeCodec implements Codec<Schema> {
  private static final int VERSION = 1;

  /** Far deeper than any real type, and shallow enough that damage cannot overflow the stack. */
  private static final int MAX_DEPTH = 128;

  @Override
  public void encode(Schema schema, Encoder out) {
    out.writeByte(VERSION);
    write(ShapeSchema.shapeOf(schema), out, 0);
  }

  @Override
  public Schema decode(Decoder in) {
    int version = in.readByte();
    if (version != VERSION) {
      throw new CodecException(
          "A stored schema has format version %d, and this build reads version %d"
              .formatted(version, VERSION));
    }
    return new ShapeSchema(read(in, 0));
  }

  @Override
  public Schema schema() {
    return new ShapeSchema(new Shape.Opaque("apus.schema"));
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  private static void write(Shape shape, Encoder out, int depth) {
    int inner = deeper(depth);
    if (shape instanceof Shape.Opaque opaque) {
      out.writeString("opaque");
      out.writeString(opaque.name());
    } else if (shape instanceof Shape.OptionalOf optional) {
      out.writeString("optional");
      write(optional.element(), out, inner);
    } else if (shape instanceof Shape.ListOf list) {
      out.writeString("list");
      write(list.element(), out, inner);
    } else if (shape instanceof Shape.SetOf set) {
      out.writeString("set");
      write(set.element(), out, inner);
    } else if (shape instanceof Shape.MapOf map) {
      out.writeString("map");
      write(map.key(), out, inner);
      write(map.value(), out, inner);
    } else if (shape instanceof Shape.Enumeration enumeration) {
      out.writeString("enum");
      out.writeString(enumeration.name());
      writeAll(enumeration.constants(), out, out::writeString);
    } else if (shape instanceof Shape.Struct struct) {
      out.writeString("record");
      writeStruct(struct, out, inner);
    } else if (shape instanceof Shape.Union union) {
      out.writeString("sealed");
      out.writeString(union.name());
      writeAll(union.members(), out, member -> writeStruct(member, out, inner));
    } else {
      out.writeString(((Shape.Scalar) shape).toString());
    }
  }

  private static Shape read(Decoder in, int depth) {
    int inner = deeper(depth);
    String kind = in.readString();
    return switch (kind) {
      case "opaque" -> new Shape.Opaque(in.readString());
      case "optional" -> new Shape.OptionalOf(read(in, inner));
      case "list" -> new Shape.ListOf(read(in, inner));
      case "set" -> new Shape.SetOf(read(in, inner));
      case "map" -> new Shape.MapOf(read(in, inner), read(in, inner));
      case "enum" -> new Shape.Enumeration(in.readString(), readAll(in, in::readString));
      case "record" -> readStruct(in, inner);
      case "sealed" -> new Shape.Union(in.readString(), readAll(in, () -> readStruct(in, inner)));
      default -> scalarNamed(kind);
    };
  }

  private static void writeStruct(Shape.Struct struct, Encoder out, int depth) {
    out.writeString(struct.name());
    writeAll(struct.fields(), out, field -> writeField(field, out, depth));
  }

  private static Shape.Struct readStruct(Decoder in, int depth) {
    return new Shape.Struct(in.readString(), readAll(in, () -> readField(in, depth)));
  }

  private static void writeField(Shape.Field field, Encoder out, int depth) {
    out.writeString(field.name());
    write(field.shape(), out, depth);
    out.writeBoolean(field.defaultHex() != null);
    if (field.defaultHex() != null) {
      out.writeBytes(HexFormat.of().parseHex(field.defaultHex()));
    }
  }

  private static Shape.Field readField(Decoder in, int depth) {
    String name = in.readString();
    Shape shape = read(in, depth);
    return new Shape.Field(
        name, shape, in.readBoolean() ? HexFormat.of().formatHex(in.readBytes()) : null);
  }

  private static <T> void writeAll(List<T> items, Encoder out, Consumer<T> writer) {
    out.writeCount(items.size());
    items.forEach(writer);
  }

  private static <T> List<T> readAll(Decoder in, Supplier<T> reader) {
    List<T> items = new ArrayList<>();
    for (int left = in.readCount(); left > 0; left--) {
      items.add(reader.get());
    }
    return items;
  }

  private static Shape scalarNamed(String kind) {
    for (Shape.Scalar scalar : Shape.Scalar.values()) {
      if (scalar.toString().equals(kind)) {
        return scalar;
      }
    }
    throw new CodecException("A stored schema has the unknown type \"" + Display.of(kind) + "\"");
  }

  private static int deeper(int depth) {
    if (depth == MAX_DEPTH) {
      throw new CodecException(
          "A schema is nested more than "
              + MAX_DEPTH
              + " deep. Flatten the type, or give a part of it an opaque codec.");
    }
    return depth + 1;
  }
}
