package dev.apus.support;

import dev.apus.codec.Codec;
import dev.apus.connector.Mark;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.util.Map;

/** Has a sink keep marks, and check them, as the connectors do. */
public record MarkedSink<T, S>(Sink<T, S> inner, Map<String, Mark> marks)
    implements Sink<T, MarkedSink.Staged> {
  public record Staged(long epoch, byte[] inner) {}

  @Override
  public Codec<Staged> stagedCodec() {
    return Codec.ofRecord(Staged.class);
  }

  @Override
  public SinkWriter<T, Staged> open(SinkContext context) throws Exception {
    String writer = context.jobId() + "/" + context.step() + "/" + context.subtask();
    context.checkMark(marks.getOrDefault(writer, Mark.NONE), "the map of marks");
    SinkWriter<T, S> to = inner.open(context);
    return new SinkWriter<>() {
      @Override
      public void write(T record) throws Exception {
        to.write(record);
      }

      @Override
      public Staged prepare(long epoch) throws Exception {
        return new Staged(epoch, inner.stagedCodec().toBytes(to.prepare(epoch)));
      }

      @Override
      public void publish(Staged staged) throws Exception {
        Mark mark = new Mark(context.generation(), staged.epoch());
        if (mark.isAfter(marks.getOrDefault(writer, Mark.NONE))) {
          to.publish(inner.stagedCodec().fromBytes(staged.inner()));
          marks.put(writer, mark);
        }
      }
    };
  }
}
