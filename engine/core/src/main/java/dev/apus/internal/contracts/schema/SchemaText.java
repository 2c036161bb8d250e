package dev.apus.internal.contracts.schema;

import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.shape.Shape;
import java.util.HexFormat;

/**
 * Shows encoded values as one line of text, for tools that lack the job's classes: {@code Meter(id:
 * "m1", total: 12, tags: ["a"], unit: null)}.
 */
public final class SchemaText {
  private final Decoder in;
  private final StringBuilder text = new StringBuilder();

  private SchemaText(Decoder in) {
    this.in = in;
  }

  /**
   * Reads one value and returns its text. If the whole schema is opaque, nothing tells where the
   * value ends, so all that remains in the decoder is taken.
   *
   * @throws CodecException if the bytes are damaged
   */
  public static String render(Schema schema, Decoder in) {
    Shape shape = Codecs.shapeOf(schema);
    if (shape instanceof Shape.Opaque) {
      return hex(in.readRaw(in.remaining()));
    }
    SchemaText renderer = new SchemaText(in);
    renderer.value(shape);
    return renderer.text.toString();
  }

  private void value(Shape shape) {
    if (shape instanceof Shape.Scalar scalar) {
      scalar(Codecs.of(scalar).decode(in));
    } else if (shape instanceof Shape.Opaque) {
      text.append(hex(in.readBytes()));
    } else if (shape instanceof Shape.OptionalOf optional) {
      optional(optional);
    } else if (shape instanceof Shape.ListOf list) {
      repeated('[', () -> value(list.element()), ']');
    } else if (shape instanceof Shape.SetOf set) {
      repeated('{', () -> value(set.element()), '}');
    } else if (shape instanceof Shape.MapOf map) {
      repeated('{', () -> entry(map), '}');
    } else if (shape instanceof Shape.Enumeration enumeration) {
      constant(enumeration);
    } else if (shape instanceof Shape.Union union) {
      member(union);
    } else {
      struct((Shape.Struct) shape);
    }
  }

  private void scalar(Object value) {
    if (value instanceof String || value instanceof Character) {
      text.append('"');
      value.toString().codePoints().forEach(this::escaped);
      text.append('"');
    } else {
      text.append(value instanceof byte[] bytes ? hex(bytes) : value);
    }
  }

  /** Stored text must not break the line, or send control codes to a terminal. */
  private void escaped(int codePoint) {
    if (codePoint == '"' || codePoint == '\\') {
      text.append('\\').appendCodePoint(codePoint);
    } else if (codePoint == '\n') {
      text.append("\\n");
    } else if (Character.isISOControl(codePoint)
        || Character.getType(codePoint) == Character.SURROGATE) {
      text.append("\\u").append(HexFormat.of().toHexDigits((char) codePoint));
    } else {
      text.appendCodePoint(codePoint);
    }
  }

  private void optional(Shape.OptionalOf optional) {
    if (in.readBoolean()) {
      value(optional.element());
    } else {
      text.append("null");
    }
  }

  private void repeated(char open, Runnable element, char close) {
    text.append(open);
    int count = in.readCount();
    for (int i = 0; i < count; i++) {
      text.append(i == 0 ? "" : ", ");
      element.run();
    }
    text.append(close);
  }

  private void entry(Shape.MapOf map) {
    value(map.key());
    text.append(": ");
    value(map.value());
  }

  private void constant(Shape.Enumeration enumeration) {
    String name = in.readString();
    if (!enumeration.constants().contains(name)) {
      throw Damage.at(in, enumeration.name() + " has no constant " + name);
    }
    text.append(name);
  }

  private void member(Shape.Union union) {
    String tag = in.readString();
    Shape.Struct member = union.member(tag);
    if (member == null) {
      throw Damage.at(in, union.name() + " has no member " + tag);
    }
    struct(member);
  }

  private void struct(Shape.Struct struct) {
    if (struct.fields().isEmpty() && in.readByte() != 0) {
      throw Damage.at(in, "an empty record is not a zero byte");
    }
    text.append(struct.name()).append('(');
    String separator = "";
    for (Shape.Field field : struct.fields()) {
      text.append(separator).append(field.name()).append(": ");
      value(field.shape());
      separator = ", ";
    }
    text.append(')');
  }

  private static String hex(byte[] bytes) {
    return "0x" + HexFormat.of().formatHex(bytes);
  }
}
