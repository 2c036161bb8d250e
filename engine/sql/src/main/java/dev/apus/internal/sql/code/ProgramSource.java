package dev.apus.internal.sql.code;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.apus.ApusException;
import dev.apus.internal.sql.code.MethodBody.JavaValue;
import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.Comparisons;
import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The source code of a program. A term is evaluated where it is first needed in a block. */
final class ProgramSource {
  static final String CLASS = "CompiledProgram";
  private static final List<String> ARGUMENTS = List.of("first", "second");

  private final Program program;
  private final Linker linker;
  private final MethodBody body = new MethodBody();

  /** The name of the {@link RecentResults} of each term that has any. */
  private final Map<Program.Term, String> caches = new HashMap<>();

  /** The terms that have been evaluated on the way to the present statement. */
  private Map<Integer, JavaValue> known = new HashMap<>();

  ProgramSource(Program program, Linker linker) {
    this.program = program;
    this.linker = linker;
    for (int i = 0; i < program.arguments().size() && linker.readers() == null; i++) {
      String type = TupleClass.of(program.arguments().get(i).layout()).className();
      body.add("%1$s row%2$d = (%1$s) %3$s;", type, i, ARGUMENTS.get(i));
    }
    for (int condition : program.conditions()) {
      body.add("if (!%s) { return null; }", evaluate(condition).isTrue());
    }
    List<JavaValue> outputs = Lists.map(program.outputs(), this::evaluate);
    if (outputs.isEmpty() && linker.maker() == null) {
      body.add("return Boolean.TRUE;");
    } else {
      returnRow(outputs);
    }
  }

  String code() {
    return body.asEvaluator(CLASS);
  }

  Object[] constants() {
    return body.constants();
  }

  private void returnRow(List<JavaValue> outputs) {
    body.add("%1$s result = new %1$s();", TupleClass.of(program.result()).className());
    for (int i = 0; i < outputs.size(); i++) {
      body.add("result.c%d = %s;", i, outputs.get(i).code());
      if (TupleSource.hasNullFlag(program.result().slot(i))) {
        body.add("result.n%d = %s;", i, outputs.get(i).isNull());
      }
    }
    if (program.result().isWeighted()) {
      body.add("result.weight = weight;");
    }
    RecordMaker maker = linker.maker();
    body.add(
        "return %s;",
        maker == null ? "result" : body.constant(RecordMaker.class, maker) + ".make(result)");
  }

  private JavaValue evaluate(int index) {
    JavaValue value = known.get(index);
    if (value == null) {
      value = evaluate(program.terms().get(index));
      known.put(index, value);
    }
    return value;
  }

  private JavaValue evaluate(Program.Term term) {
    List<Integer> operands = term.operands();
    return switch (term.function()) {
      case Program.COLUMN -> column(operands.get(0), operands.get(1), term.type());
      case Program.NUMBER, Program.WEIGHT -> new JavaValue(term.function(), JavaValue.NEVER);
      case Program.LITERAL -> literal(term);
      case Form.IS_NULL -> certain(SqlType.BOOLEAN, evaluate(operands.get(0)).isNull());
      case Form.AND -> connective(operands, /* decisive= */ false);
      case Form.OR -> connective(operands, /* decisive= */ true);
      case Form.CASE -> choice(term);
      case Form.COALESCE -> coalesce(term);
      case Form.LEAST, Form.GREATEST -> extreme(term);
      case Form.SAME -> same(evaluate(operands.get(0)), evaluate(operands.get(1)));
      case Form.IN -> membership(operands);
      default -> term.function().startsWith(Form.USER) ? userCall(term) : call(term);
    };
  }

  private JavaValue column(int argument, int index, SqlType type) {
    Slot slot = program.arguments().get(argument).layout().slot(index);
    List<ColumnReader> readers = linker.readers();
    if (readers != null) {
      String reader = body.constant(ColumnReader.class, readers.get(index));
      return type.isLong() && !slot.isNullable()
          ? certain(type, reader + ".readLong(first)")
          : unboxing(type, reader + ".read(first)", body.variable(type, slot.isNullable()));
    }
    String row = "row" + argument;
    String field = row + ".c" + index;
    String isNull = TupleSource.hasNullFlag(slot) ? row + ".n" + index : field + " == null";
    JavaValue own = new JavaValue(field, slot.isNullable() ? isNull : JavaValue.NEVER);
    if (!program.arguments().get(argument).isOptional()) {
      return own;
    }
    JavaValue value = body.variable(type, /* isNullable= */ true);
    block("if (" + row + " != null)", () -> body.assign(value, type, own));
    return value;
  }

