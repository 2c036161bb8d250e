package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.connector.SinkContext;
import java.util.ArrayList;
import java.util.List;

/** An epoch's rows, as the journal keeps them. A change of this is one of format. */
final class StagedRows<T> {
  private static final int FORMAT = 1;
  private static final int MAX_EPOCH_BYTES = 1 << 20;
  private static final int MAX_EPOCH_ROWS = 20_000;

  record Epoch<T>(long number, List<SourcedRecord<T>> rows) {}

  private final Codec<T> codec;
  private final Encoder out = new Encoder();
  private String partition = "";
  private int count;

  StagedRows(Codec<T> codec) {
    this.codec = codec;
  }

  /** Its partition is spelled out only if it differs from the last. */
  void add(SinkContext.Position from, T record) {
    boolean isSamePartition = from.partition().equals(partition);
    out.writeBoolean(isSamePartition);
    if (!isSamePartition) {
      partition = from.partition();
      out.writeString(partition);
    }
    out.writeLong(from.offset());
    codec.encode(record, out);
    count++;
  }

  boolean isFull() {
    return out.size() >= MAX_EPOCH_BYTES || count >= MAX_EPOCH_ROWS;
  }

  byte[] take(long epoch) {
    Encoder staged = new Encoder(out.size() + 2 * Long.BYTES);
    staged.writeByte(FORMAT);
    staged.writeLong(epoch);
    staged.writeRaw(out.array(), 0, out.size());
    out.reset();
    partition = "";
    count = 0;
    return staged.toByteArray();
  }

  long epochOf(byte[] staged) {
    try {
      return readHeader(new Decoder(staged));
    } catch (CodecException e) {
      throw unreadable(e);
    }
  }

  /** There is at least one row, since an empty epoch is not staged. */
  Epoch<T> read(byte[] staged) {
    Decoder in = new Decoder(staged);
    try {
      long epoch = readHeader(in);
      List<SourcedRecord<T>> rows = new ArrayList<>();
      String from = "";
      do {
        from = in.readBoolean() ? from : in.readString();
        rows.add(
            new SourcedRecord<>(new SinkContext.Position(from, in.readLong()), codec.decode(in)));
      } while (in.hasMore());
      return new Epoch<>(epoch, rows);
    } catch (CodecException e) {
      throw unreadable(e);
    }
  }

  private static long readHeader(Decoder in) {
    int format = in.readByte();
    if (format > FORMAT) {
      throw new ApusException("Rows were staged by a newer release of Apus. Use that release.");
    }
    long epoch = in.readLong();
    if (format != FORMAT || epoch < 0) {
      throw new CodecException("Damaged data: the format or the epoch is out of range");
    }
    return epoch;
  }

  private static ApusException unreadable(CodecException cause) {
    return new ApusException(
        "The rows that were staged for the database cannot be read (%s). Restore a copy of the job."
            .formatted(cause.getMessage()),
        cause);
  }
}
