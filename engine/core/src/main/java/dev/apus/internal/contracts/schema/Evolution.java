package dev.apus.internal.contracts.schema;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.shape.Shape;
import java.util.function.Function;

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
}
