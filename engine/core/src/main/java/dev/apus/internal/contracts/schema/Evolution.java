package dev.apus.internal.contracts.schema;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.shape.Shape;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads data that was stored under an earlier schema.
 *
 * <p>At any depth, a record may have gained a field that has a default or is optional, lost a
 * field, or reordered its fields, and an enum or a sealed type may have gained members. The names
 * of types do not matter, except that a sealed type's members are known by theirs.
 */
public final class Evolution {
  private Evolution() {}

  /**
   * Returns a function that reads one value written under the stored schema. Threads may share it.
   *
   * @throws CodecException if the schema has changed in any other way
   */
  public static <T> Function<Decoder, T> reader(Schema stored, Codec<T> current) {
    Rewrite rewrite = Rewrite.between(Codecs.shapeOf(stored), Codecs.shapeOf(current));
    return rewrite.keepsBytes() ? current::decode : in -> current.decode(rewrite.rewritten(in));
  }

  /**
   * Whether every value of the stored schema has the very same bytes under the current one. The
   * order matters: an enum or sealed type may gain members and keep its bytes, but not lose them.
   */
  public static boolean sameBytes(Schema stored, Schema current) {
    Shape from = Codecs.shapeOf(stored);
    Shape to = Codecs.shapeOf(current);
    try {
      return Rewrite.between(from, to).keepsBytes();
    } catch (CodecException incompatible) {
      return false;
    }
  }

  /**
   * Whether values of the stored schema can be read under the current one, with no field left out.
   */
  public static boolean keepsAll(Schema stored, Schema current) {
    Shape from = Codecs.shapeOf(stored);
    Shape to = Codecs.shapeOf(current);
    try {
      Rewrite.between(from, to);
    } catch (CodecException incompatible) {
      return false;
    }
    return fieldsOf(to, "").collect(Collectors.toSet()).containsAll(fieldsOf(from, "").toList());
  }

  /** The path of each field, at any depth. */
  private static Stream<String> fieldsOf(Shape shape, String path) {
    if (shape instanceof Shape.Struct struct) {
      return struct.fields().stream()
          .flatMap(
              field ->
                  Stream.concat(
                      Stream.of(path + "." + field.name()),
                      fieldsOf(field.shape(), path + "." + field.name())));
    } else if (shape instanceof Shape.Union union) {
      return union.members().stream()
          .flatMap(member -> fieldsOf(member, path + "/" + member.name()));
    } else if (shape instanceof Shape.MapOf map) {
      return Stream.concat(fieldsOf(map.key(), path + "/key"), fieldsOf(map.value(), path));
    } else if (shape instanceof Shape.OptionalOf optional) {
      return fieldsOf(optional.element(), path);
    } else if (shape instanceof Shape.ListOf list) {
      return fieldsOf(list.element(), path);
    }
    return shape instanceof Shape.SetOf set ? fieldsOf(set.element(), path) : Stream.empty();
  }
}
