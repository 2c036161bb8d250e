package dev.apus.internal.contracts.layout;

import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.shape.RecordField;
import dev.apus.internal.contracts.shape.RecordLayout;
import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.shape.Wrapper;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value within a {@link FlatLayout}, or one that a {@link ValueHasher} takes apart. Parts are
 * equal if they lay the same types out alike.
 */
public sealed interface FlatPart {
  Class<?> type();

  /** With any, it can only be hashed. */
  default int texts() {
    return 0;
  }

  int words();

  /** Of type {@code (ValueHasher, type) void}. */
  MethodHandle hasher();

  /** Of type {@code (type) void}. It throws for a value that cannot be encoded. */
  default MethodHandle checker() {
    return type().isPrimitive()
        ? MethodHandles.empty(methodType(void.class, type()))
        : Scalars.method(Objects.class, "requireNonNull", Object.class)
            .asType(methodType(void.class, type()));
  }

  /** Of type {@code (type, long[], int) void}, for a part so many words into the value. */
  MethodHandle packer(int offset);

  /** Of type {@code (long[], int) type}. */
  MethodHandle unpacker(int offset);

  /** A codec of a class that is no record, but can be taken apart as one. */
  interface HasPart {
    @Nullable FlatPart part();
  }

  /** Returns null if the codec's values are collections, or only the codec knows their parts. */
  static @Nullable FlatPart of(Codec<?> codec, Class<?> declared) {
    if (codec instanceof HasPart own) {
      return own.part();
    }
    if (codec instanceof RecordLayout.HasLayout source) {
      return Composite.of(source.layout());
    }
    if (codec instanceof Wrapper optional && optional.kind() == Wrapper.Kind.OPTIONAL) {
      FlatPart content = of(Codecs.erased(optional.content()), Object.class);
      return content == null ? null : new Maybe(content, /* isOptional= */ true);
    }
    if (Codec.STRING.equals(codec)) {
      return new TextPart();
    }
    boolean isEnum = declared.isEnum() && Codecs.shapeOf(codec) instanceof Shape.Enumeration;
    return isEnum ? Constant.of(declared) : Scalars.partOf(codec);
  }

  /** A string, which has no words. */
  record TextPart() implements FlatPart {
    @Override
    public Class<?> type() {
      return String.class;
    }

    @Override
    public int texts() {
      return 1;
    }

    @Override
    public int words() {
      return 0;
    }

    @Override
    public MethodHandle hasher() {
      return Scalars.method(ValueHasher.class, "addText", String.class);
    }

    @Override
    public MethodHandle packer(int offset) {
      throw new IllegalStateException("Text has no words");
    }

    @Override
    public MethodHandle unpacker(int offset) {
      throw new IllegalStateException("Text has no words");
    }
  }

  /** A primitive. */
  record Word(Class<?> type) implements FlatPart {
    private static final MethodHandle GET =
        Scalars.method(Word.class, "get", long[].class, int.class, int.class);
    private static final MethodHandle PUT =
        Scalars.method(Word.class, "put", long.class, long[].class, int.class, int.class);

    @Override
    public int words() {
      return 1;
    }

    @Override
    public MethodHandle packer(int offset) {
      return filterArguments(insertArguments(PUT, 3, offset), 0, Scalars.toWord(type));
    }

    @Override
    public MethodHandle unpacker(int offset) {
      return filterReturnValue(insertArguments(GET, 2, offset), Scalars.fromWord(type));
    }

    @Override
    public MethodHandle hasher() {
      return filterArguments(
          Scalars.method(ValueHasher.class, "addWord", long.class), 1, Scalars.toWord(type));
    }

    static long get(long[] words, int at, int offset) {
      return words[at + offset];
    }

    static void put(long word, long[] words, int at, int offset) {
      words[at + offset] = word;
    }
  }

  /** An enum, by the hash code of its name, which adding or moving a constant does not change. */
  record Constant(Class<?> type) implements FlatPart {
    private static final FlatPart HASH = new Word(int.class);

