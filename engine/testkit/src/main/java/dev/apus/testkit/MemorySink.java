package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Sinks;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.Unchecked;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Stands in for a sink. It takes each delivery once, and outlives every crash. */
final class MemorySink {
  final String name;
  final Codec<Object> codec;
  final List<Object> records = new ArrayList<>();
  private final Set<String> deliveries = new HashSet<>();

  MemorySink(String name, Codec<Object> codec) {
    this.name = name;
    this.codec = codec;
  }

  Sink<Object, Object> connector() {
    return Unchecked.cast(Sinks.delivering(codec, this::take));
  }

  <T> T cast(Object record, Class<T> type) {
    if (!type.isInstance(record)) {
      throw new ApusException(
          "Sink '%s' has %s, which is not a %s. Ask for a %s."
              .formatted(name, Display.of(record), type.getName(), record.getClass().getName()));
    }
    return type.cast(record);
  }

  private void take(Sinks.Delivery<Object> delivery) {
    if (deliveries.add(delivery.id())) {
      records.addAll(delivery.records());
    }
  }
}
