package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One subtask's part of a {@link JdbcSink}. An epoch is sent when it is prepared, so that a refusal
 * comes before anything is staged, and is committed when it is published. If its transaction is
 * lost in between, the staged rows are sent again.
 *
 * <p>While it holds a transaction it waits for the journal and the turn under way, never for a
 * second connection, so writers cannot deadlock but within the database, which sees that.
 */
final class JdbcWriter<T> implements SinkWriter<T, byte[]> {
  private final SinkContext context;
  private final ConnectionLender lender;
  private final StagedRows<T> rows;
  private final MarkRow markRow;
  private final RowSender<T> sender;
  private Mark published;
  private Mark prepared;
  private boolean isClosed;

  /** The transaction of the epoch that is to be published next. */
  private @Nullable HeldTransaction held;

  private JdbcWriter(
      SinkContext context,
      ConnectionLender lender,
      Codec<T> codec,
      RowOperation.Maker<T> operation,
      RefusedRows rejects)
      throws SQLException, InterruptedException {
    this.context = context;
    this.lender = lender;
    rows = new StagedRows<>(codec);
    markRow = new MarkRow(context);
    try (BorrowedConnection session = lender.open()) {
      Connection connection = session.connection();
      refuseReadOnly(session, context);
      sender = new RowSender<>(context.step(), operation.in(connection), rejects);
      MarkRow.ensureTable(connection);
      rejects.ensureTable(connection);
      published = markRow.open(connection);
      prepared = published;
      // The mark's commit may not have been made durable by the writer that failed.
      session.begin();
      session.commit();
    }
  }

  static <T> JdbcWriter<T> open(
      SinkContext context,
      ConnectionLender lender,
      Codec<T> codec,
      RowOperation.Maker<T> operation,
      RefusedRows rejects) {
    JdbcWriter<T> writer = null;
    lender.connections().writerOpened();
    try {
      writer = new JdbcWriter<>(context, lender, codec, operation, rejects);
      return writer;
    } catch (SQLException e) {
      throw SqlErrors.explain(context.step(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for a connection", e);
    } finally {
      if (writer == null) {
        lender.connections().writerClosed();
      }
    }
  }

  @Override
  public void write(T record) {
    rows.add(context.position().orElse(SourcedRecord.NOWHERE), record);
  }

  @Override
  public boolean isFull() {
    return rows.isFull();
  }

  @Override
  public byte[] prepare(long epoch) throws InterruptedException {
    byte[] staged = rows.take(epoch);
    boolean isNext = !prepared.isAfter(published);
    prepared = new Mark(context.generation(), epoch);
    if (isNext) {
      try {
        held = new HeldTransaction(send(rows.read(staged), /* isStaged= */ false));
      } catch (SQLException e) {
        throw SqlErrors.explain(context.step(), e);
      }
    }
    return staged;
  }

  @Override
  public void publish(byte[] staged) throws InterruptedException {
    Mark mark = new Mark(context.generation(), rows.epochOf(staged));
    if (!mark.isAfter(published)) {
      return;
    }
    Optional<BorrowedConnection> open = Optional.ofNullable(held).flatMap(HeldTransaction::take);
    held = null;
    try (BorrowedConnection session =
        open.isPresent() ? open.get() : send(rows.read(staged), /* isStaged= */ true)) {
      session.commit();
    } catch (SQLException e) {
      throw SqlErrors.explain(context.step(), e);
    }
    published = mark;
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      Optional.ofNullable(held).ifPresent(HeldTransaction::rollBack);
      lender.connections().writerClosed();
    }
  }

  /** Returns the open transaction that has the epoch's rows and its mark. */
  private BorrowedConnection send(StagedRows.Epoch<T> epoch, boolean isStaged)
      throws SQLException, InterruptedException {
    Mark mark = new Mark(context.generation(), epoch.number());
    BorrowedConnection session = lender.open();
    try {
      sender.send(
          session,
          epoch.rows(),
          () -> {
            session.begin();
            boolean isMoved = markRow.move(session.connection(), published, mark);
            if (!isMoved && !isStaged) {
              // Whoever has used this number had other rows.
              throw markRow.unexpected(mark, published);
            }
            return isMoved;
          });
      return session;
    } catch (SQLException | RuntimeException | Error e) {
      try (session) {
        throw e;
      }
    }
  }

  /** A write would be answered as by a standby, which is waited for. */
  private static void refuseReadOnly(BorrowedConnection session, SinkContext context)
      throws SQLException {
    if (session.dialect() != Dialect.POSTGRES) {
      return;
    }
    try (Statement statement = session.connection().createStatement();
        ResultSet answer =
            statement.executeQuery(
                "SELECT current_setting('transaction_read_only') = 'on' AND NOT pg_is_in_recovery()")) {
      if (session.connection().isReadOnly() || (answer.next() && answer.getBoolean(1))) {
        throw new ApusException(
            "Sink '%s' is given read-only connections. Give it others, or turn default_transaction_read_only off, and start the job again."
                .formatted(context.step()));
      }
    }
  }
}
