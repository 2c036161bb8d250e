package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalException.Kind;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.io.FileNotFoundException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** What the database's errors mean. Only those that are known to pass are waited for. */
final class SqlFailures {
  /** The server is a standby, or has been made read-only for a switchover. */
  static final String READ_ONLY = "25006";

  /**
   * Lost connections, rolled-back transactions, scarce resources, locks and objects that are not
   * ready, an operator's intervention, sessions that were idle too long, and failed I/O.
   */
  private static final Pattern PASSING =
      Pattern.compile("(08|40|53|55|57)...|25P0[34]|58030|" + READ_ONLY);

  /** PgBouncer gives every error one state, that of a protocol violation. */
  private static final Pattern POOLER_REFUSAL =
      Pattern.compile("authentication failed|no such (user|database)");

  private SqlFailures() {}

  static JournalException explain(String subject, Throwable failure) {
    SQLException error = innermost(failure);
    if (error == null || isCausedBy(error, OutOfMemoryError.class::isInstance)) {
      return JournalFailures.explain(subject, failure);
    }
    if (isPassing(error)) {
      return failure(
          Kind.UNAVAILABLE, subject, error, "Check that PostgreSQL is running and can be reached");
    }
    return switch (String.valueOf(error.getSQLState())) {
      case "AP002", "XX001", "XX002" -> JournalFailures.damaged(subject, textOf(error));
      case "53100" -> JournalFailures.diskFull(subject, textOf(error), error);
      default -> failure(Kind.REFUSED, subject, error, fixFor(error));
    };
  }

  static JournalException ofLedger(String id, Throwable failure) {
    SQLException error = innermost(failure);
    return error != null && "AP001".equals(error.getSQLState())
        ? JournalFailures.fenced(id, textOf(error))
        : explain(JournalFailures.ledger(id), failure);
  }

  /** A refusal that is still waited for. */
  static JournalException refusedForNow(String subject, SQLException error) {
    return failure(Kind.UNAVAILABLE, subject, error, fixFor(error));
  }

  /** An error without a state is a time-out or an interrupt on this side. */
  static boolean isPassing(SQLException error) {
    String state = error.getSQLState();
    return state == null
        || (PASSING.matcher(state).matches()
            && !state.equals("53100")
            && !isAboutLogin(error)
            && !isAboutCertificates(error));
  }

  private static String fixFor(SQLException error) {
    if (isAboutCertificates(error)) {
      return "Correct the certificates, or the URL's host and its ssl parameters";
    }
    if (isAboutLogin(error)) {
      return "Check the URL and its user, and give the password in APUS_JOURNAL_PASSWORD or in a password file";
    }
    return switch (String.valueOf(error.getSQLState())) {
      case "3D000" -> "Create it first";
      case "42501", "3F000" ->
          "Give the user a schema in which it may create and use Apus's tables";
      case "42P01", "42P07", "42703" ->
          "Apus's tables have been dropped, renamed or changed. Put them back, or restore the database from a backup";
      case "26000", "42P05" -> "Put the pooler in session mode";
      case "22023", "54000", "XX000" ->
          "If a commit is larger than PostgreSQL's 1 GB, make the job's records and each key's state smaller. Otherwise see the server's log";
      default -> "Correct that, and start again. Nothing that was committed is lost";
    };
  }

  private static boolean isAboutLogin(SQLException error) {
    return switch (String.valueOf(error.getSQLState())) {
      case "28P01", "28000", "08004" -> true;
      case "08P01" -> POOLER_REFUSAL.matcher(textOf(error)).find();
      default -> false;
    };
  }

  /** The driver gives these the state of a lost connection. A handshake that is cut off is one. */
  private static boolean isAboutCertificates(SQLException error) {
    return textOf(error).contains("HostnameVerifier")
        || isCausedBy(
            error,
            cause ->
                cause instanceof GeneralSecurityException
                    || cause instanceof FileNotFoundException
                    || (cause instanceof SSLException
                        && String.valueOf(cause.getMessage())
                            .matches(".*fatal alert: .*(certificate|unknown_ca).*")));
  }

  private static boolean isCausedBy(Throwable error, Predicate<Throwable> test) {
    return Stream.iterate(error, Objects::nonNull, Throwable::getCause).anyMatch(test);
  }

  private static JournalException failure(
      Kind kind, String subject, SQLException error, String fix) {
    String verdict = kind == Kind.UNAVAILABLE ? " is unavailable: " : " cannot be used: ";
    return new JournalException(kind, subject + verdict + textOf(error) + ". " + fix + ".", error);
  }

  private static @Nullable SQLException innermost(Throwable failure) {
    SQLException found = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof JournalException) {
        return null;
      }
      found = cause instanceof SQLException error ? error : found;
    }
    return found;
  }

  private static String textOf(SQLException error) {
    return String.valueOf(error.getMessage())
        .replaceFirst("^(ERROR|FATAL): ", "")
        .replaceFirst("(?s)(\\. Check that .*|\\.)$", "");
  }
}
