package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Writes each epoch's records in one transaction, with a mark in the table {@code apus_marks} that
 * says so. They stay in the journal until then. It is immutable.
 */
public final class JdbcSink<T> implements Sink<T, byte[]> {
  private static final int MAX_EPOCH_BYTES = 1 << 20;
  private static final int MAX_EPOCH_ROWS = 20_000;
  private static final int FORMAT = 1;

  private final Jdbc.Connector connector;
  private final Codec<T> codec;
  private final Effect.Maker<T> effect;
  private final Optional<String> rejects;

  JdbcSink(
      Jdbc.Connector connector, Codec<T> codec, Effect.Maker<T> effect, Optional<String> rejects) {
    this.connector = connector;
    this.codec = codec;
    this.effect = effect;
    this.rejects = rejects;
  }

  /**
   * Puts the records that the database refuses, for their values or a constraint, into a table that
   * is created if need be. By default one fails the job.
   */
  public JdbcSink<T> rejectingTo(String table) {
    return new JdbcSink<>(connector, codec, effect, Optional.of(RowStatement.checked(table)));
  }

  @Override
  public Codec<byte[]> stagedCodec() {
    return Codec.BYTES;
  }

  @Override
  public boolean readsPositions() {
    return true;
  }

  @Override
  public SinkWriter<T, byte[]> open(SinkContext context) {
    return new Writer(context, Session.open(connector, context, effect, rejects));
  }

  private final class Writer implements SinkWriter<T, byte[]> {
    private final SinkContext context;
    private final Session<T> session;
    private final Encoder rows = new Encoder();
    private String partition = "";
    private int count;

    Writer(SinkContext context, Session<T> session) {
      this.context = context;
      this.session = session;
    }

    @Override
    public void write(T record) {
      SinkContext.Position from = context.position().orElse(Row.NOWHERE);
      boolean isSamePartition = from.partition().equals(partition);
      rows.writeBoolean(isSamePartition);
      if (!isSamePartition) {
        partition = from.partition();
        rows.writeString(partition);
      }
      rows.writeLong(from.offset());
      codec.encode(record, rows);
      count++;
    }

    @Override
    public boolean isFull() {
      return rows.size() >= MAX_EPOCH_BYTES || count >= MAX_EPOCH_ROWS;
    }

    @Override
    public byte[] prepare(long epoch) {
      Encoder staged = new Encoder(rows.size() + 2 * Long.BYTES);
      staged.writeByte(FORMAT);
      staged.writeLong(epoch);
      staged.writeRaw(rows.array(), 0, rows.size());
      rows.reset();
      partition = "";
      count = 0;
      return staged.toByteArray();
    }

    @Override
    public void publish(byte[] staged) {
      Decoder in = new Decoder(staged);
      if (in.readByte() != FORMAT) {
        throw new ApusException("Rows were staged by a newer release of Apus. Use that release.");
      }
      long epoch = in.readLong();
      List<Row<T>> decoded = new ArrayList<>();
      for (String from = ""; in.hasMore(); ) {
        from = in.readBoolean() ? from : in.readString();
        decoded.add(new Row<>(new SinkContext.Position(from, in.readLong()), codec.decode(in)));
      }
      session.publish(epoch, decoded);
    }

    @Override
    public void close() throws SQLException {
      session.close();
    }
  }
}
