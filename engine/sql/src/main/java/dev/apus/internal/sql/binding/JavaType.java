package dev.apus.internal.sql.binding;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.sql.function.Casts;
import dev.apus.internal.sql.function.EvaluationException;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.TableSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Java class as a type of SQL.
 *
 * @param isNarrow whether it is a whole number with fewer bits than a {@code long}
 * @param toSql null if its values are held as they are, in which case the other is too
 */
public record JavaType(
    Class<?> javaClass,
    SqlType type,
    boolean isNarrow,
    @Nullable Function<Object, Object> toSql,
    @Nullable Function<Object, Object> fromSql) {
  private static final int NANOS_PER_MICRO = 1_000;

  /** The first of each type is the one that a row of that type has. */
  private static final List<JavaType> ALL =
      List.of(
          plain(Boolean.class, SqlType.BOOLEAN),
          plain(Long.class, SqlType.BIGINT),
          plain(Double.class, SqlType.DOUBLE),
          plain(BigDecimal.class, SqlType.DECIMAL),
          plain(String.class, SqlType.TEXT),
          converted(LocalDate.class, SqlType.DATE, LocalDate::toEpochDay, LocalDate::ofEpochDay),
          converted(
              LocalTime.class,
              SqlType.TIME,
              time -> time.toNanoOfDay() / NANOS_PER_MICRO,
              (Long micros) -> LocalTime.ofNanoOfDay(micros * NANOS_PER_MICRO)),
          converted(
              Instant.class, SqlType.TIMESTAMP, TimeFunctions::microsOf, TimeFunctions::toInstant),
          converted(
              Duration.class,
              SqlType.INTERVAL,
              TimeFunctions::microsOf,
              (Long micros) -> Duration.of(micros, ChronoUnit.MICROS)),
          converted(
              Period.class,
              SqlType.MONTHS,
              Period::toTotalMonths,
              (Long months) -> Period.ofMonths(Math.toIntExact(months)).normalized()),
          narrow(Integer.class, Integer.SIZE, Long::intValue),
          narrow(Short.class, Short.SIZE, Long::shortValue),
          narrow(Byte.class, Byte.SIZE, Long::byteValue),
          converted(Float.class, SqlType.DOUBLE, Float::doubleValue, Double::floatValue),
          converted(
              BigInteger.class, SqlType.DECIMAL, BigDecimal::new, BigDecimal::toBigIntegerExact),
          converted(UUID.class, SqlType.TEXT, UUID::toString, UUID::fromString),
          converted(
              LocalDateTime.class,
              SqlType.TIMESTAMP,
              time -> TimeFunctions.microsOf(time.toInstant(ZoneOffset.UTC)),
              (Long micros) ->
                  LocalDateTime.ofInstant(TimeFunctions.toInstant(micros), ZoneOffset.UTC)),
          converted(
              OffsetDateTime.class,
              SqlType.TIMESTAMP,
              time -> TimeFunctions.microsOf(time.toInstant()),
              (Long micros) -> TimeFunctions.toInstant(micros).atOffset(ZoneOffset.UTC)),
          converted(
              ZonedDateTime.class,
              SqlType.TIMESTAMP,
              time -> TimeFunctions.microsOf(time.toInstant()),
              (Long micros) -> TimeFunctions.toInstant(micros).atZone(ZoneOffset.UTC)));

  /** Empty if SQL has no type for the class. */
  public static Optional<JavaType> of(Class<?> type) {
    if (type.isEnum()) {
      return Optional.of(ofEnum(type));
    }
    Class<?> boxed = methodType(type).wrap().returnType();
    return ALL.stream().filter(each -> each.javaClass == boxed).findAny();
  }

  public static JavaType of(SqlType type) {
    return ALL.stream().filter(each -> each.type == type).findFirst().orElseThrow();
  }

  /** As {@link #of(Class)}, for a class that the user has named. */
  public static JavaType required(Class<?> type, String of) {
    return of(type)
        .orElseThrow(
            () ->
                new ApusException(
                    "%s is a %s, for which SQL has no type. Use a number, text, a boolean, an enum or a time."
                        .formatted(of, type.getSimpleName())));
  }

  public @Nullable Object toSql(@Nullable Object value) {
    return value == null || toSql == null ? value : toSql.apply(value);
  }

  public @Nullable Object fromSql(@Nullable Object value) {
    return value == null || fromSql == null ? value : fromSql.apply(value);
  }

  /** Whether it takes the values of a column without loss. */
  public boolean takes(TableSchema.Attribute column) {
    return type == column.type() && (!isNarrow || column.isNarrow());
  }

  private static JavaType ofEnum(Class<?> type) {
    Map<String, Object> byName = new HashMap<>();
    Stream.of(type.getEnumConstants())
        .forEach(constant -> byName.put(((Enum<?>) constant).name(), constant));
    return new JavaType(
        type,
        SqlType.TEXT,
        /* isNarrow= */ false,
        constant -> ((Enum<?>) constant).name(),
        name ->
            Optional.ofNullable(byName.get(name))
                .orElseThrow(
                    () ->
                        new EvaluationException(
                            "'" + Display.of(name) + "' is no " + type.getSimpleName())));
  }

  private static JavaType plain(Class<?> javaClass, SqlType type) {
    return new JavaType(javaClass, type, /* isNarrow= */ false, null, null);
  }

  private static <J, S> JavaType converted(
      Class<J> javaClass, SqlType type, Function<J, S> toSql, Function<S, J> fromSql) {
    return new JavaType(
        javaClass, type, /* isNarrow= */ false, Unchecked.cast(toSql), Unchecked.cast(fromSql));
  }

  private static <J extends Number> JavaType narrow(
      Class<J> javaClass, int bits, Function<Long, J> fromSql) {
    return new JavaType(
        javaClass,
        SqlType.BIGINT,
        /* isNarrow= */ true,
        number -> ((Number) number).longValue(),
        number -> fromSql.apply(Casts.narrow((Long) number, bits)));
  }
}
