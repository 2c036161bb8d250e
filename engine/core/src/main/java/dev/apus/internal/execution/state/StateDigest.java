package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.util.Digests;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells whether a key's state has changed. It goes by bytes, as values need have no equality. */
public final class StateDigest {
  private StateDigest() {}

  /** The digest of what was just read of the current cell's state with this name. */
  public static byte[] of(StateAccess access, String name, Optional<?> read) {
    if (read.isEmpty()) {
      return new byte[0];
    }
    StateSlot slot =
        access.slots().stream()
            .filter(each -> each.descriptor.name().equals(name))
            .findFirst()
            .orElseThrow();
    Codec<Object> codec = slot.descriptor.codec();
    Encoder out = new Encoder();
    if (slot.shape == StateKind.Shape.VALUE) {
      // An aggregate's result has no codec, so its accumulator stands for it.
      Object stored = requireNonNull(slot.contentOf(requireNonNull(access.current())));
      codec.encode(slot.format.valueOf(stored), out);
    } else if (read.get() instanceof Map<?, ?> map) {
      Codec<Object> keys = Codecs.erased(requireNonNull(slot.descriptor.keys()));
      out.writeCount(map.size());
      map.forEach(
          (key, value) -> {
            keys.encode(key, out);
            codec.encode(value, out);
          });
    } else {
      List<?> list = (List<?>) read.get();
      out.writeCount(list.size());
      list.forEach(element -> codec.encode(element, out));
    }
    return Digests.sha256(out.array(), out.size());
  }
}
