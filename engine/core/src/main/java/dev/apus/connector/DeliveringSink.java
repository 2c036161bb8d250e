package dev.apus.connector;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.function.Handler;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.schema.ValueLimit;
import dev.apus.internal.contracts.util.Unfusible;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** See {@link Sinks#delivering}. */
record DeliveringSink<T>(Codec<T> codec, Handler<Sinks.Delivery<T>> handler)
    implements Sink<T, DeliveringSink.Staged>, Unfusible {
  private static final int MAX_EPOCH_BYTES = 1 << 20;

  record Staged(String id, int count, byte[] records) {}

  @Override
  public Codec<Staged> stagedCodec() {
    return Codec.ofRecord(Staged.class);
  }

  @Override
  public SinkWriter<T, Staged> open(SinkContext context) {
    String writer =
        String.join(
            "/", context.jobId(), context.step(), context.generation() + "." + context.subtask());
    return new SinkWriter<>() {
      private final Encoder records = new Encoder();
      private int count;

      @Override
      public void write(T record) {
        ValueLimit.encodeFor(context.step(), codec, record, records);
        count++;
      }

      @Override
      public boolean isFull() {
        return records.size() >= MAX_EPOCH_BYTES;
      }

      @Override
      public Staged prepare(long epoch) {
        byte[] bytes = records.toByteArray();
        Staged staged = new Staged(writer + "." + epoch + "." + checksumOf(bytes), count, bytes);
        records.reset();
        count = 0;
        return staged;
      }

      @Override
      public void publish(Staged staged) throws Exception {
        handler.handle(new Sinks.Delivery<>(staged.id(), recordsOf(staged)));
      }
    };
  }

  /** A journal that is put back from a copy uses its epochs' numbers again, for other records. */
  private static String checksumOf(byte[] records) {
    CRC32C checksum = new CRC32C();
    checksum.update(records);
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  List<T> recordsOf(Staged staged) {
    Decoder in = new Decoder(staged.records());
    try {
      Damage.expectRoom(staged.count(), codec, in);
      List<T> records = Stream.generate(() -> codec.decode(in)).limit(staged.count()).toList();
      Damage.expectEnd(in);
      return records;
    } catch (RuntimeException e) {
      throw Damage.inValues("A delivery", e);
    }
  }
}
