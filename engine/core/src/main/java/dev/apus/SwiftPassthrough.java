package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Conversion;
import java.util.function.Function;

/**
 * A Swift step with no code of the user's, which converts records to another type. Fields are
 * matched by name: extra ones are dropped, and missing optional ones are absent.
 */
public final class SwiftPassthrough {
  private SwiftPassthrough() {}

  /**
   * Adds the step.
   *
   * @throws ApusException if a required field is missing, or has another type
   */
  public static <I, O> StepStream<O> of(String name, DataStream<I> input, Codec<O> codec) {
    Function<I, O> convert = conversion(name, input.codec, codec);
    SwiftMap<Void> map = SwiftMap.unkeyed(input.pipeline, name);
    map.step.passthrough();
    return input.through(map, codec, (context, out) -> record -> out.emit(convert.apply(record)));
  }

  static <I, O> Function<I, O> conversion(String step, Codec<I> from, Codec<O> to) {
    try {
      return Conversion.between(from, to);
    } catch (CodecException e) {
      throw new ApusException(
          "Step '" + step + "' cannot pass its records through. " + e.getMessage(), e);
    }
  }
}
