package dev.apus.codecs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption.NamePart;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import dev.apus.codec.Codec;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

class ProtobufCodecsTest extends CodecContract<Struct> {
  public static final class Probe implements Callable<Boolean> {
    @Override
    public Boolean call() {
      Struct empty = Struct.getDefaultInstance();
      Codec<Struct> codec = ProtobufCodecs.of(empty);
      return codec.fromBytes(codec.toBytes(empty)).equals(empty);
    }
  }

  @Override
  Class<Probe> probe() {
    return Probe.class;
  }

  @Override
  List<Class<?>> libraries() {
    return List.of(Message.class);
  }

  @Override
  Codec<Struct> codec() {
    return ProtobufCodecs.of(Struct.getDefaultInstance());
  }

  @Override
  Struct value(String... keys) {
    Struct.Builder struct = Struct.newBuilder();
    for (String key : keys) {
      struct.putFields(key, Value.newBuilder().setStringValue(key).build());
    }
    return struct.build();
  }

  @Override
  String[] keys(Struct value) {
    return value.getFieldsMap().keySet().toArray(String[]::new);
  }

  @Test
  void sortsTheMapsOfDynamicMessages() throws Exception {
    Descriptor type = Struct.getDescriptor();
    DynamicMessage one = DynamicMessage.parseFrom(type, nest(value("a", "b")).toByteArray());
    DynamicMessage other = DynamicMessage.parseFrom(type, nest(value("b", "a")).toByteArray());
    Codec<DynamicMessage> codec = ProtobufCodecs.of(one);
    assertThat(codec.toBytes(one)).isEqualTo(codec.toBytes(other));
    assertThat(codec.fromBytes(codec.toBytes(other))).isEqualTo(one);
  }

  @Test
  void readsDeepMessages() {
    Struct deep = value("a");
    for (int i = 0; i < 50; i++) {
      deep = nest(deep);
    }
    assertThat(codec().fromBytes(codec().toBytes(deep))).isEqualTo(deep);
  }

  @Test
  void readsStateAfterAFieldIsAdded() throws Exception {
    DynamicMessage old = meter("total");
    DynamicMessage next = meter("total", "peak");
    run(ProtobufCodecs.of(old), old, (a, b) -> a);
    assertThat(run(ProtobufCodecs.of(next), next, (a, b) -> a))
        .isEqualTo(
            next.toBuilder()
                .clearField(next.getDescriptorForType().findFieldByName("peak"))
                .build());
  }

  @Test
  void refusesIncompleteMessagesAndOtherTypes() {
    Codec<Message> codec = ProtobufCodecs.of(NamePart.getDefaultInstance());
    refused(() -> codec.toBytes(NamePart.newBuilder().buildPartial()), "name_part");
    refused(() -> codec.toBytes(value()), "google.protobuf.Struct");
    assertThat(codec.schema()).isNotEqualTo(codec().schema());
  }

  private static Struct nest(Struct inner) {
    return Struct.newBuilder()
        .putFields("inner", Value.newBuilder().setStructValue(inner).build())
        .build();
  }

  private static DynamicMessage meter(String... fields) throws Exception {
    DescriptorProto.Builder proto = DescriptorProto.newBuilder().setName("Meter");
    for (int i = 0; i < fields.length; i++) {
      proto
          .addFieldBuilder()
          .setName(fields[i])
          .setNumber(i + 1)
          .setType(FieldDescriptorProto.Type.TYPE_INT64);
    }
    FileDescriptorProto file = FileDescriptorProto.newBuilder().addMessageType(proto).build();
    Descriptor type =
        FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().get(0);
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    type.getFields().forEach(field -> message.setField(field, 12L));
    return message.build();
  }
}
