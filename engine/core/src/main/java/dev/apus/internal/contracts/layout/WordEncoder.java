package dev.apus.internal.contracts.layout;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes the bytes that a flat value's codec would, from its words, without making the value. */
public final class WordEncoder {
  /** A word's operation is one of these or, for a flag, the number of words that it stands for. */
  private static final int WHOLE_NUMBER = -1;

  private static final int BYTE = -2;
  private static final int DOUBLE = -3;
  private static final Map<Class<?>, Integer> OPERATIONS =
      Map.of(
          long.class, WHOLE_NUMBER,
          int.class, WHOLE_NUMBER,
          short.class, WHOLE_NUMBER,
          byte.class, BYTE,
          boolean.class, BYTE,
          double.class, DOUBLE);

  private final int[] operations;

  private WordEncoder(int[] operations) {
    this.operations = operations;
  }

  /** Returns null unless the values are such numbers, or records and optionals of them. */
  public static @Nullable WordEncoder of(Codec<?> codec) {
    FlatPart part = FlatPart.of(codec, Object.class);
    IntStream.Builder operations = IntStream.builder();
    return part != null && add(part, operations)
        ? new WordEncoder(operations.build().toArray())
        : null;
  }

  public void encode(long[] words, int at, Encoder out) {
    for (int i = 0; i < operations.length; i++) {
      long word = words[at + i];
      switch (operations[i]) {
        case WHOLE_NUMBER -> out.writeLong(word);
        case BYTE -> out.writeByte((int) word);
        case DOUBLE -> out.writeFixedLong(word);
        default -> {
          out.writeByte((int) word);
          i += word == 0 ? operations[i] : 0;
        }
      }
    }
  }

  private static boolean add(FlatPart part, IntStream.Builder operations) {
    if (part instanceof FlatPart.Maybe maybe) {
      operations.add(maybe.content().words());
      return add(maybe.content(), operations);
    }
    if (part instanceof FlatPart.Composite record) {
      return record.type().isRecord()
          && record.parts().stream().allMatch(field -> add(field, operations));
    }
    Integer operation = part instanceof FlatPart.Word ? OPERATIONS.get(part.type()) : null;
    if (operation != null) {
      operations.add(operation);
    }
    return operation != null;
  }
}
