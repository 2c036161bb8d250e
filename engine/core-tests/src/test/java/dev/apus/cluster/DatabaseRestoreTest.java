package dev.apus.cluster;

import dev.apus.Backup;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Restore;
import dev.apus.Settings;
import dev.apus.backup.RestoreContract;
import dev.apus.localpostgres.LocalPostgres;

@NeedsPostgres
class DatabaseRestoreTest extends RestoreContract<Database> {
  @Override
  protected Database newJournal() {
    return Database.at(LocalPostgres.shared().newDatabase());
  }

  @Override
  protected Engine engineOn(Database journal) {
    return Engine.embedded(journal, Settings.defaults());
  }

  @Override
  protected Backup restore(Restore restore, Database journal) {
    return restore.into(journal);
  }
}
