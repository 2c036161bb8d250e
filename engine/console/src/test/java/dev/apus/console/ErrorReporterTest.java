package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Command;

/** What picocli does not catch is a sentence too. */
class ErrorReporterTest {
  @Command(name = "greedy")
  static final class Greedy implements ConsoleJob {
    @Override
    public void define(JobSetup setup) {
      throw new OutOfMemoryError("Java heap space");
    }
  }

  @Command(name = "misnamed")
  static final class Misnamed implements ConsoleJob {
    static final ValueSpec<Long> SUM = States.value("no spaces", Codec.LONG);

    @Override
    public void define(JobSetup setup) {}
  }

  @Test
  void anErrorInACommandShowsItsStackOnlyIfVerbose() {
    assertThat(failureOf(Greedy::new, "run", "greedy"))
        .contains("Java heap space", "-Xmx")
        .hasLineCount(1);
    assertThat(failureOf(Greedy::new, "run", "greedy", "--verbose")).contains("-Xmx", "\n\tat ");
  }

  @Test
  void soDoesOneBeforeTheArgumentsAreParsed() {
    Supplier<ConsoleJob> incomplete =
        () -> {
          throw new NoClassDefFoundError("org/example/Driver");
        };

    assertThat(failureOf(incomplete, "run", "any"))
        .contains("org/example/Driver", "--verbose")
        .hasLineCount(1);
    assertThat(failureOf(incomplete, "run", "any", "--verbose")).contains("\n\tat ");
  }

  @Test
  void aConstantThatIsRefusedIsNamed() {
    assertThat(failureOf(Misnamed::new, "run", "misnamed"))
        .contains("no spaces")
        .doesNotContain("Exception")
        .hasLineCount(1);
  }

  private static String failureOf(Supplier<ConsoleJob> job, String... arguments) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Invocation invocation = new Invocation(OutputStream.nullOutputStream(), err, Map.of());

    assertThat(JobConsole.named("bank").with(job).execute(invocation, arguments)).isEqualTo(1);
    return err.toString(UTF_8);
  }
}
