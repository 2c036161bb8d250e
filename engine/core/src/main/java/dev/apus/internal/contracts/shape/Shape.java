package dev.apus.internal.contracts.shape;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The structure of a schema. It describes bytes and not Java types, so a list and an array have one
 * shape, as have an {@code Optional} and a nullable component.
 *
 * <p>Inside another value, every shape takes at least one byte. That bounds the work that a damaged
 * count can cause.
 */
public sealed interface Shape {
  /** What every schema is, behind its public type. */
  interface HasShape {
    Shape shape();
  }

  /** Whether a user's codec writes any part of such a value. */
  static boolean hasOpaquePart(Shape shape) {
    return shape instanceof Opaque
        || (shape instanceof OptionalOf optional && hasOpaquePart(optional.element))
        || (shape instanceof ListOf list && hasOpaquePart(list.element))
        || (shape instanceof SetOf set && hasOpaquePart(set.element))
        || (shape instanceof MapOf map && (hasOpaquePart(map.key) || hasOpaquePart(map.value)))
        || (shape instanceof Struct struct
            && struct.fields.stream().map(Field::shape).anyMatch(Shape::hasOpaquePart))
        || (shape instanceof Union union && union.members.stream().anyMatch(Shape::hasOpaquePart));
  }

  /** A value without parts. Schemas are stored with these names, so they must never change. */
  enum Scalar implements Shape {
    BOOLEAN,
    BYTE,
    SHORT,
    CHAR,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    BYTES,
    INSTANT,
    DURATION,
    LOCAL_DATE,
    LOCAL_TIME,
    LOCAL_DATE_TIME,
    OFFSET_DATE_TIME,
    ZONED_DATE_TIME,
    UUID,
    BIG_DECIMAL,
    BIG_INTEGER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a user's codec writes. It has a length before it when it is inside another value. */
  record Opaque(String name) implements Shape {
    @Override
    public String toString() {
      return "opaque<" + name + ">";
    }
  }

  /** A flag and, if it is set, a value. */
  record OptionalOf(Shape element) implements Shape {
    @Override
    public String toString() {
      return "optional<" + element + ">";
    }
  }

  /** A count and that many elements. */
  record ListOf(Shape element) implements Shape {
    @Override
    public String toString() {
      return "list<" + element + ">";
    }
  }

  /** A count and that many elements, in the order of their bytes. */
  record SetOf(Shape element) implements Shape {
    @Override
    public String toString() {
      return "set<" + element + ">";
    }
  }

  /** A count and that many pairs of key and value, in the order of their bytes. */
  record MapOf(Shape key, Shape value) implements Shape {
    @Override
    public String toString() {
      return "map<" + key + ", " + value + ">";
    }
  }

  /** The name of one of the constants, which are listed in alphabetical order. */
  record Enumeration(String name, List<String> constants) implements Shape {
    public Enumeration {
      constants = List.copyOf(constants);
    }

    @Override
    public String toString() {
      return name + "{" + String.join(", ", constants) + "}";
    }
  }

  /** A record: its fields in order, or a zero byte if it has none. */
  record Struct(String name, List<Field> fields) implements Shape {
    public Struct {
      fields = List.copyOf(fields);
    }

    /** The position of the field with this name, or -1. */
    public int indexOf(String fieldName) {
      return fields.stream().map(Field::name).toList().indexOf(fieldName);
    }

    @Override
    public String toString() {
      return fields.stream().map(Field::toString).collect(joining(", ", name + "(", ")"));
    }
  }

  /**
   * A field of a record.
   *
   * @param defaultHex the encoded value that was given as its default, if one was
   */
  record Field(String name, Shape shape, @Nullable String defaultHex) {
    /** The encoded value that the field takes when data lacks it, or null if it is required. */
    public byte @Nullable [] whenMissing() {
      if (defaultHex != null) {
        return HexFormat.of().parseHex(defaultHex);
      }
      return shape instanceof OptionalOf ? new byte[] {0} : null;
    }

    @Override
    public String toString() {
      return name + ": " + shape;
    }
  }

  /** A sealed type: the name of one of the members, listed in alphabetical order, and its value. */
  record Union(String name, List<Struct> members) implements Shape {
    public Union {
      members = List.copyOf(members);
    }

    public @Nullable Struct member(String tag) {
      return members.stream().filter(member -> member.name().equals(tag)).findAny().orElse(null);
    }

    @Override
    public String toString() {
      return members.stream().map(Struct::toString).collect(joining(" | ", name + "{", "}"));
    }
  }
}
