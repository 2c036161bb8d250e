package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileMirrorTest {
  record Note(String id, String text) {}

  @TempDir Path folder;

  @Test
  void aChangeIsWrittenAsItsHalvesWithTheirWeights() throws Exception {
    Pipeline pipeline = Pipeline.named("mirrors").parallelism(1);
    Table<String, Note> notes =
        pipeline
            .inbox("notes", Codec.ofRecord(Note.class))
            .keyBy(Note::id, Codec.STRING)
            .toTable("latest", note -> note.text.isEmpty());
    notes.mirror(
        "csv",
        Csv.write(folder.resolve("csv"), Note.class)
            .separator(';')
            .neutralisingFormulas()
            .asMirror());
    notes.mirror("json", JsonLines.mirror(folder.resolve("json"), Note.class));
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      for (String text : List.of("a;b", "=1", "")) {
        try (Job job = engine.start(pipeline)) {
          job.inbox("notes", Codec.ofRecord(Note.class))
              .send(new Note("n", text))
              .toCompletableFuture()
              .join();
          job.catchUp();
          job.await();
        }
      }
    }
    String header = "_weight;id;text\n";
    assertThat(filesIn("csv"))
        .containsExactly(
            header + "1;n;\"a;b\"\n", header + "-1;n;\"a;b\"\n1;n;'=1\n", header + "-1;n;'=1\n");
    assertThat(filesIn("json").get(1))
        .isEqualTo(
            "{'_weight':-1,'id':'n','text':'a;b'}\n{'_weight':1,'id':'n','text':'=1'}\n"
                .replace('\'', '"'));
  }

  private List<String> filesIn(String subfolder) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
      for (Path file :
          files.filter(one -> !one.getFileName().toString().startsWith(".")).sorted().toList()) {
        texts.add(Files.readString(file));
      }
    }
    return texts;
  }
}
