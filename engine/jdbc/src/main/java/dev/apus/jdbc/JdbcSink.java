package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.Optional;

/**
 * Writes each epoch's records in one transaction, with a mark in the table {@code apus_marks} that
 * says so. They stay in the journal until then. It is immutable.
 */
public final class JdbcSink<T> implements Sink<T, byte[]> {
  private final Sessions sessions;
  private final Codec<T> codec;
  private final Effect.Maker<T> effect;
  private final Optional<String> rejects;

  JdbcSink(Sessions sessions, Codec<T> codec, Effect.Maker<T> effect, Optional<String> rejects) {
    this.sessions = sessions;
    this.codec = codec;
    this.effect = effect;
    this.rejects = rejects;
  }

  /**
   * Puts the records that the database refuses, for their values or a constraint, or for which the
   * binder throws, into a table that is created if need be. By default one fails the job.
   *
   * @throws ApusException if that is not the name of a table
   */
  public JdbcSink<T> rejectingTo(String table) {
    return new JdbcSink<>(sessions, codec, effect, Optional.of(Sql.tableName(table)));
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
    return JdbcWriter.open(context, sessions, codec, effect, new RefusedRows(rejects));
  }
}
