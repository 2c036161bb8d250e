package dev.apus.internal.execution.state;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.schema.SchemaText;
import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.state.SortedKeys;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.Unchecked;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads states without the job's code. Each is declared to hold text, with a migration from every
 * type that it was stored as, so that the ordinary store can load, spill and pass over it.
 */
public final class StateText {
  private static final Codec<String> TEXT =
      new TextCodec(Schema.opaque("apus.text"), Decoder::readString);

  /** How long entries live is not stored, and nothing here asks whether they still do. */
  private static final Duration ANY_LIFE = Duration.ofDays(1);

  /** Only {@link #TEXT} is ever asked to write. */
  private record TextCodec(Schema schema, Function<Decoder, String> read) implements Codec<String> {
    @Override
    public void encode(String text, Encoder out) {
      out.writeString(text);
    }

    @Override
    public String decode(Decoder in) {
      return read.apply(in);
    }
  }

  private StateText() {}

  public static List<StateDescriptor> descriptors(List<StateSchema> stored) {
    return stored.stream()
        .collect(groupingBy(StateSchema::name, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .map(StateText::descriptor)
        .toList();
  }

  public static String ofKey(Schema schema, byte[] key) {
    try {
      return alone(schema, new Decoder(key));
    } catch (CodecException e) {
      throw Damage.inJournal("a key", e);
    }
  }

  /** What a cell holds in a slot of one of the {@link #descriptors}. */
  public static Optional<String> of(StateSlot slot, Cell cell) {
    Object content = slot.contentOf(cell);
    if (content == null || (content instanceof CollectionContent entries && entries.size() == 0)) {
      return Optional.empty();
    }
    if (content instanceof ListContent list) {
      return Optional.of(bracketed(list.elements().stream().map(StateText::entry)));
    }
    if (content instanceof MapContent map) {
      Codec<?> keys = requireNonNull(slot.descriptor.keys());
      Stream.Builder<String> entries = Stream.builder();
      map.entries.forEach((key, value) -> entries.add(keyOfEntry(keys, key) + ": " + entry(value)));
      return Optional.of(braced(entries.build()));
    }
    if (content instanceof TimelineContent timeline) {
      return Optional.of(
          braced(
              IntStream.range(0, timeline.size())
                  .mapToLong(timeline::get)
                  .mapToObj(time -> time + ": " + entry(requireNonNull(timeline.valueOf(time))))));
    }
    return Optional.of(entry(content));
  }

  /** What a {@link StateView} has read from a running job, in the same words. */
  public static String of(StateView view, Object state) {
    StateDescriptor declared = view.descriptor();
    Codec<Object> values = Codecs.unframed(declared.codec());
    return switch (declared.kind().shape()) {
      case LIST -> bracketed(((List<?>) state).stream().map(element -> textOf(element, values)));
      case MAP -> {
        Codec<Object> keys = Codecs.erased(requireNonNull(declared.keys()));
        yield textOf(
            state,
            Codecs.erased(SortedKeys.unwrapped(keys)),
            comparing(keys::toBytes, Arrays::compareUnsigned),
            values);
      }
      case TIMELINE -> textOf(state, Codec.LONG, Comparator.<Long>naturalOrder(), values);
      default -> alone(values.schema(), new Decoder(values.toBytes(state)));
    };
  }

  private static <K> String textOf(
      Object map, Codec<K> keys, Comparator<K> order, Codec<Object> values) {
    return braced(
        Unchecked.<Map<K, Object>>cast(map).entrySet().stream()
            .sorted(Map.Entry.comparingByKey(order))
            .map(pair -> textOf(pair.getKey(), keys) + ": " + textOf(pair.getValue(), values)));
  }

  private static <T> String textOf(T value, Codec<T> codec) {
    return SchemaText.render(codec.schema(), new Decoder(codec.toBytes(value)));
  }

  private static StateDescriptor descriptor(List<StateSchema> forms) {
    StateSchema last = forms.get(forms.size() - 1);
    return new StateDescriptor(
        last.name(),
        last.kind(),
        Codecs.erased(TEXT),
        last.keys().map(keys -> new TextCodec(keys, readerOfKeys(keys))).orElse(null),
        last.expiry()
            .map(domain -> new StateDescriptor.Expiry(ANY_LIFE, domain, false))
            .orElse(null),
        forms.stream().<StateDescriptor.Upgrade<?>>map(StateText::toText).toList(),
        null);
  }

  private static StateDescriptor.Upgrade<String> toText(StateSchema form) {
    Schema schema = form.values();
    boolean isAlone = form.kind().shape() == StateKind.Structure.VALUE;
    TextCodec reader =
        new TextCodec(schema, in -> isAlone ? alone(schema, in) : SchemaText.render(schema, in));
    return new StateDescriptor.Upgrade<>(Codecs.framed(reader), text -> text);
  }

  /** A string needs no quotes where nothing else is in its field. */
  private static String alone(Schema schema, Decoder in) {
    return Codecs.shapeOf(schema) == Shape.Scalar.STRING
        ? in.readString()
        : SchemaText.render(schema, in);
  }

  private static Function<Decoder, String> readerOfKeys(Schema keys) {
    return SortedKeys.withSchema(keys)
        .<Function<Decoder, String>>map(
            sorted -> in -> textOf(sorted.decode(in), Codecs.erased(sorted.keys())))
        .orElse(in -> SchemaText.render(keys, in));
  }

  private static Object keyOfEntry(Codec<?> keys, byte[] key) {
    try {
      return keys.fromBytes(key);
    } catch (CodecException e) {
      throw Damage.inJournal("a key of a map", e);
    }
  }

  private static String entry(Object stored) {
    return (String) (stored instanceof Timestamped stamped ? stamped.value() : stored);
  }

  private static String bracketed(Stream<String> elements) {
    return elements.collect(joining(", ", "[", "]"));
  }

  private static String braced(Stream<String> entries) {
    return entries.collect(joining(", ", "{", "}"));
  }
}
