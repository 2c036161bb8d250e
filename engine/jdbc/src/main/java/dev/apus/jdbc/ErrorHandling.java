package dev.apus.jdbc;

import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** What is done about a database's error. */
enum ErrorHandling {
  /** It will pass. */
  WAIT,
  /** It is about one row, so that others may well be taken. */
  REJECT,
  /** A person has to act. */
  STOP;

  private static final int MAX_CAUSES = 16;

  /** What PgBouncer and PostgreSQL's driver report as a failure of the connection. */
  private static final Pattern WRONG_SETTING =
      Pattern.compile(
          "authentication failed|no such (user|database)|unsupported startup parameter|Invalid \\w+ value|No suitable driver");

  /** Some pools have only words to say that no connection was free. */
  private static final Pattern TIMEOUT = Pattern.compile("(?i)time(d )?out");

  /** A pool or a batch may wrap the error, so the innermost that says anything decides. */
  static ErrorHandling on(SQLException error) {
    List<Throwable> chain =
        Stream.<Throwable>iterate(error, Objects::nonNull, ErrorHandling::causeOf)
            .limit(MAX_CAUSES)
            .toList();
    if (isTlsRefusal(chain)) {
      return STOP;
    }
    return chain.stream()
        .flatMap(link -> link instanceof SQLException sql ? byCode(sql).stream() : Stream.empty())
        .reduce((outer, inner) -> inner)
        .orElseGet(() -> isTransient(error) || says(error, TIMEOUT) ? WAIT : STOP);
  }

  private static Optional<ErrorHandling> byCode(SQLException error) {
    if (error.getClass().getName().equals("org.sqlite.SQLiteException")) {
      return Optional.of(bySqliteCode(error.getErrorCode() & 0xff));
    }
    String state = error.getSQLState();
    if (state == null || state.length() < 2) {
      return Optional.empty();
    }
    return byVendorCode(state, error.getErrorCode()).or(() -> Optional.of(byState(state, error)));
  }

  private static ErrorHandling bySqliteCode(int code) {
    return switch (code) {
      // Busy, locked, out of memory, an I/O error, a full disk.
      case 5, 6, 7, 10, 13 -> WAIT;
      // Too big, a constraint, the wrong type.
      case 18, 19, 20 -> REJECT;
      default -> STOP;
    };
  }

  /** For errors whose state says too little, or the wrong thing. */
  private static Optional<ErrorHandling> byVendorCode(String state, int code) {
    return Optional.ofNullable(
        switch (state + "/" + code) {
          // MySQL: a full disk or table, a lock's time-out, a replica, too many connections.
          case "HY000/1021", "HY000/1114", "HY000/1205", "HY000/1290" -> WAIT;
          case "08004/1040", "HY000/1040", "42000/1203", "42000/1226", "70100/1927" -> WAIT;
          // MySQL: a check, a wrong or truncated value, a trigger's signal.
          case "HY000/3819", "HY000/1366", "01000/1265", "45000/1644" -> REJECT;
          // Oracle: a value that is too long.
          case "72000/12899" -> REJECT;
          default -> null;
        });
  }

  private static ErrorHandling byState(String state, SQLException error) {
    return switch (state) {
      // The server does not let this client in.
      case "08004" -> STOP;
      // PostgreSQL is a replica just now, has ended a session that stood still, or has a lock.
      case "25006", "25P03", "55P03", "55006" -> WAIT;
      // H2: the connection is broken, or the database is closed or in use by another.
      case "90067", "90098", "90121", "90020", "90131", "90135" -> WAIT;
      default ->
          switch (state.substring(0, 2)) {
            case "08" -> says(error, WRONG_SETTING) ? STOP : WAIT;
            // A deadlock, resources, an operator, the server's storage.
            case "40", "53", "57", "58" -> WAIT;
            // A subquery, a value, a constraint, a view's check, a limit, a trigger.
            case "21", "22", "23", "44", "54", "P0" -> REJECT;
            // A login, which a pool may report as its own time-out.
            case "28" -> STOP;
            default -> isTransient(error) ? WAIT : STOP;
          };
    };
  }

  /** PostgreSQL's driver tells a wrong host name or key file only by where it throws. */
  private static boolean isTlsRefusal(List<Throwable> chain) {
    return chain.stream().noneMatch(ErrorHandling::isOfNetwork)
        && chain.stream()
            .anyMatch(
                link ->
                    link instanceof CertificateException
                        || link instanceof SSLPeerUnverifiedException
                        || Stream.of(link.getStackTrace())
                            .limit(1)
                            .anyMatch(top -> top.getClassName().startsWith("org.postgresql.ssl.")));
  }

  private static boolean isOfNetwork(Throwable error) {
    return error instanceof SocketException
        || error instanceof SocketTimeoutException
        || error instanceof EOFException;
  }

  private static boolean isTransient(SQLException error) {
    return error instanceof SQLTransientException || error instanceof SQLRecoverableException;
  }

  private static boolean says(SQLException error, Pattern words) {
    return words.matcher(String.valueOf(error.getMessage())).find();
  }

  private static @Nullable Throwable causeOf(Throwable error) {
    return error.getCause() == null && error instanceof SQLException sql
        ? sql.getNextException()
        : error.getCause();
  }
}
