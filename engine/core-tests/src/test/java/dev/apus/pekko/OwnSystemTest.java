package dev.apus.pekko;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.JournalReader;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.support.Jobs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.pekko.actor.ActorSelection;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.Offset;
import org.apache.pekko.persistence.query.PersistenceQuery;
import org.apache.pekko.persistence.query.javadsl.CurrentEventsByPersistenceIdQuery;
import org.apache.pekko.persistence.testkit.PersistenceTestKitPlugin;
import org.apache.pekko.persistence.testkit.query.javadsl.PersistenceTestKitReadJournal;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.stream.javadsl.Sink;
import org.apache.pekko.stream.javadsl.Source;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apus beside an application's own actors, sharding, journal and streams. */
class OwnSystemTest {
  private static final List<String> ENGINE_THREADS =
      List.of("apus-subscription-", "application-apus.subtask");
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** What the application has chosen for its own entities would stop Apus's in mid-turn. */
  private static final String SETTINGS =
      """
      pekko.actor.provider = cluster
      pekko.remote.artery.canonical { hostname = "127.0.0.1", port = 0 }
      pekko.cluster.jmx.enabled = off
      pekko.cluster.sharding.passivation.default-idle-strategy.idle-entity.timeout = 100ms
      pekko.loglevel = WARNING
      """;

  @TempDir Path folder;
  @TempDir Path remembered;
  private ActorSystem<Void> system;

  @BeforeEach
  void startSystem() {
    system =
        ActorSystem.create(
            Behaviors.empty(),
            "application",
            ConfigFactory.parseString(SETTINGS)
                .withValue("apus.folder", ConfigValueFactory.fromAnyRef(folder.toString()))
                .withValue(
                    "pekko.cluster.sharding.distributed-data.durable.lmdb.dir",
                    ConfigValueFactory.fromAnyRef(remembered.resolve("lmdb").toString()))
                .withFallback(PersistenceTestKitPlugin.getInstance().config()));
    Cluster.get(system).manager().tell(Join.create(Cluster.get(system).selfMember().address()));
  }

  @AfterEach
  void stopSystem() {
    system.terminate();
    system.getWhenTerminated().toCompletableFuture().join();
  }

  @Test
  void enginesComeAndGoWithTheirThreadsAndTheSystemRunsOn() {
    for (long round = 1; round <= 2; round++) {
      try (Engine engine = Engine.in(system)) {
        assertThatThrownBy(() -> Engine.in(system, folder.resolve("other"), Settings.defaults()))
            .hasMessageContaining("has an engine already");
        for (Job job : List.of(engine.start(counting("one")), engine.start(counting("two")))) {
          assertThat(
                  Source.from(Collections.nCopies(2000, "a"))
                      .runWith(PekkoStreams.sink(job.inbox("words", Codec.STRING)), system))
              .succeedsWithin(PATIENCE);
          Jobs.catchUp(job);
          List<Long> counts =
              PekkoStreams.source(job, "counts", Codec.LONG)
                  .map(
                      count -> {
                        if (count.value() % 2000 == 1) {
                          assertThat(kindsOfEngineThreads()).isEqualTo(ENGINE_THREADS);
                        }
                        count.acknowledge();
                        return count.value();
                      })
                  .runWith(Sink.seq(), system)
                  .toCompletableFuture()
                  .join();
          assertThat(counts)
              .isEqualTo(
                  LongStream.rangeClosed(2000 * round - 1999, 2000 * round).boxed().toList());
          assertThat(job.status().restarts()).isZero();
        }
      }
      await().atMost(PATIENCE).untilAsserted(() -> assertThat(kindsOfEngineThreads()).isEmpty());
    }
    assertThat(system.getWhenTerminated().toCompletableFuture()).isNotDone();
  }

  private static List<String> kindsOfEngineThreads() {
    List<String> names = Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList();
    return ENGINE_THREADS.stream()
        .filter(kind -> names.stream().anyMatch(name -> name.startsWith(kind)))
        .toList();
  }

