package dev.apus.internal.sql.code;

import static java.util.stream.Collectors.joining;

import dev.apus.internal.sql.function.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The statements of a generated method, and the constants that they use. No text of a query is ever
 * part of the code: it is passed in as a constant.
 */
final class MethodBody {
  /** A value in Java, and the test of whether it is null, in which case it is zero. */
  record JavaValue(String code, String isNull) {
    static final String NEVER = "false";

    boolean isNullable() {
      return !isNull.equals(NEVER);
    }

    String isTrue() {
      return code;
    }

    String isFalse() {
      return isNullable() ? "!(" + isNull + ") && !" + code : "!" + code;
    }
  }

  private final StringBuilder statements = new StringBuilder();
  private final StringBuilder fields = new StringBuilder();
  private final StringBuilder assignments = new StringBuilder();
  private final List<Object> constants = new ArrayList<>();
  private final Set<Class<?>> imports = new LinkedHashSet<>();
  private int names;

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  void add(String format, Object... arguments) {
    statements.append(format.formatted(arguments)).append('\n');
  }

  String newName(String prefix) {
    return prefix + names++;
  }

  String nameOf(Class<?> type) {
    if (!type.isPrimitive()) {
      imports.add(type);
    }
    return type.getSimpleName();
  }

  String constant(Class<?> type, Object value) {
    String name = "k" + constants.size();
    fields.append("private final %s %s;\n".formatted(nameOf(type), name));
    assignments.append(
        "%s = (%s) constants[%d];\n".formatted(name, nameOf(type), constants.size()));
    constants.add(value);
    return name;
  }

  /** Declares a variable that is null at first, or zero if it cannot be. */
  JavaValue variable(SqlType type, boolean isNullable) {
    String name = newName("v");
    Class<?> held = type.storage();
    add(
        "%s %s = %s;",
        nameOf(held), name, !held.isPrimitive() ? "null" : type == SqlType.BOOLEAN ? "false" : "0");
    if (!isNullable) {
      return new JavaValue(name, JavaValue.NEVER);
    }
    if (!held.isPrimitive()) {
      return new JavaValue(name, name + " == null");
    }
    String flag = newName("n");
    add("boolean %s = true;", flag);
    return new JavaValue(name, flag);
  }

  /** Sets a {@link #variable}. */
  void assign(JavaValue variable, SqlType type, JavaValue value) {
    add("%s = %s;", variable.code, value.code);
    if (variable.isNullable() && type.storage().isPrimitive()) {
      add("%s = %s;", variable.isNull, value.isNull);
    }
  }

  Object[] constants() {
    return constants.toArray();
  }

  String asEvaluator(String name) {
    String base = nameOf(Evaluator.class);
    return imports.stream().map(Janino::importOf).collect(joining())
        + """
        public final class %1$s extends %2$s {
          %3$s
          public %1$s(Object[] constants) { %4$s }
          public Object apply(Object first, Object second, long number, long weight) {
            %5$s
          }
        }
        """
            .formatted(name, base, fields, assignments, statements);
  }
}
