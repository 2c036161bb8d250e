package dev.apus.internal.persistence;

import static dev.apus.internal.persistence.Fixtures.assertFails;
import static dev.apus.internal.persistence.failure.JournalException.Kind.IN_USE;
import static dev.apus.internal.persistence.failure.JournalException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StateFolderTest {
  private Path folder;

  @BeforeEach
  void chooseFolder(@TempDir Path temporary) {
    folder = temporary.resolve("state");
  }

  @Test
  void aSecondEngineIsRefusedAndTheFirstKeepsItsLock() throws IOException {
    try (EmbeddedJournal first = EmbeddedJournal.open(folder)) {
      Owner owner = Owner.claim(first, "a");
      owner.append("before");

      assertFails(IN_USE, () -> EmbeddedJournal.open(folder.resolve(".")), "in use", "" + folder);
      try (Child child = new Child(List.of(), true, folder, "open")) {
        assertThat(child.await("failed")).startsWith("IN_USE").contains("another process");
      }
      owner.append("after");
    }

    try (EmbeddedJournal third = EmbeddedJournal.open(folder)) {
      assertThat(Owner.claim(third, "a").texts()).containsExactly("before", "after");
    }
  }

  @Test
  void theLockEndsWithItsProcess() throws IOException {
    try (Child child = new Child(List.of(), true, folder, "hold")) {
      child.await("opened");
      assertFails(IN_USE, () -> EmbeddedJournal.open(folder), "in use", "another process");
    }

    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      assertThat(Owner.claim(journal, "a").claim()).isEqualTo(1);
    }
  }

  @Test
  void closingTwiceDoesNotUnlockASuccessor() {
    EmbeddedJournal first = EmbeddedJournal.open(folder);
    first.close();
    try (EmbeddedJournal second = EmbeddedJournal.open(folder)) {
      first.close();

      assertFails(IN_USE, () -> EmbeddedJournal.open(folder), "in use");
      assertFails(UNAVAILABLE, () -> Owner.claim(first, "a"), "closed");
      assertThat(Owner.claim(second, "a").claim()).isEqualTo(1);
    }
  }

  @Test
  void somebodyElsesFilesAreRefusedUntouched() throws IOException {
    Path notes = Files.createDirectories(folder.resolve("spill")).resolve("notes.txt");
    Files.writeString(notes, "mine");

    assertFails(UNAVAILABLE, () -> EmbeddedJournal.open(folder), "not an Apus state folder");
    assertFails(UNAVAILABLE, () -> EmbeddedJournal.open(notes), "is a file");
    assertThat(Fixtures.files(folder)).containsExactly(notes);
    assertThat(notes).hasContent("mine");
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void theNativeLibraryIsUsedWhereItLoads() {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      assertThat(journal.isNative()).isTrue();
    }
  }

  @Test
  void withoutTheNativeLibraryItRunsOnThePortAndSaysSo() throws IOException {
    try (Child child = new Child(List.of(), false, folder, "open")) {
      assertThat(child.await("opened")).isEqualTo("native=false");
      assertThat(child.lines()).filteredOn(line -> line.contains("pure-Java")).hasSize(1);
    }
  }
}
