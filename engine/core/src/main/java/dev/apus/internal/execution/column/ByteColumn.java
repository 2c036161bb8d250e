package dev.apus.internal.execution.column;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.sharding.Values;
import java.util.Arrays;

/** Small values that differ in size, as their codec's bytes. */
public final class ByteColumn implements ValueColumn {
  /** Longer text costs more to copy than to keep, all the more if many records share it. */
  private static final int MEAN_ROW_BYTES = 128;

  private static final int SPARE_BYTES = 1 << 12;
  private static final int MAX_BYTES = 1 << 25;

  private final Codec<Object> codec;
  private Encoder bytes = new Encoder();

  /** Where each row begins, and then where the last one ends. */
  private int[] bounds = {0};

  private byte[] spare = {};
  private int[] spareBounds = {};

  ByteColumn(Codec<Object> codec) {
    this.codec = codec;
  }

  @Override
  public Object get(int row) {
    return codec.decode(new Decoder(bytes.array(), bounds[row], lengthOf(row)));
  }

  @Override
  public boolean add(int row, Object value) {
    reserve(row + 1);
    boolean fits;
    try {
      codec.encode(value, bytes);
      fits = bytes.size() <= Math.min(MAX_BYTES, SPARE_BYTES + (long) MEAN_ROW_BYTES * row);
    } catch (CodecException unencodable) {
      fits = false;
    }
    if (fits) {
      bounds[row + 1] = bytes.size();
    } else {
      bytes.truncate(bounds[row]);
    }
    return fits;
  }

  @Override
  public boolean addAll(int row, Values batch) {
    if (!(batch instanceof EncodedValues added && added.codec().equals(codec))) {
      return false;
    }
    reserve(row + added.size());
    for (int i = 1; i <= added.size(); i++) {
      bounds[row + i] = bounds[row] + added.bounds()[i];
    }
    bytes.writeRaw(added.bytes(), 0, added.bytes().length);
    return true;
  }

  @Override
  public void truncate(int size, int newSize) {
    int room = bytes.array().length;
    if (newSize == 0 && room > Math.max(MAX_BYTES / 32, 16L * bounds[size])) {
      bytes = new Encoder(room / 2);
      spare = new byte[0];
    }
    bytes.truncate(bounds[newSize]);
  }

  @Override
  public Values pick(Selection rows) {
    int[] pickedBounds = new int[rows.size() + 1];
    for (int i = 0; i < rows.size(); i++) {
      pickedBounds[i + 1] = pickedBounds[i] + lengthOf(rows.row(i));
    }
    byte[] picked = new byte[pickedBounds[rows.size()]];
    if (rows.order() == null) {
      System.arraycopy(bytes.array(), bounds[rows.from()], picked, 0, picked.length);
    }
    for (int i = 0; rows.order() != null && i < rows.size(); i++) {
      System.arraycopy(
          bytes.array(), bounds[rows.row(i)], picked, pickedBounds[i], lengthOf(rows.row(i)));
    }
    return new EncodedValues(codec, picked, pickedBounds);
  }

  @Override
  public long sumOf(int from, int to, Digester digester) {
    long sum = 0;
    for (int row = from; row < to; row++) {
      sum += digester.termOfBytes(bytes.array(), bounds[row], lengthOf(row), row);
    }
    return sum;
  }

  @Override
  public void permute(int[] places, int size) {
    int[] permutedBounds =
        spareBounds.length == bounds.length ? spareBounds : new int[bounds.length];
    for (int row = 0; row < size; row++) {
      permutedBounds[places[row] + 1] = lengthOf(row);
    }
    for (int row = 0; row < size; row++) {
      permutedBounds[row + 1] += permutedBounds[row];
    }
    int length = bounds[size];
    spare =
        spare.length < length || spare.length > bytes.array().length
            ? new byte[bytes.array().length]
            : spare;
    System.arraycopy(bytes.array(), 0, spare, 0, length);
    for (int row = 0; row < size; row++) {
      System.arraycopy(
          spare, bounds[row], bytes.array(), permutedBounds[places[row]], lengthOf(row));
    }
    spareBounds = bounds;
    bounds = permutedBounds;
  }

  private int lengthOf(int row) {
    return bounds[row + 1] - bounds[row];
  }

  @Override
  public void reserve(int rows) {
    if (rows >= bounds.length) {
      bounds = Arrays.copyOf(bounds, rows + rows / 2 + 1);
    }
  }
}