  @Test
  void stoppingTheSystemDrainsItsJobsAndFreesTheFolder() {
    Job job = Engine.in(system).start(counting("one"));
    stopSystem();

    assertThat(job.await()).isEqualTo(Job.Outcome.DRAINED);
    try (JournalReader reader = JournalReader.open(folder)) {
      assertThat(reader.jobs()).containsExactly("one");
    }
  }

  @Test
  void aStreamOfLargeRecordsIsSlowedRatherThanRefused() {
    try (Engine engine = Engine.in(system)) {
      Pipeline pipeline = Pipeline.named("large");
      pipeline.inbox("texts", Codec.STRING);
      Job job = engine.start(pipeline);
      assertThat(
              Source.repeat("x".repeat(1 << 20))
                  .take(100)
                  .runWith(PekkoStreams.sink(job.inbox("texts", Codec.STRING)), system))
          .succeedsWithin(PATIENCE);
      Jobs.catchUp(job);
      assertThat(job.status().read()).isEqualTo(100);
    }
  }

  @Test
  void aDrainThatOutlastsTheShutdownStillFreesTheFolder() {
    CompletableFuture<Boolean> stuck = new CompletableFuture<>();
    Pipeline pipeline = Pipeline.named("stuck");
    pipeline
        .inbox("words", Codec.STRING)
        .sink(
            "out",
            Sinks.delivering(
                Codec.STRING,
                delivery -> {
                  stuck.complete(true);
                  new CountDownLatch(1).await();
                }));
    Engine engine = Engine.in(system);
    Inbox<String> inbox = engine.start(pipeline).inbox("words", Codec.STRING);
    inbox.send("a");
    stuck.join();
    system.terminate();

    assertThat(CompletableFuture.runAsync(engine::close)).succeedsWithin(PATIENCE);
    assertThat(inbox.send("b")).failsWithin(PATIENCE);
    JournalReader.open(folder).close();
  }

  @Test
  void aSystemThatIsNotClusteredIsToldWhatToAdd() {
    ActorSystem<Void> local = ActorSystem.create(Behaviors.empty(), "local");
    try {
      assertThatThrownBy(() -> Engine.in(local, folder, Settings.defaults()))
          .hasMessageContainingAll("pekko.actor.provider = cluster", "pekko://local@127.0.0.1");
    } finally {
      local.terminate();
    }
  }

  @Test
  void aRetainedInboxIsOpenToPersistenceQuery() {
    try (Engine engine = Engine.in(system)) {
      Inbox<String> inbox = engine.start(counting("one")).inbox("words", Codec.STRING);
      ApusReadJournal journal = engine.readJournal();
      CompletionStage<List<Object>> live =
          eventsOf(journal.eventsByPersistenceId("one/words", 0, 3));
      Stream.of("a", "b", "c", "d").forEach(word -> inbox.send(word).toCompletableFuture().join());

      assertThat(live).succeedsWithin(PATIENCE).isEqualTo(List.of("1 a", "2 b", "3 c"));
      assertThat(eventsOf(journal.currentEventsByPersistenceId("one/words", 3, Long.MAX_VALUE)))
          .succeedsWithin(PATIENCE)
          .isEqualTo(List.of("3 c", "4 d"));
      assertThat(journal.currentPersistenceIds().runWith(Sink.seq(), system))
          .succeedsWithin(PATIENCE)
          .isEqualTo(List.of("one/words"));
      assertThat(eventsOf(journal.eventsByPersistenceId("one/other", 0, 1)))
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("[one/words]");
    }
  }

