package dev.apus.internal.execution.async;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.CodecException;
import dev.apus.function.Handler;
import dev.apus.function.Message;
import dev.apus.internal.execution.failure.OutageWait;
import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.model.graph.AsyncCall;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.sharding.KeyWords;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The handler behind {@code callAsync}. No call outlasts its turn, so nothing of one is stored. */
public final class AsyncHandler<T, O> implements Handler<List<Message<T>>> {
  /** What the handler needs of its step. It gets all the batches of a turn in one call. */
  public interface Host {
    SubtaskThread thread();

    /**
     * Begins a wait in the current call. An outage that the handler throws restarts the subtask.
     */
    OutageWait newWait();

    /**
     * Has one record of the current call dealt with as a failed call is, when the handler returns.
     *
     * @return whether the job survives that. If not, the handler should return at once
     */
    boolean giveUp(Message<?> record, Throwable failure, int tries);
  }

  /** A record that has no answer can only be judged beside others. */
  private static final int LEAST_RECORDS_WANTED = 64;

  private final AsyncCall<T, O> spec;
  private final Host host;

  public AsyncHandler(AsyncCall<T, O> spec, Host host) {
    this.spec = spec;
    this.host = host;
  }

  /** How many records a turn takes if they are waiting, however long its call then lasts. */
  public int recordsWanted() {
    return Math.max(LEAST_RECORDS_WANTED, spec.options().concurrency());
  }

  @Override
  public void handle(List<Message<T>> records) throws InterruptedException {
    List<AsyncRequest<T, O>> calls = new ArrayList<>(records.size());
    records.forEach(record -> calls.add(new AsyncRequest<>(record, calls.size())));
    try (AsyncBatch<T, O> batch = new AsyncBatch<>(spec, host)) {
      if (!enqueue(calls, batch)) {
        return;
      }
      for (AsyncRequest<T, O> call = batch.nextEnded(); call != null; call = batch.nextEnded()) {
        if (!survives(call)) {
          return;
        }
      }
    }
    calls.forEach(this::emit);
  }

  private boolean enqueue(List<AsyncRequest<T, O>> calls, AsyncBatch<T, O> batch) {
    Map<ByteBuffer, AsyncRequest<T, O>> lastOfKey = new HashMap<>();
    for (AsyncRequest<T, O> call : calls) {
      AsyncRequest<T, O> before = null;
      if (spec.byKey() != null) {
        byte[] key = keyOf(call.record.value(), spec.byKey());
        if (key == null) {
          if (!host.giveUp(call.record, new IllegalArgumentException(KeyWords.UNUSABLE), 1)) {
            return false;
          }
          continue;
        }
        before = lastOfKey.put(ByteBuffer.wrap(key), call);
      }
      if (before == null) {
        batch.add(call);
      } else {
        before.precede(call);
      }
    }
    return true;
  }

  private void emit(AsyncRequest<T, O> call) {
    try {
      if (call.result != null) {
        spec.out().emitFrom(call.record, call.result);
      }
    } catch (RuntimeException refusedByItsCodec) {
      host.giveUp(call.record, refusedByItsCodec, call.tries);
    }
  }

  private boolean survives(AsyncRequest<?, ?> call) {
    return call.failure == null
        || host.giveUp(call.record, call.failure, call.failures + call.timeOuts);
  }

  private static byte @Nullable [] keyOf(Object record, Routing byKey) {
    Object key = requireNonNull(byKey.key()).apply(record);
    try {
      byte[] bytes = key == null ? null : requireNonNull(byKey.keys()).toBytes(key);
      return bytes == null || bytes.length > KeyWords.MAX_BYTES ? null : bytes;
    } catch (CodecException unencodable) {
      return null;
    }
  }
}
