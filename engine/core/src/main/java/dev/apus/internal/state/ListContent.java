package dev.apus.internal.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A list that only grows. Any other change replaces it with a new one. */
public final class ListContent implements Collected {
  public final List<Object> elements = new ArrayList<>();
  private int written;

  @Override
  public int size() {
    return elements.size();
  }

  @Override
  public boolean isNew() {
    return written == 0;
  }

  @Override
  public void writeAll(BiConsumer<Object, Encoder> values, Encoder out) {
    writeFrom(0, values, out);
  }

  @Override
  public void writeChanges(BiConsumer<Object, Encoder> values, Encoder out) {
    writeFrom(written, values, out);
  }

  @Override
  public void read(Function<Decoder, Object> values, Decoder in) {
    for (int remaining = in.readCount(); remaining > 0; remaining--) {
      elements.add(values.apply(in));
    }
  }

  @Override
  public void markWritten() {
    written = elements.size();
  }

  private void writeFrom(int first, BiConsumer<Object, Encoder> values, Encoder out) {
    out.writeCount(elements.size() - first);
    for (Object element : elements.subList(first, elements.size())) {
      values.accept(element, out);
    }
  }
}
