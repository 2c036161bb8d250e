package dev.apus.internal.async;

import static java.util.Objects.requireNonNull;

import dev.apus.CallOptions;
import dev.apus.codec.CodecException;
import dev.apus.function.Message;
import dev.apus.function.Output;
import dev.apus.internal.graph.Routing;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.step.Caller;
import dev.apus.internal.step.TurnHandler;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The handler behind {@code callAsync}. No call outlasts its turn, so nothing of one is stored. */
public final class AsyncCalls<T, O> implements TurnHandler<T> {
  /** A record that has no answer can only be judged beside others. */
  private static final int LEAST_RECORDS_WANTED = 64;

  private final Function<? super T, ? extends CompletionStage<? extends O>> function;
  private final CallOptions options;
  private final @Nullable Routing byKey;
  private final Output<O> out;

  /**
   * Makes the handler of one subtask.
   *
   * @param byKey gives the keys whose calls must not overlap, if there are any
   */
  public AsyncCalls(
      Function<? super T, ? extends CompletionStage<? extends O>> function,
      CallOptions options,
      @Nullable Routing byKey,
      Output<O> out) {
    this.function = requireNonNull(function, "call");
    this.options = requireNonNull(options, "options");
    this.byKey = byKey;
    this.out = out;
  }

  @Override
  public int recordsWanted() {
    return Math.max(LEAST_RECORDS_WANTED, options.concurrency());
  }

  @Override
  public void handle(List<Message<T>> records) throws InterruptedException {
    List<Call<T, O>> calls = new ArrayList<>(records.size());
    records.forEach(record -> calls.add(new Call<>(record, calls.size())));
    try (Round<T, O> round = new Round<>(function, options, records.get(0))) {
      if (!enrol(calls, round)) {
        return;
      }
      for (Call<T, O> call = round.nextEnded(); call != null; call = round.nextEnded()) {
        if (!survives(call)) {
          return;
        }
      }
    }
    calls.forEach(this::emit);
  }

  private boolean enrol(List<Call<T, O>> calls, Round<T, O> round) {
    Map<ByteBuffer, Call<T, O>> lastOfKey = new HashMap<>();
    for (Call<T, O> call : calls) {
      Call<T, O> before = null;
      if (byKey != null) {
        byte[] key = keyOf(call.record.value(), byKey);
        if (key == null) {
          if (!TurnHandler.giveUp(
              call.record, new IllegalArgumentException(Caller.UNUSABLE_KEY), 1)) {
            return false;
          }
          continue;
        }
        before = lastOfKey.put(ByteBuffer.wrap(key), call);
      }
      if (before == null) {
        round.add(call);
      } else {
        before.successor = call;
      }
    }
    return true;
  }

  private void emit(Call<T, O> call) {
    try {
      if (call.result != null) {
        out.emitFrom(call.record, call.result);
      }
    } catch (RuntimeException refusedByItsCodec) {
      TurnHandler.giveUp(call.record, refusedByItsCodec, call.tries);
    }
  }

  private static boolean survives(Call<?, ?> call) {
    return call.failure == null
        || TurnHandler.giveUp(call.record, call.failure, call.failures + call.timeOuts);
  }

  private static byte @Nullable [] keyOf(Object record, Routing byKey) {
    Object key = requireNonNull(byKey.key()).apply(record);
    try {
      byte[] bytes = key == null ? null : requireNonNull(byKey.keys()).toBytes(key);
      return bytes == null || bytes.length > Keys.MAX_BYTES ? null : bytes;
    } catch (CodecException unencodable) {
      return null;
    }
  }
}
