package dev.apus.internal.contracts.schema;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.internal.contracts.shape.RecordField;
import dev.apus.internal.contracts.shape.RecordLayout;
import dev.apus.internal.contracts.shape.Shape;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts values between types with no user code, by the rules of {@link Evolution}: fields are
 * matched by name, extra ones are dropped, and missing ones take their default or are absent.
 *
 * <p>Records, nested ones too, go straight from accessors to constructor. Any other part whose
 * codecs differ, such as a list of records, goes through its bytes.
 */
public final class Conversion {
  private static final MethodHandle APPLY = findApply();

  private Conversion() {}

  /**
   * Returns a function whose result shares nothing mutable with its argument. Threads may share it.
   *
   * @throws CodecException if a required field is missing, or a field has another type
   */
  @SuppressWarnings("unchecked") // Both casts are of values that the target's codec has made.
  public static <A, B> Function<A, B> between(Codec<A> from, Codec<B> to) {
    Rewrite rewrite = Rewrite.between(Codecs.shapeOf(from), Codecs.shapeOf(to));
    if (from.equals(to)) {
      return value -> (B) from.copy(value);
    }
    if (from instanceof RecordLayout.HasLayout source
        && to instanceof RecordLayout.HasLayout target) {
      RecordLayout<?> layout = target.layout();
      MethodHandle handle = records(source.layout(), layout, (Shape.Struct) Codecs.shapeOf(to));
      return value -> {
        try {
          return (B) (Object) handle.invokeExact((Object) value);
        } catch (Throwable e) {
          throw Damage.inRecord("convert to", layout.type(), e);
        }
      };
    }
    return value -> to.decode(rewritten(from.toBytes(value), rewrite));
  }

  private static MethodHandle records(
      RecordLayout<?> from, RecordLayout<?> to, Shape.Struct shape) {
    return to.constructFrom(
        Object.class,
        target ->
            from.fields().stream()
                .filter(source -> source.name().equals(target.name()))
                .findAny()
                .map(source -> matched(source, target))
                .orElseGet(
                    () -> missing(target, shape.fields().get(shape.indexOf(target.name())))));
  }

  private static MethodHandle matched(RecordField source, RecordField target) {
    boolean sameCodec = source.codec().equals(target.codec());
    if (sameCodec && source.type().isPrimitive() && source.type() == target.type()) {
      return source.accessor();
    }
    return source.accessorThen(APPLY.bindTo(step(source, target)));
  }

  private static FieldConversion step(RecordField source, RecordField target) {
    if (source.nullable() == target.nullable()) {
      if (source.codec().equals(target.codec())) {
        return source::copy;
      }
      if (source.codec() instanceof RecordLayout.HasLayout
          && target.codec() instanceof RecordLayout.HasLayout) {
        Function<Object, Object> nested =
            between(Codecs.erased(source.codec()), Codecs.erased(target.codec()));
        return value -> value == null ? source.copy(null) : nested.apply(value);
      }
    }
    Rewrite rewrite = Rewrite.between(source.shape(), target.shape());
    return value -> {
      Decoder in = rewritten(source.toBytes(value), rewrite);
      return target.fromBytes(in.readRaw(in.remaining()));
    };
  }

  private static MethodHandle missing(RecordField target, Shape.Field shape) {
    Object value = target.fromBytes(Objects.requireNonNull(shape.whenMissing()));
    if (value == null || Codecs.erased(target.codec()).isImmutable()) {
      return MethodHandles.dropArguments(
          MethodHandles.constant(target.type(), value), 0, Object.class);
    }
    FieldConversion freshCopy = ignored -> target.copy(value);
    return APPLY.bindTo(freshCopy);
  }

  private static Decoder rewritten(byte[] bytes, Rewrite rewrite) {
    Decoder in = new Decoder(bytes);
    return rewrite.keepsBytes() ? in : rewrite.rewritten(in);
  }

  private static MethodHandle findApply() {
    try {
      return MethodHandles.lookup()
          .findVirtual(FieldConversion.class, "apply", methodType(Object.class, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FieldConversion.apply", e);
    }
  }

  /** Computes one field of the result. */
  interface FieldConversion {
    @Nullable Object apply(@Nullable Object value);
  }
}
