package dev.apus.internal.drivers.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A node's key, and the certificates that it trusts, in two PKCS #12 files with one password. */
public record Tls(Path keyStore, Path trustStore, String password) {
  /** Pekko would only open the files at the first connection, and then log its failure. */
  Config toConfig() {
    check(keyStore, KeyStore.PrivateKeyEntry.class, "private key");
    check(trustStore, KeyStore.TrustedCertificateEntry.class, "trusted certificate");
    Config engine =
        ConfigFactory.parseMap(
            Map.of(
                "key-store",
                keyStore.toString(),
                "trust-store",
                trustStore.toString(),
                "key-store-password",
                password,
                "key-password",
                password,
                "trust-store-password",
                password,
                "protocol",
                "TLSv1.3",
                "enabled-algorithms",
                List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384"),
                "require-mutual-authentication",
                true));
    return ConfigFactory.parseString("transport = tls-tcp")
        .withFallback(engine.atPath("ssl.config-ssl-engine"))
        .atPath("pekko.remote.artery");
  }

  @Override
  public String toString() {
    return "TLS with " + keyStore + " and " + trustStore;
  }

  private void check(Path file, Class<? extends KeyStore.Entry> needed, String what) {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(in, password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.entryInstanceOf(alias, needed)) {
          return;
        }
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new ApusException(
          "%s cannot be read as a PKCS #12 store (%s). Check the file and its password."
              .formatted(file, e),
          e);
    }
    throw new ApusException("%s holds no %s. Add one with keytool.".formatted(file, what));
  }
}
