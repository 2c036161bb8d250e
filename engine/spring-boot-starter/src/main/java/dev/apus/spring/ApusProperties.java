package dev.apus.spring;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The application's {@code apus.*}. A mistyped one is refused, as it could put the state elsewhere.
 *
 * @param stateDir Folder for the journal, which holds all state. Without this or a database, it is
 *     'apus-state' in the working directory.
 * @param stateMemory Heap that the keyed state of all jobs may take before it spills to disk. By
 *     default a quarter of the heap.
 * @param build Name of this build, such as its version. Nodes run a job together only if they agree
 *     in it.
 * @param liveKeys Number of keys that may have an actor of their own at once. By default 10,000.
 * @param commitInterval Longest time between two commits. By default 100ms.
 * @param stallTimeout Time that a step may stay in one call before it is reported. By default 30s.
 * @param determinismCheck Share of calls to Swift code that are made twice and compared, from 0 to
 *     1. By default 0.
 */
@ConfigurationProperties(prefix = "apus", ignoreUnknownFields = false)
record ApusProperties(
    @Nullable String stateDir,
    @Nullable DataSize stateMemory,
    @Nullable String build,
    @Nullable Integer liveKeys,
    @Nullable Duration commitInterval,
    @Nullable Duration stallTimeout,
    @Nullable Double determinismCheck,
    @DefaultValue JournalProperties journal,
    @Nullable ClusterProperties cluster,
    @Nullable BackupProperties backups,
    @DefaultValue DashboardProperties dashboard) {
  boolean describesEngine() {
    return journal.useDataSource()
        || Stream.<@Nullable Object>of(
                stateDir,
                stateMemory,
                build,
                liveKeys,
                commitInterval,
                stallTimeout,
                determinismCheck,
                journal.url(),
                journal.schema(),
                cluster,
                backups)
            .anyMatch(Objects::nonNull);
  }

  /**
   * A journal in PostgreSQL.
   *
   * @param useDataSource Whether the journal is in the PostgreSQL database of the application's
   *     DataSource. Apus takes its address and login, and opens up to 8 connections of its own.
   * @param url JDBC URL of a PostgreSQL database for the journal, with its user.
   * @param password Password for 'apus.journal.url'.
   * @param passwordFile File with the password for 'apus.journal.url'. It is read for each
   *     connection.
   * @param schema Existing schema for the journal's tables. By default they are on the connection's
   *     search path.
   */
  record JournalProperties(
      @DefaultValue("false") boolean useDataSource,
      @Nullable String url,
      @Nullable String password,
      @Nullable String passwordFile,
      @Nullable String schema) {}

  /**
   * This node's place in a cluster.
   *
   * @param address Address at which the other nodes reach this one, as host:port. A cluster needs a
   *     journal in PostgreSQL.
   * @param seeds Addresses of the nodes to ask for the way in. Give all nodes the same list.
   * @param bind Local address to listen on, as host:port, if it is not the node's address.
   * @param allowPlaintext Whether the node may listen beyond loopback without TLS. Whoever can
   *     reach it can then join.
   * @param failureTimeout Time that a node may be silent before the others go on without it. By
   *     default 4s.
   * @param joinTimeout Time for which the node tries to join. By default 1m.
   */
  record ClusterProperties(
      @Nullable String address,
      @DefaultValue List<String> seeds,
      @Nullable String bind,
      @DefaultValue("false") boolean allowPlaintext,
      @Nullable Duration failureTimeout,
      @Nullable Duration joinTimeout,
      @Nullable TlsProperties tls) {}

  /**
   * Mutual TLS between nodes.
   *
   * @param keyStore PKCS #12 file with this node's key and certificate.
   * @param trustStore PKCS #12 file with the certificate that signs those of the nodes.
   * @param password Password of both stores.
   */
  record TlsProperties(
      @Nullable String keyStore, @Nullable String trustStore, @Nullable String password) {}

  /**
   * Scheduled backups.
   *
   * @param dir Folder into which each running job is backed up. Put it on another disk than the
   *     journal.
   * @param every Time between two backups. By default 10m.
   * @param keep Number of each job's backups that are kept. By default 3.
   */
  record BackupProperties(@Nullable String dir, @Nullable Duration every, @Nullable Integer keep) {}

  /**
   * The dashboard.
   *
   * @param port Port of the dashboard, or 0 for any that is free. Without it there is no dashboard.
   * @param host Address that the dashboard listens on. Any but loopback needs a token.
   * @param token Secret that the dashboard asks for, of 16 to 1,024 characters.
   * @param job Name of the job to show, if there are several.
   */
  record DashboardProperties(
      @Nullable Integer port,
      @DefaultValue("127.0.0.1") String host,
      @Nullable String token,
      @Nullable String job) {}
}
