package dev.apus.internal.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.leveldb.Backend;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Named;

/** What the tests of this module share. */
public final class Fixtures {
  public static final String BACKENDS = "dev.apus.internal.persistence.Fixtures#backends";

  private Fixtures() {}

  static Stream<Named<Backend>> backends() {
    return Stream.of(Named.of("best", Backend.best()), Named.of("pure Java", Backend.pureJava()));
  }

  public static EmbeddedJournal open(Path folder, Backend backend) {
    return EmbeddedJournal.open(folder, backend);
  }

  /** Bytes that follow from the sequence number, so that a reader can check them. */
  public static byte[] payload(long sequence, int length) {
    byte[] payload = new byte[length];
    new SplittableRandom(sequence).nextBytes(payload);
    return payload;
  }

  static void assertPayload(LedgerRecord record, int length) {
    assertThat(Arrays.equals(record.payload(), payload(record.sequence(), length)))
        .as("record %d has its payload", record.sequence())
        .isTrue();
  }

  public static void assertFails(
      JournalException.Kind kind, ThrowingCallable action, String... words) {
    assertThatExceptionOfType(JournalException.class)
        .isThrownBy(action)
        .satisfies(failure -> assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind))
        .withMessageContainingAll(words);
  }

  public static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.filter(Files::isRegularFile).sorted().toList();
    }
  }

  public static Path fileEndingIn(String suffix, Path folder) throws IOException {
    return files(folder).stream()
        .filter(file -> file.toString().endsWith(suffix))
        .findFirst()
        .orElseThrow();
  }

  public static Path copy(Path folder, Path target) throws IOException {
    for (Path file : files(folder)) {
      Path copy = target.resolve(folder.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    return target;
  }

  /** Tolerates files that vanish while it counts. */
  static long size(Path path) {
    File[] children = path.toFile().listFiles();
    return children == null
        ? path.toFile().length()
        : Arrays.stream(children).mapToLong(child -> size(child.toPath())).sum();
  }
}
