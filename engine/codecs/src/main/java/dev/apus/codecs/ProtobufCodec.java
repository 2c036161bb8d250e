package dev.apus.codecs;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a message by Protobuf's deterministic serialization. */
final class ProtobufCodec<M extends Message> extends LibraryCodec<M> {
  private final Descriptor type;
  private final Parser<M> parser;

  @SuppressWarnings("unchecked") // A message's parser makes messages of its own class.
  ProtobufCodec(M prototype) {
    super(
        "protobuf:" + prototype.getDescriptorForType().getFullName(),
        "Pass a complete message of the codec's type.",
        "If the type has changed, keep its field numbers and types, and add no required field.");
    type = prototype.getDescriptorForType();
    parser = (Parser<M>) prototype.getParserForType();
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  /** An {@code Any} holds bytes that its maker serialized, in any order. */
  @Override
  public boolean isDeterministic() {
    return !holdsAny(type, new HashSet<>());
  }

  @Override
  byte[] write(M value) throws IOException {
    if (!value.getDescriptorForType().equals(type)) {
      throw new IOException(
          "the message has another descriptor, " + value.getDescriptorForType().getFullName());
    }
    if (!value.isInitialized()) {
      throw new IOException("required fields are missing: " + value.getInitializationErrorString());
    }
    Message message = withSortedMaps(value);
    byte[] bytes = new byte[message.getSerializedSize()];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.useDeterministicSerialization();
    message.writeTo(out);
    out.checkNoSpaceLeft();
    return bytes;
  }

  @Override
  M read(byte[] bytes) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(bytes);
    // Writing has no limit on depth, so the usual 100 would make stored messages unreadable.
    in.setRecursionLimit(Integer.MAX_VALUE);
    M message = parser.parseFrom(in);
    in.checkLastTagWas(0);
    return message;
  }

  private static boolean holdsAny(Descriptor type, Set<Descriptor> seen) {
    return type.getFullName().equals("google.protobuf.Any")
        || (seen.add(type)
            && type.getFields().stream()
                .filter(field -> field.getJavaType() == FieldDescriptor.JavaType.MESSAGE)
                .anyMatch(field -> holdsAny(field.getMessageType(), seen)));
  }

  /** Deterministic serialization sorts the maps of generated messages only. */
  private static Message withSortedMaps(Message message) {
    if (!(message instanceof DynamicMessage)) {
      return message;
    }
    Message.Builder sorted = message.toBuilder();
    for (Map.Entry<FieldDescriptor, Object> entry : message.getAllFields().entrySet()) {
      FieldDescriptor field = entry.getKey();
      if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
        continue;
      }
      if (entry.getValue() instanceof Message child) {
        sorted.setField(field, withSortedMaps(child));
        continue;
      }
      List<Message> children = new ArrayList<>();
      for (Object child : (List<?>) entry.getValue()) {
        children.add(withSortedMaps((Message) child));
      }
      if (field.isMapField()) {
        FieldDescriptor key = field.getMessageType().findFieldByNumber(1);
        children.sort(Comparator.comparing(pair -> pair.getField(key).toString()));
      }
      sorted.setField(field, children);
    }
    return sorted.buildPartial();
  }
}
