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
  private final ConnectionLender lender;
  private final Codec<T> codec;
  private final RowOperation.Maker<T> operation;
  private final Optional<String> rejects;

  JdbcSink(
      ConnectionLender lender,
      Codec<T> codec,
      RowOperation.Maker<T> operation,
      Optional<String> rejects) {
    this.lender = lender;
    this.codec = codec;
    this.operation = operation;
    this.rejects = rejects;
  }

  /**
   * Puts the records that the database refuses, for their values or a constraint, or for which the
   * binder throws, into a table that is created if need be. By default one fails the job.
   *
   * @throws ApusException if that is not the name of a table
   */
  public JdbcSink<T> rejectingTo(String table) {
    return new JdbcSink<>(lender, codec, operation, Optional.of(OwnStatements.tableName(table)));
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
    return JdbcWriter.open(context, lender, codec, operation, new RefusedRows(rejects));
  }

  /**
   * Deletes all rows of a {@linkplain Jdbc#mirror mirror's} table.
   *
   * @throws ApusException for any other sink, or if a foreign key would pass the deletes on
   */
  @Override
  public void clear(SinkContext context) throws InterruptedException {
    String table =
        operation
            .mirroredTable()
            .orElseThrow(
                () ->
                    new ApusException(
                        ("Mirror '%s' must be rebuilt, since its job was restored from a backup, and only Jdbc.mirror knows what to delete first."
                                + " Use that, or wrap this sink in one that overrides Sink.clear.")
                            .formatted(context.step())));
    new MirrorClearing(context.step(), table).runThrough(lender);
  }
}
