package dev.apus.samples;

import dev.apus.localpostgres.FreePorts;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.localpostgres.QuickJvm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How tests start a sample's JVM. */
final class SampleJvm {
  private static @Nullable QuickJvm jvm;

  private SampleJvm() {}

  static synchronized List<String> command(Path temporaryFolder, Class<?> main) throws IOException {
    if (jvm == null) {
      jvm =
          QuickJvm.archivedIn(
              Path.of("target", "sample-jvm"),
              List.of("@" + Path.of("../../config/jvm.options").toAbsolutePath()),
              typicalRun());
    }
    return jvm.command(temporaryFolder, main);
  }

  private static List<String> typicalRun() {
    List<String> run = new ArrayList<>(List.of(Main.class.getName(), "run", "min-temperature"));
    if (LocalPostgres.isInstalled()) {
      String address = "127.0.0.1:" + FreePorts.next();
      String journal = LocalPostgres.shared().newDatabase();
      run.addAll(List.of("--journal", journal, "--listen", address, "--seeds", address));
    }
    return run;
  }
}