  private JavaValue literal(Program.Term term) {
    SqlType type = term.type();
    if (term.text().isEmpty()) {
      return body.variable(type, /* isNullable= */ true);
    }
    Object value = type.parse(term.text().get());
    if (value instanceof Double number) {
      return certain(type, "Double.longBitsToDouble(" + Double.doubleToLongBits(number) + "L)");
    }
    return type.storage().isPrimitive()
        ? certain(type, value + (type.isLong() ? "L" : ""))
        : new JavaValue(body.constant(type.storage(), value), JavaValue.NEVER);
  }

  /** {@code AND} and {@code OR}, which end at the first operand that is decisive. */
  private JavaValue connective(List<Integer> operands, boolean decisive) {
    JavaValue result = certain(SqlType.BOOLEAN, Boolean.toString(decisive));
    JavaValue unknown = certain(SqlType.BOOLEAN, "false");
    JavaValue metNull = certain(SqlType.BOOLEAN, "false");
    String label = body.newName("connective");
    block(
        label + ":",
        () -> {
          for (int operand : operands) {
            JavaValue value = evaluate(operand);
            body.add("if (%s) { break %s; }", decisive ? value.isTrue() : value.isFalse(), label);
            if (value.isNullable()) {
              body.add("if (%s) { %s = true; }", value.isNull(), metNull.code());
            }
          }
          body.add("%s = %s;", unknown.code(), metNull.code());
          body.add("%s = %s;", result.code(), decisive ? "false" : "!" + metNull.code());
        });
    return new JavaValue(result.code(), unknown.code());
  }

  private JavaValue choice(Program.Term term) {
    List<Integer> operands = term.operands();
    JavaValue result = body.variable(term.type(), /* isNullable= */ true);
    String label = body.newName("choice");
    block(
        label + ":",
        () -> {
          for (int i = 0; i + 1 < operands.size(); i += 2) {
            int value = operands.get(i + 1);
            block(
                "if (" + evaluate(operands.get(i)).isTrue() + ")",
                () -> {
                  body.assign(result, term.type(), evaluate(value));
                  body.add("break %s;", label);
                });
          }
          body.assign(result, term.type(), evaluate(operands.get(operands.size() - 1)));
        });
    return result;
  }

  private JavaValue coalesce(Program.Term term) {
    JavaValue result = body.variable(term.type(), /* isNullable= */ true);
    for (int operand : term.operands()) {
      block(
          "if (" + result.isNull() + ")",
          () -> body.assign(result, term.type(), evaluate(operand)));
    }
    return result;
  }

  private JavaValue extreme(Program.Term term) {
    JavaValue best = body.variable(term.type(), /* isNullable= */ true);
    String beats = term.is(Form.LEAST) ? "%1$s.less(%2$s, %3$s)" : "%1$s.less(%3$s, %2$s)";
    for (int operand : term.operands()) {
      JavaValue value = evaluate(operand);
      String isBetter = beats.formatted(body.nameOf(Comparisons.class), value.code(), best.code());
      unlessNull(
          List.of(value),
          () ->
              block(
                  "if (" + best.isNull() + " || " + isBetter + ")",
                  () -> body.assign(best, term.type(), value)));
    }
    return best;
  }

  private JavaValue same(JavaValue a, JavaValue b) {
    JavaValue result = certain(SqlType.BOOLEAN, a.isNull() + " && " + b.isNull());
    String comparisons = body.nameOf(Comparisons.class);
    unlessNull(
        List.of(a, b),
        () -> body.add("%s = %s.equal(%s, %s);", result.code(), comparisons, a.code(), b.code()));
    return result;
  }

  private JavaValue membership(List<Integer> operands) {
    List<Program.Term> terms = Lists.map(operands, program.terms()::get);
    SqlType type = terms.get(0).type();
    Set<Object> members =
        terms.stream().skip(1).map(each -> type.parse(each.text().orElseThrow())).collect(toSet());
    JavaValue value = evaluate(operands.get(0));
    String test =
        body.constant(Set.class, members)
            + ".contains("
            + TupleSource.boxed(type, value.code())
            + ")";
    return strict(SqlType.BOOLEAN, List.of(value), test, /* mayGiveNull= */ false);
  }

