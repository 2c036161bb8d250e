package dev.apus.internal.subtask;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.Settings;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.commit.Move;
import dev.apus.internal.commit.Read;
import dev.apus.internal.job.Manifest;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.step.KeyEntities;
import dev.apus.support.DamagedBytes;
import dev.apus.support.StoredJob;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each kind of subtask reads a damaged record of its ledger. */
class DamagedLedgersTest {
  private static final StoredJob JOB = StoredJob.DRAINED;
  private static final Manifest MANIFEST = JOB.manifest();
  private static final Plan PLAN = JOB.plan();
  private static final Directive RUN = new Directive(1, Directive.Phase.RUN, false, 1, 0, false);

  @Test
  void aRecordThatIsRecovered() {
    for (String step : List.of("words", StoredJob.KEEPER, "count", "out")) {
      DamagedBytes.feed(
          JOB.largestCommitOf(step), 600, ApusException.class, bytes -> read(step, bytes));
    }
  }

  @Test
  void aRecordThatIsSoundButOfAnotherStep() {
    assertThatThrownBy(() -> read("out", JOB.largestCommitOf("words")))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("damaged", "lanes");
  }

  @Test
  void theOrderOfASwiftMapAndTheReadsOfASource() {
    List<Move> order = List.of(new Move(Move.Kind.TURN, 5, new int[] {0, 1}, 0, 99));
    DamagedBytes.feed(
        Move.ORDER.toBytes(order),
        ApusException.class,
        bytes -> {
          List<Move> moves = Move.orderOf(bytes, 2);
          assertThat(moves).isNotEmpty();
          moves.forEach(move -> assertThat(IntStream.of(move.lanes())).isSubsetOf(0, 1));
        });
    DamagedBytes.feed(
        Commit.fromBytes(JOB.largestCommitOf("words")).log().orElseThrow().content(),
        ApusException.class,
        bytes -> Read.allOf(bytes, 2).forEach(read -> assertThat(read.made()).hasSize(2)));
  }

  private static void read(String step, byte[] payload) {
    Limits limits =
        Limits.of(Settings.defaults(), PLAN, Memory.of(1 << 28, 1 << 30, /* isCluster= */ false));
    Assignment assignment = MANIFEST.assignment(PLAN, StoredJob.addressOf(step), limits);
    Origin origin = (Origin) Subtask.of(assignment, IDLE, RUN);
    origin.read(List.of(new LedgerRecord(2, payload)), /* last= */ false, 0);
  }

  /** Reading a ledger asks the host for nothing but the entities, and those for nothing. */
  private static final Host IDLE = idle(Host.class);

  private static <T> T idle(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("entities") ? idle(KeyEntities.class) : null));
  }
}
