package dev.apus.internal.contracts.util;

import static java.util.Objects.requireNonNullElse;

import dev.apus.ApusException;
import dev.apus.internal.persistence.failure.JournalException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** What an exception from users' code points to, going by it and by its causes. */
public enum FailureKind {
  /** Another system turns this client away, whatever the record. Waiting would not help. */
  REFUSAL,
  /** Another system cannot be reached. */
  OUTAGE,
  /** A request had no answer in time, which may be due to the system or to the record. */
  SILENCE,
  /** Nothing says that another record would fail too. */
  RECORD;

  private static final int MOST_CAUSES = 32;

  /** Credentials, rights, a missing database, and one that is read-only. */
  private static final Pattern REFUSED_STATES = Pattern.compile("28...|42501|3D000|57P04|25006");

  /** Connections, shutdowns, a lack of disk or of connections, and conflicts of transactions. */
  private static final Pattern PASSING_STATES =
      Pattern.compile("08(?!P01)...|57P..|53100|53300|40001|40P01");

  /** The JDK's HTTP client, Apache's, Netty, and pools. The core has none of these to refer to. */
  private static final Pattern UNREACHABLE_TYPES =
      Pattern.compile(
          ".*(Connect|ConnectionPool|ConnectionRequest|PoolAcquire)TimeoutException"
              + "|PoolExhaustedException|NoHttpResponseException|PrematureCloseException");

  /**
   * Failures of channels, of the JDK's HTTP client and of Commons Pool have no type of their own.
   */
  private static final Pattern UNREACHABLE_MESSAGES =
      Pattern.compile(
          "(\\S+ failed: )?(connection reset|broken pipe)|http/1.1 header parser received no bytes"
              + "|timeout waiting for idle object");

  /** Takes the exception by which users' code declares an outage, whose package is above this. */
  public static FailureKind of(Throwable thrown, Class<? extends Exception> outage) {
    // The engine's own exceptions have already been judged, whatever caused them.
    List<Throwable> causes =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(MOST_CAUSES)
            .takeWhile(e -> !(e instanceof ApusException || e instanceof JournalException))
            .toList();
    if (causes.stream().anyMatch(outage::isInstance)) {
      return OUTAGE;
    }
    // Drivers and pools report a refusal as a failure to connect, with the truth as its cause.
    if (causes.stream().anyMatch(FailureKind::isRefusal) || isUntrusted(causes)) {
      return REFUSAL;
    }
    if (causes.stream().anyMatch(FailureKind::isOutage)) {
      return OUTAGE;
    }
    return causes.stream().anyMatch(FailureKind::isTimeOut) ? SILENCE : RECORD;
  }

  private static boolean isRefusal(Throwable e) {
    return hasState(e, REFUSED_STATES)
        || (e instanceof SQLException && messageOf(e).startsWith("no suitable driver"));
  }

  /** Outside a handshake, a bad certificate may well be the record's. */
  private static boolean isUntrusted(List<Throwable> causes) {
    return causes.stream().anyMatch(SSLException.class::isInstance)
        && causes.stream().anyMatch(CertificateException.class::isInstance);
  }

  private static boolean isOutage(Throwable e) {
    return e instanceof SocketException
        || e instanceof UnknownHostException
        || (e instanceof SocketTimeoutException && messageOf(e).startsWith("connect"))
        || e instanceof SQLRecoverableException
        || (e instanceof SQLTransientException && !(e instanceof SQLTimeoutException))
        || hasState(e, PASSING_STATES)
        || UNREACHABLE_TYPES.matcher(e.getClass().getSimpleName()).matches()
        || ((e instanceof IOException || e instanceof NoSuchElementException)
            && UNREACHABLE_MESSAGES.matcher(messageOf(e)).lookingAt());
  }

  private static boolean isTimeOut(Throwable e) {
    return e.getClass().getSimpleName().endsWith("TimeoutException");
  }

  private static boolean hasState(Throwable e, Pattern states) {
    return e instanceof SQLException sql
        && states.matcher(requireNonNullElse(sql.getSQLState(), "")).matches();
  }

  private static String messageOf(Throwable e) {
    return requireNonNullElse(e.getMessage(), "").toLowerCase(Locale.ROOT);
  }
}