  private JavaValue call(Program.Term term) {
    Method method = term.builtin(program.terms()).orElseThrow(() -> unknown(term));
    List<Program.Term> operands = Lists.map(term.operands(), program.terms()::get);
    boolean isCompiled = term.type() == SqlType.PATTERN || term.type() == SqlType.TIME_PATTERN;
    if (isCompiled && operands.stream().allMatch(operand -> operand.text().isPresent())) {
      Object[] texts = operands.stream().map(operand -> operand.text().orElseThrow()).toArray();
      Object compiled = requireNonNull(Builtins.invoke(method, texts));
      return new JavaValue(body.constant(term.type().storage(), compiled), JavaValue.NEVER);
    }
    List<JavaValue> values = Lists.map(term.operands(), this::evaluate);
    String call =
        "%s.%s(%s)"
            .formatted(
                body.nameOf(method.getDeclaringClass()),
                method.getName(),
                values.stream().map(JavaValue::code).collect(joining(", ")));
    boolean matchesConstant =
        operands.stream().anyMatch(operand -> operand.type() == SqlType.PATTERN)
            && term.operands().stream().skip(1).allMatch(this::isConstant);
    return matchesConstant
        ? remembered(term, values, call)
        : strict(term.type(), values, call, Builtins.mayGiveNull(method));
  }

  /** A call whose result follows from its first operand, a text. */
  private JavaValue remembered(Program.Term term, List<JavaValue> operands, String call) {
    SqlType type = term.type();
    String results =
        caches.computeIfAbsent(
            term, unused -> body.constant(RecentResults.class, new RecentResults()));
    String text = operands.get(0).code();
    String name = body.newName("r");
    JavaValue result = body.variable(type, /* isNullable= */ true);
    unlessNull(
        operands,
        () -> {
          body.add("Object %s = %s.get(%s);", name, results, text);
          body.add(
              "if (%1$s == RecentResults.UNKNOWN) { %1$s = %2$s; %3$s.put(%4$s, %1$s); }",
              name, TupleSource.boxed(type, call), results, text);
          unboxing(type, name, result);
        });
    return result;
  }

  private boolean isConstant(int index) {
    Program.Term term = program.terms().get(index);
    return term.is(Program.LITERAL)
        || (term.type() == SqlType.PATTERN && term.operands().stream().allMatch(this::isConstant));
  }

  private JavaValue userCall(Program.Term term) {
    UserFunction function = linker.functions().apply(term.function().substring(Form.USER.length()));
    List<JavaValue> values = Lists.map(term.operands(), this::evaluate);
    List<String> boxed =
        Lists.zip(
            term.operands(),
            values,
            (operand, value) ->
                TupleSource.boxed(program.terms().get(operand).type(), value.code()));
    String call =
        "%s.call(new Object[] {%s})"
            .formatted(body.constant(UserFunction.class, function), String.join(", ", boxed));
    JavaValue result = body.variable(term.type(), /* isNullable= */ true);
    unlessNull(values, () -> unboxing(term.type(), call, result));
    return result;
  }

  private JavaValue strict(
      SqlType type, List<JavaValue> operands, String code, boolean mayGiveNull) {
    JavaValue result =
        body.variable(type, mayGiveNull || operands.stream().anyMatch(JavaValue::isNullable));
    unlessNull(operands, () -> body.assign(result, type, new JavaValue(code, JavaValue.NEVER)));
    return result;
  }

  /** Sets a variable to what is in an object, unless that is null. */
  private JavaValue unboxing(SqlType type, String object, JavaValue variable) {
    String name = body.newName("o");
    body.add("Object %s = %s;", name, object);
    JavaValue value = new JavaValue(TupleSource.unboxed(type, name), JavaValue.NEVER);
    block("if (" + name + " != null)", () -> body.assign(variable, type, value));
    return variable;
  }

  private JavaValue certain(SqlType type, String code) {
    String name = body.newName("v");
    body.add("%s %s = %s;", body.nameOf(type.storage()), name, code);
    return new JavaValue(name, JavaValue.NEVER);
  }

  private void unlessNull(List<JavaValue> values, Runnable statements) {
    String isNull =
        values.stream()
            .filter(JavaValue::isNullable)
            .map(JavaValue::isNull)
            .collect(joining(" || "));
    block(isNull.isEmpty() ? "" : "if (!(" + isNull + "))", statements);
  }

  private void block(String head, Runnable statements) {
    Map<Integer, JavaValue> outside = known;
    known = new HashMap<>(outside);
    body.add("%s {", head);
    statements.run();
    body.add("}");
    known = outside;
  }

  private static ApusException unknown(Program.Term term) {
    return new ApusException(
        "The query's plan calls the function '%s', which this release of Apus lacks. Use the release that planned it."
            .formatted(term.function()));
  }
}
