package dev.apus.internal.contracts.layout;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.internal.contracts.schema.Damage;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** The {@link Templates template} of which each layout is a copy. */
final class CompiledLayout extends FlatLayout {
  private static final FlatPart PART = Templates.constantOf(MethodHandles.lookup(), FlatPart.class);
  private static final MethodHandle PACKER =
      PART.packer(0).asType(methodType(void.class, Object.class, long[].class, int.class));
  private static final MethodHandle UNPACKER =
      PART.unpacker(0).asType(methodType(Object.class, long[].class, int.class));

  private static final int WORDS = PART.words();

  CompiledLayout() {
    super(WORDS);
  }

  @Override
  public boolean pack(Object value, long[] into, int at) {
    try {
      PACKER.invokeExact(value, into, at);
      return true;
    } catch (Error e) {
      throw e;
    } catch (Throwable unencodable) {
      return false;
    }
  }

  @Override
  public Object unpack(long[] from, int at) {
    try {
      return (Object) UNPACKER.invokeExact(from, at);
    } catch (Throwable e) {
      throw Damage.inRecord("rebuild", PART.type(), e);
    }
  }

  @Override
  public boolean packRow(Object value, long[] column, int row) {
    return pack(value, column, row * WORDS);
  }

  @Override
  public Object unpackRow(long[] column, int row) {
    return unpack(column, row * WORDS);
  }

  @Override
  public void scatter(long[] column, int[] places, int rows, long[] into) {
    for (int row = 0; row < rows; row++) {
      int target = places[row] * WORDS;
      for (int word = 0; word < WORDS; word++) {
        into[target + word] = column[row * WORDS + word];
      }
    }
  }

  @Override
  public long fold(long[] from, int at) {
    return Digester.fold(from, at, WORDS);
  }

  @Override
  public long sumOfRows(long[] column, int from, int to, int placeMask) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      sum += Digester.term(fold(column, row * WORDS), row & placeMask);
    }
    return sum;
  }

  @Override
  public void gather(long[] column, int[] order, int from, int to, long[] into) {
    for (int i = from; i < to; i++) {
      int source = order[i] * WORDS;
      for (int word = 0; word < WORDS; word++) {
        into[(i - from) * WORDS + word] = column[source + word];
      }
    }
  }
}