  @Test
  void theApplicationsOwnEntitiesAreASource() {
    EntityTypeKey<String> accounts = EntityTypeKey.create(String.class, "Account");
    ClusterSharding sharding = ClusterSharding.get(system);
    sharding.init(Entity.of(accounts, context -> new Account(context.getEntityId())));
    Pipeline pipeline = Pipeline.named("events");
    PersistenceTestKitReadJournal journal =
        PersistenceQuery.get(system)
            .getReadJournalFor(
                PersistenceTestKitReadJournal.class, PersistenceTestKitReadJournal.Identifier());
    Jobs.count(
        pipeline
            .source(
                "accounts",
                EntityEvents.of(
                    system,
                    journal,
                    () -> Source.from(List.of("Account|ada", "Account|bob")),
                    Codec.STRING,
                    event -> (String) event.event()))
            .keyBy(event -> event, Codec.STRING));

    for (long round = 1; round <= 2; round++) {
      long expected = 3 * round;
      Stream.of("ada", "ada", "bob")
          .forEach(account -> sharding.entityRefFor(accounts, account).tell("paid"));
      try (Engine engine = Engine.in(system)) {
        Job job = engine.start(pipeline);
        await()
            .atMost(PATIENCE)
            .until(() -> Jobs.query(job, "count", Jobs.COUNT, "paid").orElse(0L) >= expected);
        Jobs.catchUp(job);
        assertThat(Jobs.query(job, "count", Jobs.COUNT, "paid")).contains(expected);
      }
    }
  }

  @Test
  void anEntityWhoseFirstEventsAreGoneStopsTheJobUnlessItsRemainsAreAskedFor() {
    CurrentEventsByPersistenceIdQuery journal =
        (id, from, to) ->
            Source.from(List.of(3L, 4L))
                .filter(number -> number >= from)
                .map(
                    number -> EventEnvelope.apply(Offset.sequence(number), id, number, "paid", 0L));
    Supplier<Source<String, ?>> ada = () -> Source.single("ada");
    Function<EventEnvelope, String> text = event -> (String) event.event();
    Pipeline whole = Pipeline.named("events");
    whole.source("accounts", EntityEvents.of(system, journal, ada, Codec.STRING, text));
    Pipeline remains = Pipeline.named("events");
    remains.source("accounts", EntityEvents.ofRemaining(system, journal, ada, Codec.STRING, text));

    try (Engine engine = Engine.in(system)) {
      try (Job job = engine.start(whole)) {
        assertThatThrownBy(() -> Jobs.catchUp(job))
            .hasMessageContainingAll("Events 1 to 2 of entity ada", "ofRemaining");
      }
      Job job = engine.start(remains);
      Jobs.catchUp(job);
      assertThat(job.status().read()).isEqualTo(2);
    }
  }

  @Test
  void entitiesThatTheApplicationStartsLaterAreRememberedOnDisk() {
    Engine.in(system).close();
    ClusterSharding.get(system)
        .init(
            Entity.of(EntityTypeKey.create(String.class, "Account"), context -> Behaviors.empty())
                .withSettings(ClusterShardingSettings.create(system).withRememberEntities(true)));

    ActorSelection store =
        Adapter.toClassic(system).actorSelection("/system/sharding/replicator/durableStore");
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(store.resolveOne(PATIENCE)).succeedsWithin(PATIENCE));
  }

  private CompletionStage<List<Object>> eventsOf(Source<EventEnvelope, ?> query) {
    return query
        .<Object>map(event -> event.sequenceNr() + " " + event.event())
        .runWith(Sink.seq(), system);
  }

  private static Pipeline counting(String name) {
    Pipeline pipeline = Pipeline.named(name);
    Jobs.count(
            pipeline
                .inbox("words", Codec.STRING, Duration.ofHours(1))
                .keyBy(word -> word, Codec.STRING))
        .subscription("counts");
    return pipeline;
  }

  private static final class Account extends EventSourcedBehavior<String, String, Integer> {
    Account(String id) {
      super(PersistenceId.of("Account", id));
    }

    @Override
    public Integer emptyState() {
      return 0;
    }

    @Override
    public CommandHandler<String, String, Integer> commandHandler() {
      return (count, command) -> Effect().persist(command);
    }

    @Override
    public EventHandler<Integer, String> eventHandler() {
      return (count, event) -> count + 1;
    }
  }
}
