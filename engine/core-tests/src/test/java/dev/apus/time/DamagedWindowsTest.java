package dev.apus.time;

import dev.apus.ApusException;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.DamagedBytes;
import dev.apus.support.ListSource;
import dev.apus.support.StoredJob;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A job goes on from windows and joins whose stored panes, buffers and timers are damaged. */
class DamagedWindowsTest {
  private static final int FORMS = 50;
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Windows SLIDING = Windows.sliding(SECOND.multipliedBy(3), SECOND);

  @Test
  void slidingPanes() {
    feed(times -> times.window(SLIDING).reduce("windows", Long::max));
  }

  @Test
  void sessions() {
    feed(times -> times.window(Windows.sessions(SECOND)).reduce("windows", Long::max));
  }

  @Test
  void countWindows() {
    feed(times -> times.countWindow(3, 2).apply("windows", Codec.INT, List::size));
  }

  @Test
  void anIntervalJoin() {
    feed(
        times ->
            times.join(times, SECOND.negated(), SECOND).inner("windows", Codec.LONG, Long::sum));
  }

  private static void feed(Consumer<KeyedStream<Long, Long>> windows) {
    byte[] sound = StoredJob.cellsOf(new Run(windows).lastCut());
    DamagedBytes.of(sound)
        .atMost(FORMS)
        .passingCuts(2, "cells are not counted, so they may end before that of either key")
        .feed(ApusException.class, cells -> new Run(windows).goOnFrom(cells));
  }

  /** A job that is drained while it has windows open. */
  private static final class Run {
    private static final String LEDGER = new Address("damaged", 1, "windows", 0).ledgerId();

    private final Simulation simulation = Simulation.calm().throughCodecs();
    private final ListSource<Long> times = ListSource.following(Codec.LONG);
    private final Pipeline pipeline = Pipeline.named("damaged").parallelism(1);

    Run(Consumer<KeyedStream<Long, Long>> windows) {
      windows.accept(
          pipeline
              .source("times", times.add("p", List.of(100L, 1201L, 2300L, 4401L, 5500L, 5601L)))
              .watermarks(Watermarks.ofMillis(time -> time, SECOND.multipliedBy(2)))
              .keyBy(time -> time % 2, Codec.LONG));
      simulation.start(pipeline).catchUp();
    }

    byte[] lastCut() {
      return lastCutRecord().payload();
    }

    void goOnFrom(byte[] cells) {
      simulation.replace(LEDGER, lastCutRecord().sequence(), StoredJob.withCells(lastCut(), cells));
      times.add("p", List.of(5700L, 5801L, 60_000L));
      simulation.start(pipeline).catchUp();
    }

    private LedgerRecord lastCutRecord() {
      return simulation.ledgers().get(LEDGER).stream()
          .filter(record -> Commit.fromBytes(record.payload()).checkpoint().isPresent())
          .reduce((earlier, later) -> later)
          .orElseThrow();
    }
  }
}
