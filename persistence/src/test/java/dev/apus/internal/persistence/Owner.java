package dev.apus.internal.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Terminated;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The parent of a real ledger, driven from the test's thread. A failed ledger throws its cause. */
final class Owner {
  private final BlockingQueue<Ledger.Notice> notices = new LinkedBlockingQueue<>();
  private final CompletableFuture<ActorRef<Ledger.Command>> ledger = new CompletableFuture<>();
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private long claim;

  Owner(Journal journal, String id) {
    Actors.spawn(parent(journal, id));
  }

  static Owner claim(Journal journal, String id) {
    Owner owner = new Owner(journal, id);
    owner.claim = owner.expect(Ledger.Claimed.class).sequence();
    return owner;
  }

  long claim() {
    return claim;
  }

  void tell(Ledger.Command command) {
    ledger.join().tell(command);
  }

  long append(String text) {
    return append(text, 0);
  }

  long append(String text, long keepFrom) {
    return append(text.getBytes(UTF_8), keepFrom, false);
  }

  long append(byte[] payload, long keepFrom, boolean seal) {
    tell(new Ledger.Append(payload, keepFrom, seal));
    return expect(Ledger.Appended.class).sequence();
  }

  void erase() {
    tell(new Ledger.Erase());
    expect(Ledger.Erased.class);
  }

  Ledger.Replayed page() {
    tell(new Ledger.ReadMore());
    return expect(Ledger.Replayed.class);
  }

  void read(Consumer<LedgerRecord> each) {
    Ledger.Replayed page;
    do {
      page = page();
      page.records().forEach(each);
    } while (!page.last());
  }

  List<String> texts() {
    List<String> texts = new ArrayList<>();
    read(record -> texts.add(new String(record.payload(), UTF_8)));
    return texts;
  }

  CompletableFuture<Boolean> stopped() {
    return stopped;
  }

  <T extends Ledger.Notice> T expect(Class<T> type) {
    try {
      Ledger.Notice notice = notices.poll(60, TimeUnit.SECONDS);
      if (notice instanceof Ledger.Failed failed) {
        throw failed.cause();
      }
      assertThat(notice).isInstanceOf(type);
      return type.cast(notice);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private Behavior<Ledger.Notice> parent(Journal journal, String id) {
    return Behaviors.setup(
        context -> {
          ledger.complete(context.spawn(Ledger.create(journal, id, context.getSelf()), "ledger"));
          context.watch(ledger.join());
          return Behaviors.receive(Ledger.Notice.class)
              .onAnyMessage(
                  notice -> {
                    notices.add(notice);
                    return Behaviors.same();
                  })
              .onSignal(
                  Terminated.class,
                  signal -> {
                    stopped.complete(true);
                    return Behaviors.stopped();
                  })
              .build();
        });
  }
}
