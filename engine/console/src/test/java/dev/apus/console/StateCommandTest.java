package dev.apus.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateCommandTest {
  private static final String HEADER = "computation,state,key,value";

  @TempDir Path folder;

  @Test
  void keysStayTextAndNumbersStayNumbers() throws IOException {
    Path state = run("account,amount\n=1+1,-5\n\"a,b\",2\n-x,3\n");

    assertThat(Execution.of("state", "--state", state).out().lines())
        .containsExactlyInAnyOrder(
            HEADER, "sum,total,'=1+1,-5", "sum,total,\"a,b\",2", "sum,total,'-x,3");
    assertThat(Execution.of("state", "--state", state, "--key", "=1+1").out().lines())
        .containsExactly(HEADER, "sum,total,'=1+1,-5");
  }

  @Test
  void aTimeNeedsARetentionAndMustBeATime() throws IOException {
    Path state = run("account,amount\na,1\n");

    Execution unretained = Execution.of("state", "--state", state, "--at", "2001-01-01 12:00");
    assertThat(unretained.status()).isEqualTo(1);
    assertThat(unretained.out()).isEmpty();
    assertThat(unretained.err()).contains("retains no history", "--retain");

    Execution unreadable = Execution.of("state", "--state", state, "--at", "noon");
    assertThat(unreadable.status()).isEqualTo(2);
    assertThat(unreadable.err()).contains("'noon' is not a time");
  }

  private Path run(String csv) throws IOException {
    Path state = folder.resolve("state");
    Path input = Files.writeString(folder.resolve("input.csv"), csv);
    assertThat(Execution.of("run", "totals", "--input", input, "--state", state).status()).isZero();
    return state;
  }
}
