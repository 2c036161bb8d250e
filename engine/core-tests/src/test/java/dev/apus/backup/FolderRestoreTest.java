package dev.apus.backup;

import dev.apus.Backup;
import dev.apus.Engine;
import dev.apus.Restore;
import java.nio.file.Path;

class FolderRestoreTest extends RestoreContract<Path> {
  private int journals;

  @Override
  protected Path newJournal() {
    return folder.resolve("state-" + ++journals);
  }

  @Override
  protected Engine engineOn(Path journal) {
    return Engine.embedded(journal);
  }

  @Override
  protected Backup restore(Restore restore, Path journal) {
    return restore.into(journal);
  }
}