    /** Returns null if two names have one hash code. */
    static @Nullable Constant of(Class<?> type) {
      int[] hashes = hashesOf(type.getEnumConstants());
      return IntStream.of(hashes).distinct().count() == hashes.length ? new Constant(type) : null;
    }

    @Override
    public int words() {
      return 1;
    }

    @Override
    public MethodHandle packer(int offset) {
      return filterArguments(HASH.packer(offset), 0, toHash());
    }

    @Override
    public MethodHandle hasher() {
      return filterArguments(HASH.hasher(), 1, toHash());
    }

    @Override
    public MethodHandle unpacker(int offset) {
      Object[] sorted = type.getEnumConstants();
      Arrays.sort(sorted, Comparator.comparingInt(Constant::hashOf));
      MethodHandle search =
          Scalars.method(Arrays.class, "binarySearch", int[].class, int.class)
              .bindTo(hashesOf(sorted));
      MethodHandle constant = MethodHandles.arrayElementGetter(type.arrayType()).bindTo(sorted);
      return filterReturnValue(HASH.unpacker(offset), filterReturnValue(search, constant));
    }

    private MethodHandle toHash() {
      MethodHandle ordinal =
          Scalars.method(Enum.class, "ordinal").asType(methodType(int.class, type));
      MethodHandle hash =
          MethodHandles.arrayElementGetter(int[].class).bindTo(hashesOf(type.getEnumConstants()));
      return filterReturnValue(ordinal, hash);
    }

    private static int[] hashesOf(Object[] constants) {
      return Stream.of(constants).mapToInt(Constant::hashOf).toArray();
    }

    private static int hashOf(Object constant) {
      return ((Enum<?>) constant).name().hashCode();
    }
  }

  /**
   * An optional or a value that may be null: a word that says if it is there, and then the value.
   */
  record Maybe(FlatPart content, boolean isOptional) implements FlatPart {
    private static final FlatPart FLAG = new Word(boolean.class);

    @Override
    public Class<?> type() {
      return isOptional ? Optional.class : Object.class;
    }

    @Override
    public int words() {
      return 1 + content.words();
    }

    @Override
    public MethodHandle packer(int offset) {
      MethodType ofAny = methodType(void.class, Object.class, long[].class, int.class);
      MethodHandle isThere = Scalars.method(Objects.class, "nonNull", Object.class);
      MethodHandle zeros =
          Scalars.method(
              Maybe.class, "clear", Object.class, long[].class, int.class, int.class, int.class);
      MethodHandle packer =
          MethodHandles.foldArguments(
              MethodHandles.guardWithTest(
                  isThere,
                  content.packer(offset + 1).asType(ofAny),
                  insertArguments(zeros, 3, offset, words())),
              filterArguments(FLAG.packer(offset), 0, isThere));
      return unwrapping(packer, 0);
    }

    @Override
    public int texts() {
      return content.texts();
    }

    @Override
    public MethodHandle hasher() {
      MethodType ofAny = methodType(void.class, ValueHasher.class, Object.class);
      MethodHandle isThere = Scalars.method(Objects.class, "nonNull", Object.class);
      MethodHandle ifThere =
          MethodHandles.guardWithTest(
              MethodHandles.dropArguments(isThere, 0, ValueHasher.class),
              content.hasher().asType(ofAny),
              MethodHandles.empty(ofAny));
      return unwrapping(
          MethodHandles.foldArguments(ifThere, filterArguments(FLAG.hasher(), 1, isThere)), 1);
    }

    @Override
    public MethodHandle unpacker(int offset) {
      MethodType ofAny = methodType(Object.class, long[].class, int.class);
      MethodHandle orNull =
          MethodHandles.guardWithTest(
              FLAG.unpacker(offset),
              content.unpacker(offset + 1).asType(ofAny),
              MethodHandles.empty(ofAny));
      MethodHandle wrap = Scalars.method(Optional.class, "ofNullable", Object.class);
      return isOptional ? filterReturnValue(orNull, wrap) : orNull;
    }

