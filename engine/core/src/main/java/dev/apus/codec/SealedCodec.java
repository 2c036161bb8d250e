package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.shape.Variants;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Stores a member of a sealed interface as its simple name and its fields. */
final class SealedCodec<T> implements Codec<T>, Variants {
  private record Variant<T>(Class<?> type, byte[] tag, Codec<T> codec) {}

  final Class<T> declared;
  private final String name;
  private final Map<String, Variant<T>> byName = new TreeMap<>();
  private final Map<Class<?>, Variant<T>> byClass = new HashMap<>();
  private final Schema schema;
  private final boolean immutable;

  SealedCodec(Class<T> type, List<RecordCodec<?>> given, Derivation derivation) {
    declared = type;
    name = type.getSimpleName();
    if (!type.isSealed() || !type.isInterface()) {
      throw new CodecException(type.getName() + " is not a sealed interface");
    }
    for (RecordCodec<?> codec : given) {
      Class<?> member = ((ComposedRecordCodec<?>) codec).type();
      if (!type.isAssignableFrom(member)) {
        throw new CodecException(member.getName() + " is no member of " + name);
      }
      add(member, codec);
    }
    addMembersOf(type, derivation);
    schema =
        new ShapeSchema(
            new Shape.Union(
                name,
                byName.values().stream()
                    .map(member -> (Shape.Struct) ShapeSchema.shapeOf(member.codec()))
                    .toList()));
    immutable = byName.values().stream().allMatch(member -> member.codec().isImmutable());
  }

  @Override
  public void encode(T value, Encoder out) {
    Variant<T> member = memberOf(value);
    out.writeRaw(member.tag(), 0, member.tag().length);
    member.codec().encode(value, out);
  }

  @Override
  public T decode(Decoder in) {
    String tag = in.readString();
    Variant<T> member = byName.get(tag);
    if (member == null) {
      throw in.damaged(name + " has no member " + tag);
    }
    return member.codec().decode(in);
  }

  @Override
  public boolean isDeterministic() {
    return byName.values().stream().allMatch(member -> member.codec().isDeterministic());
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean isImmutable() {
    return immutable;
  }

  @Override
  public T copy(T value) {
    return immutable ? value : memberOf(value).codec().copy(value);
  }

  @Override
  public List<?> members() {
    return byName.values().stream().map(Variant::codec).toList();
  }

  private Variant<T> memberOf(T value) {
    Class<?> type = Nulls.refuse(value, "The value").getClass();
    Variant<T> member = byClass.get(type);
    if (member == null) {
      throw new CodecException(type.getName() + " is no member of " + name);
    }
    return member;
  }

  private void addMembersOf(Class<?> sealed, Derivation derivation) {
    for (Class<?> type : sealed.getPermittedSubclasses()) {
      if (type.isSealed() && type.isInterface()) {
        addMembersOf(type, derivation);
      } else if (!type.isRecord()) {
        throw new CodecException(
            name
                + " permits "
                + type.getName()
                + ", which is not a record. Make it one, or write a codec for "
                + name
                + ".");
      } else if (!byClass.containsKey(type)) {
        add(type, derivation.codecOfMember(type));
      }
    }
  }

  @SuppressWarnings("unchecked") // A member's codec is only given values of the member's class.
  private void add(Class<?> type, Codec<?> codec) {
    String tag = type.getSimpleName();
    Variant<T> member = new Variant<>(type, Codec.STRING.toBytes(tag), (Codec<T>) codec);
    Variant<T> rival = byName.put(tag, member);
    if (rival != null) {
      throw new CodecException(
          "%s has two members named %s (%s and %s). They are stored by simple name, so rename one."
              .formatted(name, tag, rival.type().getName(), type.getName()));
    }
    byClass.put(type, member);
  }
}
