package dev.apus.benchmarks.cases;

import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.postgres.PostgresProvider;
import dev.apus.localpostgres.LocalPostgres;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The rate at which PostgreSQL takes small records from many ledgers, with no job above them. */
record Commits(String name, int ledgers) implements Case {
  private static final int RECORD_BYTES = 256;

  @Override
  public String unit() {
    return "commits/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    try (LocalPostgres postgres = LocalPostgres.start();
        Journal journal = new PostgresProvider().open(postgres.newDatabase(), Optional::empty)) {
      LongAdder commits = new LongAdder();
      ActorSystem<Ledger.Notice> system = ActorSystem.create(writers(journal, commits), "commits");
      Thread.sleep(timing.warmUp().toMillis());
      long began = System.nanoTime();
      long before = commits.sum();
      Thread.sleep(timing.measuring().toMillis());
      long acknowledged = commits.sum();
      double rate = (acknowledged - before) * 1e9 / (System.nanoTime() - began);
      system.terminate();
      long stored = journal.ledgerIds().stream().mapToLong(id -> journal.range(id).last()).sum();
      if (rate == 0 || stored < acknowledged) {
        throw new IllegalStateException(
            acknowledged + " commits were acknowledged, and " + stored + " are stored.");
      }
      return rate;
    }
  }

  private Behavior<Ledger.Notice> writers(Journal journal, LongAdder commits) {
    return Behaviors.setup(
        context -> {
          for (int i = 0; i < ledgers; i++) {
            context.spawnAnonymous(writer(journal, "ledger-" + i, commits));
          }
          return Behaviors.empty();
        });
  }

  /** Each record releases all before it, so cleaning is part of the cost. */
  private static Behavior<Ledger.Notice> writer(Journal journal, String id, LongAdder commits) {
    return Behaviors.setup(
        context -> {
          ActorRef<Ledger.Command> ledger =
              context.spawnAnonymous(Ledger.create(journal, id, context.getSelf()));
          ledger.tell(new Ledger.Append(new byte[RECORD_BYTES], 0, false));
          return Behaviors.receive(Ledger.Notice.class)
              .onMessage(
                  Ledger.Appended.class,
                  appended -> {
                    commits.increment();
                    ledger.tell(
                        new Ledger.Append(new byte[RECORD_BYTES], appended.sequence(), false));
                    return Behaviors.same();
                  })
              .build();
        });
  }
}
