package dev.apus.sql.suites;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an expression may refer to: columns, or the keys and aggregates of a group. */
record Scope(List<Term> terms) {
  static final Scope EMPTY = new Scope(List.of());

  /** A type, with the letter that stands for it in a template, and its name in a cast. */
  enum Type {
    INTEGER('i', "BIGINT"),
    DECIMAL('d', "DECIMAL(15, 2)"),
    DOUBLE('x', "DOUBLE"),
    TEXT('s', "VARCHAR"),
    DATE('t', "DATE"),
    TIMESTAMP('m', "TIMESTAMP"),
    BOOLEAN('b', "BOOLEAN");

    final char letter;
    final String sql;

    Type(char letter, String sql) {
      this.letter = letter;
      this.sql = sql;
    }

    static Type of(char letter) {
      return Arrays.stream(values())
          .filter(type -> type.letter == letter)
          .findFirst()
          .orElseThrow();
    }
  }

  record Term(String text, Type type) {}

  /** From names that each have their type's letter, as in {@code k:i s:s}. */
  static Scope of(String columns) {
    return new Scope(
        Arrays.stream(columns.split(" "))
            .map(column -> column.split(":", -1))
            .map(parts -> new Term(parts[0], Type.of(parts[1].charAt(0))))
            .toList());
  }

  /** The columns {@code c0}, {@code c1} and so on. */
  static Scope numbered(List<Type> types) {
    return new Scope(
        IntStream.range(0, types.size()).mapToObj(i -> new Term("c" + i, types.get(i))).toList());
  }

  Scope in(String alias) {
    return new Scope(
        terms.stream().map(term -> new Term(alias + "." + term.text(), term.type())).toList());
  }

  Scope and(Scope other) {
    return new Scope(Stream.concat(terms.stream(), other.terms.stream()).toList());
  }

  Scope and(String text, Type type) {
    return and(new Scope(List.of(new Term(text, type))));
  }

  List<String> texts() {
    return terms.stream().map(Term::text).toList();
  }

  List<String> textsOf(Type type) {
    return terms.stream().filter(term -> term.type() == type).map(Term::text).toList();
  }
}
