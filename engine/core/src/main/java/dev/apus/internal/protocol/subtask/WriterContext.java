package dev.apus.internal.protocol.subtask;

import dev.apus.ApusException;
import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import dev.apus.internal.execution.step.SinkCalls;
import java.util.Optional;

/** See {@link SinkContext}. */
record WriterContext(SubtaskSpec spec, long claim, SinkDestination destination, SinkCalls calls)
    implements SinkContext {
  @Override
  public String job() {
    return spec.plan().graph().name();
  }

  @Override
  public String jobId() {
    return spec.sinkId();
  }

  @Override
  public String step() {
    return spec.stage().sink().orElseThrow().name();
  }

  @Override
  public int generation() {
    return spec.plan().generation();
  }

  @Override
  public int subtask() {
    return spec.subtask();
  }

  @Override
  public int parallelism() {
    return spec.stage().parallelism();
  }

  @Override
  public String id() {
    String id = calls.id();
    if (id == null) {
      throw new ApusException(
          "Sink '"
              + step()
              + "' reads an id that it did not ask for. Override readsIds, and read ids in write.");
    }
    return id;
  }

  @Override
  public Mark lastPublished() {
    return destination.state().published();
  }

  @Override
  public void checkMark(Mark found, String place) {
    destination.checkMark(found, place);
  }

  @Override
  public void disagree(String finding) {
    destination.disagree(finding);
  }

  @Override
  public Optional<Position> position() {
    return calls.position();
  }
}
