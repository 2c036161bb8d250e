package dev.apus.internal.execution.commit;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.schema.ValueLimit;
import dev.apus.internal.execution.column.EncodedValues;
import dev.apus.internal.execution.column.FlatValues;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Positions;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Values;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Transform's output in its ledger: for each batch its lane, number, watermark and columns. */
public final class StoredBatches {
  private static final int KEYS = 1;
  private static final int TIMES = 2;
  private static final int LATE = 4;
  private static final int POSITIONS = 8;
  private static final int IDS = 16;
  private static final int ALL_COLUMNS = KEYS | TIMES | LATE | POSITIONS | IDS;

  /** Takes the batches that are read back. */
  public interface BatchReader {
    void accept(int lane, long number, BatchContent content);
  }

  private StoredBatches() {}

  public static void write(
      int lane, long number, BatchContent content, Codec<Object> codec, Encoder out) {
    out.writeCount(lane);
    out.writeLong(number);
    writeContent(content, codec, out);
  }

  /** A batch without its place, which is how it travels between nodes too. */
  public static void writeContent(BatchContent content, Codec<Object> codec, Encoder out) {
    out.writeLong(content.watermark().time());
    out.writeBoolean(content.watermark().idle());
    out.writeLong(content.clock());
    out.writeLong(content.weight());
    Rows rows = content.rows();
    out.writeCount(rows.size());
    out.writeByte(
        flag(rows.keys(), KEYS)
            | flag(rows.times(), TIMES)
            | flag(rows.late(), LATE)
            | flag(rows.positions(), POSITIONS)
            | flag(rows.ids(), IDS));
    writeValues(rows.values(), codec, out);
    if (rows.keys() != null) {
      writeKeys(rows.keys(), rows.longKeys(), out);
    }
    if (rows.times() != null) {
      writeDeltas(rows.times(), out);
    }
    for (int i = 0; rows.late() != null && i < rows.size(); i++) {
      out.writeBoolean(rows.late()[i]);
    }
    if (rows.positions() != null) {
      writePartitions(rows.positions(), out);
      writeDeltas(rows.positions().offsets(), out);
    }

    for (int i = 0; rows.ids() != null && i < rows.size(); i++) {
      out.writeString(rows.ids()[i]);
    }
  }

  public static void read(
      byte[] bytes, IntFunction<Codec<Object>> codecOfLane, BatchReader reader) {
    Decoder in = new Decoder(bytes);
    while (in.hasMore()) {
      int lane;
      long number;
      BatchContent content;
      try {
        lane = in.readCount();
        number = in.readLong();
        content = readContent(codecOf(lane, codecOfLane, in), in);
      } catch (RuntimeException e) {
        throw Damage.inValues("A Transform's stored output", e);
      }
      reader.accept(lane, number, content);
    }
  }

  public static BatchContent readContent(Codec<Object> codec, Decoder in) {
    Watermark watermark = new Watermark(in.readLong(), in.readBoolean());
    long clock = in.readLong();
    long weight = in.readLong();
    return new BatchContent(readRows(codec, in), watermark, clock, weight);
  }

  private static void writeValues(Values values, Codec<Object> codec, Encoder out) {
    if (values instanceof EncodedValues encoded) {
      out.writeRaw(encoded.bytes(), 0, encoded.bytes().length);
      return;
    }
    for (int i = 0; i < values.size(); i++) {
      int start = out.size();
      codec.encode(values.get(i), out);
      ValueLimit.check(out.size() - start);
    }
  }

  private static Codec<Object> codecOf(int lane, IntFunction<Codec<Object>> codecs, Decoder in) {
    try {
      return codecs.apply(lane);
    } catch (IndexOutOfBoundsException e) {
      throw Damage.at(in, "there is no lane " + lane);
    }
  }

