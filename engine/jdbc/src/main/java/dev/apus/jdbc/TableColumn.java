package dev.apus.jdbc;

import static java.time.ZoneOffset.UTC;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A table's column, and how a value is bound for it. Where a zone has to be added to a time or
 * taken from it, that is done here and in UTC, since a driver or a server would use its own.
 *
 * @param type one of {@link Types}
 */
record TableColumn(String name, int type, Dialect dialect) {
  void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
    boolean isPostgres = dialect == Dialect.POSTGRES;
    if (value instanceof String
        || value instanceof Enum<?>
        || (value instanceof Duration && isPostgres)) {
      // There, text that has no type of its own also suits JSON, an enum or an interval.
      statement.setObject(
          index,
          value instanceof Enum<?> constant ? constant.name() : value.toString(),
          isPostgres ? Types.OTHER : Types.VARCHAR);
    } else {
      statement.setObject(index, value == null ? null : fitted(value));
    }
  }

  private Object fitted(Object value) {
    if (value instanceof Instant time) {
      return fitted(time.atOffset(UTC));
    }
    if (value instanceof ZonedDateTime time) {
      return fitted(time.toOffsetDateTime());
    }
    if (dialect == Dialect.SQLITE) {
      // It keeps a time as text, whatever the column's type.
      return value;
    }
    if (value instanceof OffsetDateTime time && !keepsInstants()) {
      return switch (type) {
        case Types.TIMESTAMP -> inUtc(time);
        case Types.DATE -> inUtc(time).toLocalDate();
        case Types.TIME -> inUtc(time).toLocalTime();
        case Types.TIME_WITH_TIMEZONE -> time.toOffsetTime();
        default -> time;
      };
    }
    if (value instanceof LocalDateTime time && keepsInstants()) {
      return time.atOffset(UTC);
    }
    if (value instanceof LocalDate date && keepsInstants()) {
      return date.atStartOfDay().atOffset(UTC);
    }
    return value instanceof LocalTime time && type == Types.TIME_WITH_TIMEZONE
        ? time.atOffset(UTC)
        : value;
  }

  /** PostgreSQL's driver gives both kinds of timestamp one type. The transaction is in UTC. */
  private boolean keepsInstants() {
    return type == Types.TIMESTAMP_WITH_TIMEZONE
        || (type == Types.TIMESTAMP && dialect == Dialect.POSTGRES);
  }

  private static LocalDateTime inUtc(OffsetDateTime time) {
    return time.withOffsetSameInstant(UTC).toLocalDateTime();
  }
}
