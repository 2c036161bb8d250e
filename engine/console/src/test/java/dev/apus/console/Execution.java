package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Map;
import picocli.CommandLine.Command;

/** One command line, carried out in this process. */
record Execution(int status, String out, String err) {
  /** A job with no example and no table. */
  @Command(name = "lines")
  static final class Lines implements ConsoleJob {
    @Override
    public void define(JobSetup setup) {
      setup.readLines();
    }
  }

  static Execution of(Object... arguments) {
    return in(Map.of(), arguments);
  }

  static Execution in(Map<String, String> environment, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = execute(new Invocation(out, err, environment), arguments);
    return new Execution(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  void assertSucceeds() {
    assertThat(status).as(err).isZero();
  }

  void assertFails(String... words) {
    assertThat(err).contains(words).hasLineCount(1);
    assertThat(status).isOne();
    assertThat(out).isEmpty();
  }

  static Execution writingTo(OutputStream out, Object... arguments) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = execute(new Invocation(out, err, Map.of()), arguments);
    return new Execution(status, "", err.toString(UTF_8));
  }

  static int execute(Invocation invocation, Object... arguments) {
    return JobConsole.named("bank")
        .with(Totals::new)
        .with(Lines::new)
        .with(Visits::new)
        .execute(invocation, Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
  }
}
