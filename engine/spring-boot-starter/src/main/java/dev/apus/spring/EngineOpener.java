package dev.apus.spring;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.springframework.util.StringUtils.hasText;

import dev.apus.ApusException;
import dev.apus.Backups;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Network;
import dev.apus.Settings;
import dev.apus.spring.ApusProperties.BackupProperties;
import dev.apus.spring.ApusProperties.ClusterProperties;
import dev.apus.spring.ApusProperties.JournalProperties;
import dev.apus.spring.ApusProperties.TlsProperties;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;

/** Opens the engine that the properties describe. */
record EngineOpener(ApusProperties properties, ObjectProvider<DataSource> dataSource) {
  private static final Logger LOG = LoggerFactory.getLogger(EngineOpener.class);
  private static final String DEFAULT_FOLDER = "apus-state";
  private static final String CHOOSE_A_DATABASE =
      "Set apus.journal.use-data-source=true, or apus.journal.url.";

  Engine open() {
    Settings settings = settings();
    Optional<Network> network = Optional.ofNullable(properties.cluster()).map(this::network);
    JournalProperties journal = properties.journal();
    if (Stream.of(hasText(properties.stateDir()), hasText(journal.url()), journal.useDataSource())
            .filter(isSet -> isSet)
            .count()
        > 1) {
      throw new SetupException(
          "More than one of apus.state-dir, apus.journal.url and apus.journal.use-data-source is set, and there is only one journal.",
          "Keep one, and leave the others empty or false. To bring a job from a folder to a database, use Database.moveIn.");
    }
    if (journal.useDataSource() || hasText(journal.url())) {
      Database database = database(journal);
      return network
          .map(peers -> Engine.clustered(database, peers, settings))
          .orElseGet(() -> Engine.embedded(database, settings));
    }
    if (network.isPresent() || hasText(journal.schema())) {
      throw new SetupException(
          (network.isPresent() ? "apus.cluster.address" : "apus.journal.schema")
              + " needs a journal in PostgreSQL.",
          CHOOSE_A_DATABASE);
    }
    return Engine.embedded(folder(), settings);
  }

  Settings settings() {
    Settings settings = Settings.defaults();
    settings =
        with(
            settings,
            "state-memory",
            properties.stateMemory(),
            (given, size) -> given.withStateMemory(size.toBytes()));
    settings = with(settings, "build", properties.build(), Settings::withBuild);
    settings = with(settings, "live-keys", properties.liveKeys(), Settings::withLiveKeys);
    settings =
        with(
            settings, "commit-interval", properties.commitInterval(), Settings::withCommitInterval);
    settings =
        with(settings, "stall-timeout", properties.stallTimeout(), Settings::withStallTimeout);
    settings =
        with(
            settings,
            "determinism-check",
            properties.determinismCheck(),
            Settings::withDeterminismCheck);
    BackupProperties backups = properties.backups();
    return backups == null ? settings : settings.withBackups(backups(backups));
  }

  private Path folder() {
    String given = properties.stateDir();
    if (given != null && !given.isBlank()) {
      return Path.of(given);
    }
    Path folder = Path.of(DEFAULT_FOLDER).toAbsolutePath();
    LOG.warn(
        "Apus keeps its state in {}, and begins anew if it is started elsewhere. Set apus.state-dir to a folder that lasts",
        folder);
    return folder;
  }

  private Database database(JournalProperties journal) {
    String url = journal.url();
    if (url == null || url.isBlank()) {
      SetupException.requireLibrary(
          "apus.journal.use-data-source",
          "apus-postgres",
          "dev.apus.internal.persistence.postgres.PostgresProvider");
      DataSource unique = dataSource.getIfUnique();
      if (unique == null) {
        throw new SetupException(
            "apus.journal.use-data-source is set, but the application has no DataSource, or several and none is primary.",
            "Add spring-boot-starter-jdbc and set spring.datasource.url, or give apus.journal.url instead.");
      }
      return DataSourceLogin.of(unique).toDatabase(journal.schema());
    }
    String schema = journal.schema();
    Database database =
        Database.at(
            schema == null || schema.isBlank()
                ? url
                : url + (url.contains("?") ? "&" : "?") + "currentSchema=" + encode(schema, UTF_8));
    if (hasText(journal.passwordFile())) {
      return database.withPasswordFile(Path.of(requireNonNull(journal.passwordFile())));
    }
    return database.withPassword(() -> Optional.ofNullable(journal.password()));
  }

  private Network network(ClusterProperties cluster) {
    String address = required("cluster.address", cluster.address());
    Network network = checked("cluster.address", () -> Network.at(address));
    network = with(network, "cluster.seeds", cluster.seeds(), Network::withSeeds);
    network = with(network, "cluster.bind", cluster.bind(), Network::boundTo);
    network =
        with(
            network,
            "cluster.failure-timeout",
            cluster.failureTimeout(),
            Network::withFailureTimeout);
    network =
        with(network, "cluster.join-timeout", cluster.joinTimeout(), Network::withJoinTimeout);
    TlsProperties tls = cluster.tls();
    if (tls != null) {
      network =
          network.withTls(
              Path.of(required("cluster.tls.key-store", tls.keyStore())),
              Path.of(required("cluster.tls.trust-store", tls.trustStore())),
              required("cluster.tls.password", tls.password()));
    }
    return cluster.allowPlaintext() ? network.allowingPlaintext() : network;
  }

  private static Backups backups(BackupProperties given) {
    Backups backups = Backups.in(Path.of(required("backups.dir", given.dir())));
    backups = with(backups, "backups.every", given.every(), Backups::every);
    return with(backups, "backups.keep", given.keep(), Backups::keeping);
  }

  /** A property that is not set leaves the core's own default. */
  private static <T, V> T with(
      T target, String property, @Nullable V value, BiFunction<T, V, T> change) {
    return value == null ? target : checked(property, () -> change.apply(target, value));
  }

  private static <T> T checked(String property, Supplier<T> use) {
    try {
      return use.get();
    } catch (ApusException e) {
      throw new SetupException(
          "apus.%s is refused: %s".formatted(property, e.getMessage()), "Correct that property.");
    }
  }

  private static String required(String property, @Nullable String value) {
    if (value == null || value.isBlank()) {
      throw new SetupException(
          "apus.%s is missing.".formatted(property),
          "Set it, or remove the other properties apus.%s.*."
              .formatted(property.substring(0, property.lastIndexOf('.'))));
    }
    return value;
  }
}
