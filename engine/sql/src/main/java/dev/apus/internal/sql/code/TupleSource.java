package dev.apus.internal.sql.code;

import static java.lang.invoke.MethodType.methodType;
import static java.util.stream.Collectors.joining;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The source code of a class of tuples. Column 3 is the field c3, and n3 if it is null. */
record TupleSource(String name, List<Slot> slots) {
  /** A class with more fields has no flat form, and so needs no factory. */
  static final int MAX_FLAT_FIELDS = 64;

  /** Its name follows from how its columns are held, so that equal layouts share a class. */
  static TupleSource of(List<Slot> slots) {
    StringBuilder name = new StringBuilder("Tuple_");
    for (Slot slot : slots) {
      char letter = slot.type().storage().getSimpleName().charAt(0);
      name.append(slot.type() == SqlType.DECIMAL ? 'N' : letter)
          .append(slot.isNullable() ? "0" : "");
    }
    return new TupleSource(name.toString(), slots);
  }

  static boolean hasNullFlag(Slot slot) {
    return slot.isNullable() && slot.type().storage().isPrimitive();
  }

  static String boxed(SqlType type, String value) {
    return type.storage().isPrimitive() ? boxOf(type) + ".valueOf(" + value + ")" : value;
  }

  static String unboxed(SqlType type, String value) {
    String cast = "((" + boxOf(type) + ") " + value + ")";
    return type.storage().isPrimitive() ? cast + "." + type.storage() + "Value()" : cast;
  }

  /** The names of its fields, without the weight. */
  List<String> fields() {
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      fields.add("c" + i);
      if (hasNullFlag(slots.get(i))) {
        fields.add("n" + i);
      }
    }
    return fields;
  }

  String code() {
    return Stream.of(Tuple.class, Encoder.class, Decoder.class, Codec.class, BigDecimal.class)
            .map(Janino::importOf)
            .collect(joining())
        + """
        public final class %1$s extends Tuple {
          %2$s
          public Object get(int column) { switch (column) { %3$s } return null; }
          public long getLong(int column) { switch (column) { %4$s } return 0L; }
          protected void set(int column, Object value) { switch (column) { %5$s } }
          public void write(Encoder out) { %6$s }
          protected void read(Decoder in) { %7$s }
          protected Tuple blank() { return new %1$s(); }
          public boolean agreesInFirst(int count, Tuple other) {
            %1$s that = (%1$s) other;
            %8$s
            return true;
          }
          public int hashOfFirst(int count) { int hash = 0; %9$s return hash; }
          public boolean equals(Object other) {
            return other instanceof %1$s && agreesInFirst(Integer.MAX_VALUE, (Tuple) other);
          }
          public int hashCode() { return hashOfFirst(Integer.MAX_VALUE); }
          public String toString() { return "(" %10$s + ")"; }
          %11$s
        }
        """
            .formatted(
                name,
                each(
                    i -> "public %s c#;".formatted(typeOf(i)) + ifFlagged(i, "public boolean n#;")),
                each(i -> "case #: " + ifFlagged(i, "if (n#) { return null; }") + returning(i)),
                each(this::returningLong),
                each(this::setting),
                each(this::writing),
                each(this::reading),
                each(i -> "if (count == #) { return true; }" + comparing(i)),
                each(
                    i ->
                        "if (count == #) { return hash; } hash = hash * 0x01000193 + "
                            + hashOf(i)
                            + ";"),
                each(i -> i > MAX_FLAT_FIELDS ? "" : (i > 0 ? " + \", \"" : "") + " + get(#)"),
                fields().size() <= MAX_FLAT_FIELDS ? factory() : "");
  }

  private String factory() {
    return "public static %1$s of(%2$s long weight) { %1$s row = new %1$s(); %3$s row.weight = weight; return row; }"
        .formatted(
            name,
            each(i -> typeOf(i) + " c#, " + ifFlagged(i, "boolean n#, ")),
            each(i -> "row.c# = c#;" + ifFlagged(i, "row.n# = n#;")));
  }

  private String returning(int i) {
    return "return " + boxed(slots.get(i).type(), "c#") + ";";
  }

  private String returningLong(int i) {
    SqlType type = slots.get(i).type();
    return type.isLong()
        ? "case #: return c#;"
        : type == SqlType.BOOLEAN ? "case #: return c# ? 1L : 0L;" : "";
  }

  private String setting(int i) {
    return "case #: %s if (value != null) { c# = %s; } break;"
        .formatted(ifFlagged(i, "n# = value == null;"), unboxed(slots.get(i).type(), "value"));
  }

  private String writing(int i) {
    Slot slot = slots.get(i);
    String write =
        slot.type() == SqlType.DECIMAL
            ? "Codec.BIG_DECIMAL.encode(c#, out);"
            : "out.write" + boxOf(slot.type()) + "(c#);";
    String isThere = hasNullFlag(slot) ? "!n#" : "c# != null";
    return slot.isNullable()
        ? "out.writeBoolean(%1$s); if (%1$s) { %2$s }".formatted(isThere, write)
        : write;
  }

  private String reading(int i) {
    Slot slot = slots.get(i);
    String read =
        slot.type() == SqlType.DECIMAL
            ? "c# = (BigDecimal) Codec.BIG_DECIMAL.decode(in);"
            : "c# = in.read" + boxOf(slot.type()) + "();";
    return slot.isNullable()
        ? "if (in.readBoolean()) { " + read + " }" + ifFlagged(i, " else { n# = true; }")
        : read;
  }

  private String comparing(int i) {
    SqlType type = slots.get(i).type();
    String differs =
        type == SqlType.DOUBLE
            ? "Double.compare(c#, that.c#) != 0"
            : type.storage().isPrimitive()
                ? "c# != that.c#"
                : "c# == null ? that.c# != null : !c#.equals(that.c#)";
    return "if (" + differs + ifFlagged(i, " || n# != that.n#") + ") { return false; }";
  }

  private String hashOf(int i) {
    SqlType type = slots.get(i).type();
    return type.storage().isPrimitive()
        ? boxOf(type) + ".hashCode(c#)"
        : "(c# == null ? 0 : c#.hashCode())";
  }

  private String typeOf(int i) {
    return slots.get(i).type().storage().getSimpleName();
  }

  private String ifFlagged(int i, String code) {
    return hasNullFlag(slots.get(i)) ? code : "";
  }

  /** The code for each column, with its number for each #. */
  private String each(IntFunction<String> code) {
    return IntStream.range(0, slots.size())
        .mapToObj(i -> code.apply(i).replace("#", Integer.toString(i)))
        .collect(joining("\n"));
  }

  private static String boxOf(SqlType type) {
    return methodType(type.storage()).wrap().returnType().getSimpleName();
  }
}
