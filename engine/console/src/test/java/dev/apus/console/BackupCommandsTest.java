package dev.apus.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Backup;
import dev.apus.JournalReader;
import dev.apus.Restore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BackupCommandsTest extends WithRuns {
  private Path backups;

  @BeforeEach
  void writeInput() throws IOException {
    backups = folder.resolve("backups");
    write("a.csv", "account,amount\nx,1\n");
  }

  @Test
  void aStoppedJobGoesBackToItsBackupAndSaysWhatThatMeans() throws IOException {
    catchUp("totals").assertSucceeds();
    Execution backup = onState("backup", "--to", backups);
    Path file = Path.of(backup.out().strip());
    Backup expected = Restore.from(backups).verify();
    assertThat(file).isEqualTo(expected.file());
    command("restore", "--from", backups, "--state", state)
        .assertFails("holds job 'totals' already");

    state = folder.resolve("new");
    Execution verified = onState("restore", "--from", file, "--verify");
    assertThat(verified.out()).contains("is a whole backup", expected.time().toString());
    assertThat(state).doesNotExist();

    Execution restored = onState("restore", "--from", backups);
    assertThat(restored.out())
        .contains(expected.time().toString(), "may come again")
        .contains(expected.consequences());
    write("b.csv", "account,amount\nx,10\n");
    assertThat(catchUp("totals").out()).isEqualTo("account,amount\nx,11\n");
  }

  @Test
  void oneJobOfSeveralIsChosenByName() {
    for (String name : List.of("march", "april")) {
      catchUp("totals", "--name", name).assertSucceeds();
      onState("backup", "--to", backups, "--name", name).assertSucceeds();
    }
    onState("backup", "--to", backups).assertFails("[april, march]", "--name");
    state = folder.resolve("new");

    onState("restore", "--from", backups).assertFails("[april, march]");
    onState("restore", "--from", backups, "--name", "march").assertSucceeds();

    try (JournalReader journal = JournalReader.open(state)) {
      assertThat(journal.jobs()).containsExactly("march");
    }
  }

  @Test
  void aDamagedOrMissingBackupRestoresNothing() throws IOException {
    catchUp("totals").assertSucceeds();
    Path file = Path.of(onState("backup", "--to", backups).out().strip());
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 1));
    state = folder.resolve("new");

    command("restore", "--from", backups, "--verify").assertFails("No backup in", "is whole");
    onState("restore", "--from", backups).assertFails("No backup in", "is whole");
    onState("restore", "--from", input).assertFails("There is no backup in");
    assertThat(state).doesNotExist();
  }

  @Test
  void aFolderThatIsNoUseIsRefusedBeforeTheJobStarts() {
    catchUp("totals", "--backup-dir", input.resolve("a.csv")).assertFails("it is a file");
    catchUp("totals", "--backup-dir", state.resolve("backups"))
        .assertFails("lost with the state folder");
    assertThat(state).doesNotExist();
  }

  @Test
  void aRunKeepsAsManyBackupsAsItIsToldUnderTheNameOfItsBuild() {
    Run run =
        follow(
            "totals",
            "--backup-dir",
            backups,
            "--backup-every",
            "1s",
            "--backup-keep",
            1,
            "--build",
            "1.4");
    Backup first =
        await()
            .atMost(PATIENCE)
            .ignoreExceptions()
            .until(Restore.from(backups)::verify, any -> true);

    await().atMost(PATIENCE).until(() -> Files.notExists(first.file()));

    assertThat(run.stop().err()).doesNotContain("backup");
    assertThat(Restore.from(backups).verify().build()).isEqualTo("1.4");
  }
}
