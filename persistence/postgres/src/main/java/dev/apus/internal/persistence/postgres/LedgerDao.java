package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.PluginRegistry;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.apache.pekko.NotUsed;
import org.apache.pekko.actor.Scheduler;
import org.apache.pekko.dispatch.Futures;
import org.apache.pekko.persistence.AtomicWrite;
import org.apache.pekko.persistence.PersistentRepr;
import org.apache.pekko.persistence.jdbc.config.JournalConfig;
import org.apache.pekko.persistence.jdbc.journal.dao.JournalDao;
import org.apache.pekko.serialization.Serialization;
import org.apache.pekko.stream.Materializer;
import org.apache.pekko.stream.scaladsl.Source;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.concurrent.ExecutionContext;
import scala.concurrent.Future;
import scala.concurrent.duration.FiniteDuration;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.FutureConverters;
import scala.runtime.BoxedUnit;
import scala.util.Success;
import scala.util.Try;
import slick.jdbc.JdbcBackend;
import slick.jdbc.JdbcProfile;

/**
 * How {@code pekko-persistence-jdbc} stores ledgers. Its own DAO commits in a second round trip,
 * during which a client that freezes holds the head, and on threads that outlive the journal.
 */
public final class LedgerDao implements JournalDao {
  static final PluginRegistry<LedgerStore> JOURNALS = new PluginRegistry<>("postgres");

  private static final Seq<Try<BoxedUnit>> STORED =
      CollectionConverters.asScala(List.<Try<BoxedUnit>>of(new Success<>(BoxedUnit.UNIT))).toSeq();

  /** Of the plugin's settings a DAO sees only a few, so this one carries the plugin's id. */
  static final String ID_SETTING = "tables.event_journal.schemaName";

  private final String pluginId;

  /** The plugin looks for a constructor with just these parameters. */
  public LedgerDao(
      JdbcBackend.JdbcDatabaseDef database,
      JdbcProfile profile,
      JournalConfig config,
      Serialization serialization,
      ExecutionContext context,
      Materializer materializer) {
    pluginId = config.eventJournalTableConfiguration().schemaName().get();
  }

  @Override
  public Future<Seq<Try<BoxedUnit>>> asyncWriteMessages(Seq<AtomicWrite> writes) {
    AtomicWrite write = writes.head();
    if (writes.size() > 1
        || write.size() > 1
        || !(write.payload().head().payload() instanceof JournalEntry entry)) {
      return Futures.failed(onlyLedgers());
    }
    return ask(store -> store.append(write.persistenceId(), entry).thenApply(done -> STORED));
  }

  @Override
  public Future<Object> highestSequenceNr(String id, long from) {
    return ask(store -> store.highest(id).thenApply(highest -> highest));
  }

  @Override
  public Future<BoxedUnit> delete(String id, long to) {
    return Futures.failed(onlyLedgers());
  }

  @Override
  public Source<Try<Tuple2<PersistentRepr, Object>>, NotUsed> messages(
      String id, long from, long to, long max) {
    return Source.failed(onlyLedgers());
  }

  @Override
  public Source<Try<Tuple2<PersistentRepr, Object>>, NotUsed> messagesWithBatch(
      String id, long from, long to, int batch, Option<Tuple2<FiniteDuration, Scheduler>> refresh) {
    return Source.failed(onlyLedgers());
  }

  private <T> Future<T> ask(Function<LedgerStore, CompletionStage<T>> work) {
    try {
      return FutureConverters.asScala(work.apply(JOURNALS.get(pluginId)));
    } catch (JournalException closed) {
      return Futures.failed(closed);
    }
  }

  private static RuntimeException onlyLedgers() {
    return JournalFailures.refused(
        "Apus's PostgreSQL journal", "serves only ledgers. Give other entities their own plugin");
  }
}
