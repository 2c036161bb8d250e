package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.physical.Feed;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.List;

/** The input of a keyed step, which has these values. The first are its key. */
record Keyed(Feed feed, int keys, List<Expr> values) {
  RowLayout layout() {
    return feed.layout();
  }

  int indexOf(Expr value) {
    return values.indexOf(value);
  }

  /** Names its columns in a program that has its rows as an argument. */
  ProgramBuilder bind(ProgramBuilder program, int argument) {
    return bindFirst(values.size(), program, argument);
  }

  ProgramBuilder bindFirst(int count, ProgramBuilder program, int argument) {
    for (int i = 0; i < count; i++) {
      if (values.get(i) instanceof Ref column) {
        program.bind(argument, i, column);
      }
    }
    return program;
  }

  /** A program whose only argument is one of its rows. */
  ProgramBuilder program() {
    return bind(new ProgramBuilder(List.of(Program.Argument.of(layout()))), 0);
  }
}
