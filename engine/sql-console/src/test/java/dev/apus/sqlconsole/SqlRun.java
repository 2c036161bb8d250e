package dev.apus.sqlconsole;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.console.JobConsole;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One {@code sql} command, carried out in this process. */
record SqlRun(int status, String out, String err) {
  static SqlRun of(Object... arguments) {
    return in(Map.of(), arguments);
  }

  /** An argument that is a list stands for its elements. */
  static SqlRun in(Map<String, String> environment, Object... arguments) {
    Stream<?> words =
        Stream.of(arguments)
            .flatMap(one -> one instanceof List<?> list ? list.stream() : Stream.of(one));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        console()
            .execute(
                out,
                err,
                environment,
                Stream.concat(Stream.of("sql"), words).map(String::valueOf).toArray(String[]::new));
    return new SqlRun(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** For a test that needs a process of its own. */
  public static void main(String[] arguments) {
    console().runAndExit(arguments);
  }

  SqlRun prints(String... lines) {
    assertThat(status).as(err).isZero();
    assertThat(out.lines()).containsExactly(lines);
    return this;
  }

  void fails(int expected, String... words) {
    assertThat(err).contains(words).doesNotContain("\tat ");
    assertThat(status).as(err).isEqualTo(expected);
    assertThat(out).isEmpty();
  }

  private static JobConsole console() {
    return JobConsole.named("apus").withCommand(SqlCommand::new);
  }
}
