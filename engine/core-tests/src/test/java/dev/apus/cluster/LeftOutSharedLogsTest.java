package dev.apus.cluster;

import dev.apus.Engine;
import dev.apus.LeftOutLogsTest;
import dev.apus.Settings;
import java.nio.file.Path;

/** The same in a database, where a log's writer is an entity. */
@NeedsPostgres
class LeftOutSharedLogsTest extends LeftOutLogsTest {
  @Override
  protected Engine newEngine(Path folder) {
    return Engine.embedded(new Nodes().database, Settings.defaults());
  }
}
