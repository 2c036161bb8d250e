package dev.apus.testkit;

import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.model.graph.DrivenWatermarks;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.LogAppend;
import dev.apus.internal.protocol.log.LogHandle;
import dev.apus.internal.simulation.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows of a {@link MemorySource} through a real inbox. Unlike an application's inbox it
 * has no limits, can end, and can hold a row that is unreadable. It may also have partitions, which
 * share its one log: the reader of each passes over the others' rows.
 */
final class InboxFeed {

  private static final long RETRY_MILLIS = 100;
  private static final String PRODUCER = "apus-testkit";
  private static final Codec<PartitionRow> ROWS = Codec.ofRecord(PartitionRow.class);

  record PartitionRow(int partition, long offset, MemorySource.Row row) {}

  private final MemorySource source;

  /** The rows of all partitions, in the order of the log. */
  private final List<PartitionRow> rows = new ArrayList<>();

  /** How many of each partition's rows are among them. */
  private final int[] taken;

  private final Map<String, LogPosition> released = new HashMap<>();
  private int accepted;
  private boolean isSending;

  /** How many of the rows came with numbers of the application's own. */
  private int numbered;

  /** Rows that were added together are read together, so they show once all are in the inbox. */
  private int visible;

  /** How many the test gave before the job started. They count as having been in the inbox then. */
  private int initial;

  InboxFeed(MemorySource source) {
    this.source = source;
    taken = new int[source.partitions().size()];
  }

  Source<Object, Object> unconnected() {
    SubscriptionOptions unbounded = SubscriptionOptions.defaults().slowingTheJobAt(Long.MAX_VALUE);
    return Unchecked.cast(
        new InboxSource<>(
            new LogSpec(source.name, LogSpec.Kind.INBOX, ROWS, Optional.empty(), unbounded)));
  }

  void noteStart() {
    takeNewRows();
    initial = rows.size();
  }

  /** Sends the rows that are new, and again those whose node has died. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes failures too.
  void send(Simulation simulation) {
    takeNewRows();
    if (isSending || accepted == rows.size()) {
      visible = isSending ? visible : accepted;
      simulation.wakeSource(source.name);
      return;
    }
    isSending = true;
    LogHandle log = simulation.handleOf(source.name).orElse(null);
    if (log == null) {
      sendAfter(RETRY_MILLIS, simulation);
      return;
    }
    int sent = rows.size();
    CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
    for (int i = accepted; i < sent; i++) {
      LogAppend append = appendOf(rows.get(i), PRODUCER, i + 1L - numbered);
      last = log.get(client -> client.append(append));
    }
    last.whenComplete(
        (done, failure) -> {
          accepted = failure == null ? sent : accepted;
          sendAfter(0, simulation);
        });
  }

  /** Adds an application's record to partition 0. The log judges its number, if it has one. */
  void append(byte[] record, @Nullable String producer, long number, TestRun run) {
    MemorySource.Row row = new MemorySource.Row(record, Optional.empty(), "");
    if (producer == null) {
      source.addRow(0, row);
      return;
    }
    source.checkUnended(0);
    LogHandle log = run.simulation.handleOf(source.name).orElseThrow();
    LogAppend append = appendOf(new PartitionRow(0, taken[0] + 1L, row), producer, number);
    CompletableFuture<Void> done = log.get(client -> client.append(append));
    run.settle();
    Futures.await(done);
    if (log.reader().endIndex() > accepted) {
      source.addRow(0, row);
      takeNewRows();
      accepted++;
      numbered++;
    }
  }

  /** The job's source, given the connected inbox. */
  Source<Object, Object> reading(Source<Object, Object> connected) {
    return Unchecked.cast(new FedSource(Unchecked.cast(connected)));
  }

  private static LogAppend appendOf(PartitionRow row, String producer, long number) {
    byte[] bytes = Codec.BYTES.toBytes(ROWS.toBytes(row));
    return new LogAppend(InboxSource.PARTITION, 1, bytes, producer, number, /* isGapless= */ true);
  }

  private void takeNewRows() {
    for (int partition = 0; partition < taken.length; partition++) {
      List<MemorySource.Row> all = source.rowsOf(partition);
      for (MemorySource.Row row : all.subList(taken[partition], all.size())) {
        rows.add(new PartitionRow(partition, ++taken[partition], row));
      }
    }
  }

  private void sendAfter(long millis, Simulation simulation) {
    simulation.after(
        millis,
        () -> {
          isSending = false;
          send(simulation);
        });
  }

  private final class FedSource implements Source<Object, LogPosition>, DrivenWatermarks {
    private final Source<PartitionRow, LogPosition> inbox;

    FedSource(Source<PartitionRow, LogPosition> inbox) {
      this.inbox = inbox;
    }

    @Override
    public long watermarkAfter(String partition, long reached) {
      return source.watermarkAfter(partition, reached);
    }

    @Override
    public Codec<Object> codec() {
      return source.codec();
    }

    @Override
    public Codec<LogPosition> positionCodec() {
      return inbox.positionCodec();
    }

    @Override
    public boolean isBounded() {
      return true;
    }

    @Override
    public Duration pollInterval() {
      return source.pollInterval();
    }

    @Override
    public List<String> partitions() {
      return source.partitions();
    }

    @Override
    public SourceReader<Object, LogPosition> open(String name, @Nullable LogPosition position)
        throws Exception {
      return new InboxReader(Integer.parseInt(name), inbox.open(InboxSource.PARTITION, position));
    }

    @Override
    public boolean keepsWhatIsReleased() {
      return inbox.keepsWhatIsReleased();
    }

    @Override
    public Map<String, String> obstacles() {
      return inbox.obstacles();
    }

    @Override
    public void release(String name, LogPosition position) throws Exception {
      released.put(name, position);
      if (released.size() == taken.length) {
        inbox.release(
            InboxSource.PARTITION,
            Collections.min(released.values(), Comparator.comparingLong(LogPosition::index)));
      }
    }
  }

  private final class InboxReader implements SourceReader<Object, LogPosition> {
    private final int partition;
    private final SourceReader<PartitionRow, LogPosition> log;

    InboxReader(int partition, SourceReader<PartitionRow, LogPosition> log) {
      this.partition = partition;
      this.log = log;
    }

    @Override
    public Status read(SourceOutput<Object> out) throws Exception {
      log.read(
          new SourceOutput<>() {
            @Override
            public boolean wantsMore() {
              return position().index() < visible && out.wantsMore();
            }

            @Override
            public void emit(PartitionRow sent, long offset) {
              if (sent.partition == partition) {
                source.give(sent.row, sent.offset, out);
              }
            }

            @Override
            public void reject(long offset, String reason, String text) {
              out.reject(offset, reason, text);
            }
          });
      if (position().index() < Math.max(visible, initial)) {
        return Status.MORE;
      }
      boolean hasAll =
          visible == rows.size() && taken[partition] == source.rowsOf(partition).size();
      return hasAll && source.hasEnded(partition) ? Status.END : Status.CAUGHT_UP;
    }

    @Override
    public LogPosition position() {
      return log.position();
    }
  }
}
