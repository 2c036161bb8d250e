package dev.apus.internal.drivers.actor;

import dev.apus.ApusException;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.sharding.EntityMessage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** Ledger actors for code that runs on a thread of its own, and waits for their answers. */
public final class BlockingLedgers implements LedgerAccess, AutoCloseable {
  private static final AtomicLong NAMES = new AtomicLong();

  private final NodeContext nodeContext;
  private final Set<BlockingWriter> sessions = new HashSet<>();

  public BlockingLedgers(NodeContext nodeContext) {
    this.nodeContext = nodeContext;
  }

  /** Does a task on a new thread, which closing the job interrupts. */
  static Thread perform(
      NodeContext nodeContext,
      HostedJob job,
      Consumer<LedgerAccess> task,
      Consumer<Optional<FailureReport>> whenDone) {
    Thread thread =
        new Thread("apus-" + job.local.graph.name() + "-generation") {
          @Override
          public void run() {
            Runnable stop = this::interrupt;
            if (!job.join(stop)) {
              return;
            }
            try (BlockingLedgers ledgers = new BlockingLedgers(nodeContext)) {
              task.accept(ledgers);
              whenDone.accept(Optional.empty());
            } catch (RuntimeException | Error e) {
              whenDone.accept(Optional.of(FailureReport.of("change of generation", e)));
            } finally {
              job.leave(stop);
            }
          }
        };
    thread.start();
    return thread;
  }

  @Override
  public void read(String id, Consumer<LedgerRecord> each) {
    BlockingWriter session = new BlockingWriter(id);
    session.readAll(each);
    session.end();
  }

  @Override
  public LedgerWriter create(String id) {
    BlockingWriter session = new BlockingWriter(id);
    session.readAll(
        record -> {
          throw new IllegalStateException("Ledger " + id + " should be empty");
        });
    return session;
  }

  /** Claims a ledger that is not empty, and appends a changed copy of its last record. */
  public void amend(String id, UnaryOperator<byte[]> change) {
    BlockingWriter session = new BlockingWriter(id);
    List<LedgerRecord> records = new ArrayList<>();
    session.readAll(records::add);
    session.finish(change.apply(records.get(records.size() - 1).payload()));
  }

  @Override
  public void erase(String id) {
    BlockingWriter session = new BlockingWriter(id);
    session.ask(new Ledger.Erase());
    session.end();
  }

  @Override
  public SpillStore newSpillStore() {
    return nodeContext.journal.newSpillStore();
  }

  @Override
  public void abandonWriters() {
    List.copyOf(sessions).forEach(BlockingWriter::abandon);
  }

  @Override
  public void close() {
    abandonWriters();
  }

  /** One claim of one ledger. */
  private final class BlockingWriter implements LedgerWriter {
    private final BlockingQueue<Ledger.Notice> notices = new LinkedBlockingQueue<>();
    private final ActorRef<Object> owner;
    private boolean awaitsNotice;

    BlockingWriter(String id) {
      owner =
          nodeContext.system.systemActorOf(
              owner(id), "apus-ledger-" + NAMES.incrementAndGet(), Props.empty());
      sessions.add(this);
      await();
    }

    @Override
    public void append(byte[] payload) {
      send(new Ledger.Append(payload, 0, false));
    }

    @Override
    public void finish(byte[] payload) {
      ask(new Ledger.Append(payload, 0, true));
      end();
    }

    void readAll(Consumer<LedgerRecord> each) {
      send(new Ledger.ReadMore());
      Ledger.Replayed page;
      do {
        page = (Ledger.Replayed) await();
        if (!page.last()) {
          send(new Ledger.ReadMore());
        }
        page.records().forEach(each);
      } while (!page.last());
    }

    void ask(Ledger.Command command) {
      send(command);
      await();
    }

    /** The journal works on one command while the caller prepares the next. */
    private void send(Ledger.Command command) {
      if (awaitsNotice) {
        await();
      }
      owner.tell(command);
      awaitsNotice = true;
    }

    void end() {
      sessions.remove(this);
      owner.tell(EntityMessage.Stop.INSTANCE);
    }

    void abandon() {
      try {
        if (awaitsNotice) {
          notices.take();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      end();
    }

    private Ledger.Notice await() {
      try {
        Ledger.Notice notice = notices.take();
        awaitsNotice = false;
        if (notice instanceof Ledger.Failed failed) {
          throw failed.cause();
        }
        return notice;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ApusException(
            "Work on the journal was broken off. Nothing is lost; try again.", e);
      }
    }

    private Behavior<Object> owner(String id) {
      return Behaviors.setup(
          context -> {
            ActorRef<Ledger.Command> ledger =
                context.spawn(
                    Ledger.create(nodeContext.journal, id, context.getSelf().narrow()), "ledger");
            context.watchWith(ledger, NodeContext.ledgerStopped(id));
            return Behaviors.receive(Object.class)
                .onAnyMessage(
                    message -> {
                      if (message instanceof Ledger.Command command) {
                        ledger.tell(command);
                      } else if (message instanceof Ledger.Notice notice) {
                        notices.add(notice);
                      }
                      return message == EntityMessage.Stop.INSTANCE
                          ? Behaviors.stopped()
                          : Behaviors.same();
                    })
                // The actor system may stop under a thread that is waiting.
                .onSignal(
                    PostStop.class,
                    signal -> {
                      notices.add(NodeContext.ledgerStopped(id));
                      return Behaviors.same();
                    })
                .build();
          });
    }
  }
}
