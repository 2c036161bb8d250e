package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.time.Duration;

/**
 * Stands in for the files of a job that has had {@code --output} and now lacks it. It stops the job
 * at the first result that would be lost, and has the files' codec, so that they can come back.
 */
record ForgottenOutput<R, S>(Codec<S> stagedCodec) implements Sink<R, S>, SinkWriter<R, S> {
  /** As the files do, so that the job keeps the plan that suits them. */
  @Override
  public Duration linger() {
    return Duration.ofSeconds(1);
  }

  @Override
  public SinkWriter<R, S> open(SinkContext context) {
    return this;
  }

  @Override
  public void write(R record) {
    throw refusal();
  }

  @Override
  public S prepare(long epoch) {
    throw refusal();
  }

  @Override
  public void publish(S staged) {
    throw refusal();
  }

  private static ApusException refusal() {
    return new ApusException(
        "This job has written its results to files, and has more that would be lost. Give it --output again."
            + " To have it only count them, stop it cleanly, and then give it --no-output.");
  }
}