    @Override
    public MethodHandle checker() {
      MethodType ofAny = methodType(void.class, Object.class);
      return unwrapping(
          MethodHandles.guardWithTest(
              Scalars.method(Objects.class, "nonNull", Object.class),
              content.checker().asType(ofAny),
              MethodHandles.empty(ofAny)),
          0);
    }

    private MethodHandle unwrapping(MethodHandle takesNull, int argument) {
      MethodHandle orElse = Scalars.method(Optional.class, "orElse", Object.class);
      return isOptional
          ? filterArguments(takesNull, argument, insertArguments(orElse, 1, (Object) null))
          : takesNull;
    }

    static void clear(@Nullable Object absent, long[] words, int at, int offset, int count) {
      Arrays.fill(words, at + offset, at + offset + count, 0);
    }
  }

  /** A record, or a class of the JDK that is taken apart as one. */
  record Composite(Class<?> type, List<FlatPart> parts, Handles handles) implements FlatPart {
    /** They follow from the type, so they have no say in whether parts are equal. */
    record Handles(List<MethodHandle> accessors, MethodHandle constructor) {
      @Override
      public boolean equals(Object other) {
        return other instanceof Handles;
      }

      @Override
      public int hashCode() {
        return 0;
      }
    }

    public Composite(
        Class<?> type, List<FlatPart> parts, List<MethodHandle> accessors, MethodHandle factory) {
      this(type, parts, new Handles(accessors, factory));
    }

    static @Nullable Composite of(RecordLayout<?> record) {
      List<FlatPart> parts = new ArrayList<>();
      for (RecordField field : record.fields()) {
        FlatPart part = FlatPart.of(Codecs.erased(field.codec()), field.type());
        if (part == null) {
          return null;
        }
        parts.add(field.nullable() ? new Maybe(part, /* isOptional= */ false) : part);
      }
      List<MethodHandle> accessors = record.fields().stream().map(RecordField::accessor).toList();
      return parts.isEmpty()
          ? null
          : new Composite(record.type(), parts, accessors, record.constructor());
    }

    @Override
    public int words() {
      return parts.stream().mapToInt(FlatPart::words).sum();
    }

    @Override
    public MethodHandle packer(int offset) {
      return joined(
          0,
          parts.size(),
          i -> filterArguments(parts.get(i).packer(offsetOf(i, offset)), 0, accessor(i)));
    }

    @Override
    public int texts() {
      return parts.stream().mapToInt(FlatPart::texts).sum();
    }

    @Override
    public MethodHandle hasher() {
      return joined(0, parts.size(), i -> filterArguments(parts.get(i).hasher(), 1, accessor(i)));
    }

    @Override
    public MethodHandle unpacker(int offset) {
      MethodHandle whole = handles.constructor;
      for (int i = parts.size() - 1; i >= 0; i--) {
        MethodHandle part = parts.get(i).unpacker(offsetOf(i, offset));
        part = part.asType(part.type().changeReturnType(whole.type().parameterType(i)));
        whole = MethodHandles.collectArguments(whole, i, part);
      }
      // Each part has asked for the words and the place, and gets the same.
      int[] arguments = IntStream.range(0, 2 * parts.size()).map(i -> i % 2).toArray();
      return MethodHandles.permuteArguments(
          whole, methodType(type, long[].class, int.class), arguments);
    }

    @Override
    public MethodHandle checker() {
      return joined(0, parts.size(), i -> filterArguments(parts.get(i).checker(), 0, accessor(i)));
    }

    /** Joins the parts as a balanced tree, so that wide records stay within the inlining depth. */
    private static MethodHandle joined(int from, int to, IntFunction<MethodHandle> ofPart) {
      int middle = (from + to) / 2;
      return to - from == 1
          ? ofPart.apply(from)
          : MethodHandles.foldArguments(joined(middle, to, ofPart), joined(from, middle, ofPart));
    }

    private MethodHandle accessor(int part) {
      return handles.accessors.get(part).asType(methodType(parts.get(part).type(), type));
    }

    private int offsetOf(int part, int offset) {
      return offset + parts.stream().limit(part).mapToInt(FlatPart::words).sum();
    }
  }
}