  private static Rows readRows(Codec<Object> codec, Decoder in) {
    int size = in.readCount();
    int columns = in.readByte();
    if ((columns & ~ALL_COLUMNS) != 0) {
      throw Damage.at(in, "a batch has an unknown column");
    }
    Damage.expectRoom(size, codec, in);
    Object[] values = new Object[size];
    Arrays.setAll(values, unused -> codec.decode(in));
    long[] keys = (columns & KEYS) == 0 ? null : new long[size];
    byte[][] longKeys = keys == null ? null : readKeys(keys, in);
    long[] times = (columns & TIMES) == 0 ? null : readDeltas(size, in);
    boolean[] late = (columns & LATE) == 0 ? null : new boolean[size];
    for (int i = 0; late != null && i < size; i++) {
      late[i] = in.readBoolean();
    }
    Positions positions =
        (columns & POSITIONS) == 0
            ? null
            : new Positions(readPartitions(size, in), readDeltas(size, in));

    String[] ids =
        (columns & IDS) == 0
            ? null
            : Stream.generate(in::readString).limit(size).toArray(String[]::new);
    return new Rows(
        FlatValues.of(keys == null ? null : FlatLayout.of(codec), values),
        keys,
        longKeys,
        times,
        late,
        positions,
        ids);
  }

  /** Each is its length plus one, or 0 if it is null, and its bytes. Most need no array. */
  private static void writeKeys(long[] words, byte @Nullable [][] longKeys, Encoder out) {
    for (int i = 0; i < words.length; i++) {
      long word = words[i];
      if (word == KeyWords.NULL) {
        out.writeCount(0);
      } else if (KeyWords.isLong(word)) {
        byte[] key = requireNonNull(longKeys)[i];
        out.writeCount(key.length + 1);
        out.writeRaw(key, 0, key.length);
      } else {
        int length = KeyWords.lengthOf(word);
        out.writeCount(length + 1);
        for (int at = 0; at < length; at++) {
          out.writeByte(KeyWords.byteOf(word, at));
        }
      }
    }
  }

  private static byte @Nullable [][] readKeys(long[] words, Decoder in) {
    byte[][] longKeys = null;
    byte[] shortKey = new byte[Long.BYTES];
    for (int i = 0; i < words.length; i++) {
      int length = in.readCount() - 1;
      if (length > KeyWords.MAX_BYTES) {
        throw Damage.at(in, "a key has " + length + " bytes");
      } else if (length >= Long.BYTES) {
        longKeys = longKeys == null ? new byte[words.length][] : longKeys;
        longKeys[i] = in.readRaw(length);
        words[i] = KeyWords.word(longKeys[i], length);
      } else {
        for (int at = 0; at < length; at++) {
          shortKey[at] = (byte) in.readByte();
        }
        words[i] = length < 0 ? KeyWords.NULL : KeyWords.word(shortKey, length);
      }
    }
    return longKeys;
  }

  private static void writeDeltas(long[] column, Encoder out) {
    long previous = 0;
    for (long value : column) {
      out.writeLong(value - previous);
      previous = value;
    }
  }

  private static long[] readDeltas(int size, Decoder in) {
    long[] column = new long[size];
    for (int i = 0; i < size; i++) {
      column[i] = (i == 0 ? 0 : column[i - 1]) + in.readLong();
    }
    return column;
  }

  /** Each text is spelled out once, and afterwards referred to by its number. */
  private static void writePartitions(Positions positions, Encoder out) {
    out.writeCount(positions.partitions().length);
    Map<String, Integer> numbers = new HashMap<>();
    for (String text : positions.partitions()) {
      Integer known = numbers.get(text);
      out.writeCount(known == null ? numbers.size() : known);
      if (known == null) {
        numbers.put(text, numbers.size());
        out.writeString(text);
      }
    }
  }

  private static String[] readPartitions(int rows, Decoder in) {
    int size = in.readCount();
    if (size != 1 && size != rows) {
      throw Damage.at(in, rows + " records have " + size + " partitions");
    }
    List<String> texts = new ArrayList<>();
    String[] column = new String[size];
    for (int i = 0; i < size; i++) {
      int number = in.readCount();
      if (number == texts.size()) {
        texts.add(in.readString());
      } else if (number > texts.size()) {
        throw Damage.at(in, "partition " + number + " has not been named");
      }
      column[i] = texts.get(number);
    }
    return column;
  }

  private static int flag(@Nullable Object column, int flag) {
    return column == null ? 0 : flag;
  }
}
