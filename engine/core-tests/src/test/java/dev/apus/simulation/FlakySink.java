package dev.apus.simulation;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import java.time.Duration;
import java.util.Random;

/**
 * A sink that meets a few outages, at any of its calls. One in three lingers, and so is not fused
 * into the stage that feeds it.
 */
final class FlakySink<T, S> implements Sink<T, S> {
  private final Sink<T, S> inner;
  private final Random random;
  private final Duration linger;
  private int outagesLeft;

  FlakySink(Sink<T, S> inner, Random random) {
    this.inner = inner;
    this.random = random;
    linger = Duration.ofMillis(random.nextInt(3) == 0 ? 5 : 0);
    outagesLeft = random.nextInt(4);
  }

  @Override
  public Codec<S> stagedCodec() {
    return inner.stagedCodec();
  }

  @Override
  public Duration linger() {
    return linger;
  }

  @Override
  public SinkWriter<T, S> open(SinkContext context) throws Exception {
    mayFail(4);
    SinkWriter<T, S> to = inner.open(context);
    return new SinkWriter<>() {
      @Override
      public void write(T record) throws Exception {
        mayFail(30);
        to.write(record);
      }

      @Override
      public boolean isFull() {
        return random.nextInt(4) == 0;
      }

      @Override
      public S prepare(long epoch) throws Exception {
        mayFail(10);
        return to.prepare(epoch);
      }

      @Override
      public void publish(S staged) throws Exception {
        mayFail(6);
        to.publish(staged);
        mayFail(10);
      }
    };
  }

  private void mayFail(int odds) {
    if (outagesLeft > 0 && random.nextInt(odds) == 0) {
      outagesLeft--;
      throw new UnavailableException("It is down.", null);
    }
  }
}
