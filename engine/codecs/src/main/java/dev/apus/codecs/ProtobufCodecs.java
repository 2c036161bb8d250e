package dev.apus.codecs;

import com.google.protobuf.Message;
import dev.apus.codec.Codec;

/** Codecs for Protobuf messages. They need {@code com.google.protobuf:protobuf-java}. */
public final class ProtobufCodecs {
  private ProtobufCodecs() {}

  /**
   * Stores messages of the prototype's type, such as {@code Order.getDefaultInstance()} or a {@code
   * DynamicMessage}. The type's full name is the format's identity, and its fields evolve by
   * Protobuf's rules.
   */
  public static <M extends Message> Codec<M> of(M prototype) {
    return new ProtobufCodec<>(prototype);
  }
}
