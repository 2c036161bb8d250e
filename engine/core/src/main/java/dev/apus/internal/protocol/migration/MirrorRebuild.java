package dev.apus.internal.protocol.migration;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.function.Action;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.MirroredTable;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.persistence.failure.JournalException;
import java.util.List;
import java.util.Optional;

/**
 * Empties a mirror's destination, and writes all of its table there. Changes that a restored job
 * published again would be applied on top of later ones, and rows that it never makes again would
 * stay.
 *
 * @param jobId one that the destination has never seen, since no journal keeps this writer's marks
 * @param checkOwnership comes before each change, since the destination cannot fence such an id
 */
record MirrorRebuild(
    Graph graph, Step mirror, String jobId, int generation, Runnable checkOwnership)
    implements SinkContext {
  private static final int EPOCH_ROWS = 8192;

  void clear() {
    checkOwnership.run();
    attempt(() -> requireNonNull(mirror.sink()).clear(this));
  }

  void fillFrom(OldLedgers old) {
    MirroredTable table = requireNonNull(graph.repairs().mirrors().get(step()));
    List<StateDescriptor> states = graph.step(table.step()).orElseThrow().states();
    StateSlot slot =
        StateAccess.withoutHandles(table.step(), states).slots().stream()
            .filter(candidate -> candidate.descriptor.name().equals(table.state()))
            .findFirst()
            .orElseThrow();
    Sink<Object, Object> sink = requireNonNull(mirror.sink());

    attempt(
        () -> {
          Epochs epochs = new Epochs(sink.open(this), checkOwnership);
          try {
            old.read(
                table.step(),
                states,
                cell ->
                    slot.valueOf(cell)
                        .flatMap(stored -> table.insertion().apply(cell.key(), stored))
                        .ifPresent(change -> attempt(() -> epochs.write(change))));
            epochs.publish();
          } finally {
            epochs.writer.close();
          }
        });
  }

  @Override
  public String job() {
    return graph.name();
  }

  @Override
  public String step() {
    return mirror.name();
  }

  @Override
  public int subtask() {
    return 0;
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public long claim() {
    return 1;
  }

  @Override
  public String id() {
    throw new ApusException(
        "Mirror '"
            + step()
            + "' reads ids, which the rows that rebuild it lack. Go by their keys.");
  }

  @Override
  public Optional<Position> position() {
    return Optional.empty();
  }

  private void attempt(Action action) {
    try {
      action.run();
    } catch (ApusException | JournalException e) {
      throw e;
    } catch (Exception e) {
      throw new ApusException(
          "Mirror '%s' could not be rebuilt after its job's restore: %s. Nothing is lost; start the job again."
              .formatted(step(), e),
          e);
    }
  }

  private static final class Epochs {
    final SinkWriter<Object, Object> writer;
    private final Runnable checkOwnership;
    private long epoch;
    private int rows;

    Epochs(SinkWriter<Object, Object> writer, Runnable checkOwnership) {
      this.checkOwnership = checkOwnership;
      this.writer = writer;
    }

    void write(Object change) throws Exception {
      writer.write(change);
      if (++rows == EPOCH_ROWS || writer.isFull()) {
        publish();
      }
    }

    void publish() throws Exception {
      if (rows > 0) {
        checkOwnership.run();
        writer.publish(writer.prepare(++epoch));
        rows = 0;
      }
    }
  }
}
