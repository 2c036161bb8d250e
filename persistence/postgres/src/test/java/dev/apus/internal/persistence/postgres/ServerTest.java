package dev.apus.internal.persistence.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.apus.internal.persistence.failure.JournalException;
import java.util.Optional;
import java.util.SplittableRandom;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** URLs are only parsed here. Nothing connects. */
class ServerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "//me:s3cret@127.0.0.1/db",
        "//me:s3cret?more@127.0.0.1/db",
        "//me:s3cret/and?more@127.0.0.1/db",
        "//127.0.0.1:99999/db?password=s3cret",
        "//127.0.0.1?password=s3cret",
        "//127.0.0.1/db?user=me?password=s3cret",
        "//127.0.0.1/db?sslmode=require;sslpassword=s3cret",
        "//127.0.0.1/db?socketTimeout=s3cret"
      })
  void aMalformedUrlIsRefusedWithoutShowingItsPassword(String rest) {
    try (Logged logged = new Logged()) {
      Throwable failure =
          catchThrowable(() -> new Server("jdbc:postgresql:" + rest, Optional::empty));

      assertThat(failure).hasMessageContaining("is malformed");
      assertThat(Throwables.getStackTrace(failure) + logged.text()).doesNotContain("s3cret");
    }
  }

  @Test
  void onlyAPluginMayHaveParametersThatTheDriverDoesNotKnow() {
    String url = "jdbc:postgresql:///db?cloudSqlInstance=a:b:c";

    assertThat(catchThrowable(() -> new Server(url, Optional::empty)))
        .hasMessageContaining("does not know");
    assertThat(catchThrowable(() -> new Server(url + "&socketFactory=a.B", Optional::empty)))
        .isNull();
  }

  @Test
  void aMistypedOrCutUrlIsAcceptedOrRefusedClearlyAndQuietly() {
    String sound = "//127.0.0.1:5432,[::1]:5433/db?user=me&socketTimeout=9&password=a%20b";
    String slips = "/:?&=%@,[]; -9x";
    int refused = 0;
    try (Logged logged = new Logged()) {
      for (int seed = 0; seed < 2000; seed++) {
        SplittableRandom random = new SplittableRandom(seed);
        int at = random.nextInt(sound.length());
        int resume = random.nextInt(4) == 0 ? sound.length() : at + random.nextInt(2);
        String url =
            "jdbc:postgresql:"
                + sound.substring(0, at)
                + slips.charAt(random.nextInt(slips.length()))
                + sound.substring(resume);

        Throwable failure = catchThrowable(() -> new Server(url, Optional::empty));

        if (failure != null) {
          assertThat(failure)
              .as(url)
              .isInstanceOf(JournalException.class)
              .hasMessageStartingWith("The journal's URL");
          refused++;
        }
        assertThat(logged.text()).as(url).isEmpty();
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "db",
        "//localhost/",
        "//[::1]:5432/my%20db",
        "//127.0.0.1:5432,localhost:5433/db"
      })
  void theDriversFormsOfAddressAreAccepted(String rest) {
    String address = "jdbc:postgresql:" + rest;

    Server server = new Server(address + "?user=me@there&password=a?password=b", Optional::empty);

    assertThat(server.subject()).isEqualTo("The database " + address);
  }
}
