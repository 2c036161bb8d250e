package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.EventForm;
import dev.apus.benchmarks.nexmark.workload.TextPools;
import java.util.Map;
import org.apache.flink.table.data.BoxedWrapperRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;

/**
 * Events as Flink's own rows, for one thread. It fills one row again and again, with texts that are
 * ready both as bytes and as strings, so nothing is converted. The row is flat, because Flink
 * copies the whole of a nested row to read a field of it.
 */
final class RowDataForm implements EventForm<RowData> {
  /** Only the first three columns and those of the event's kind have a meaning. */
  static final String COLUMNS =
      """
      kind INT NOT NULL, created TIMESTAMP(3), extra STRING,
      id BIGINT, name STRING, email STRING, creditCard STRING, city STRING, state STRING,
      item STRING, description STRING, initialBid BIGINT, reserve BIGINT, expires TIMESTAMP(3),
      seller BIGINT, category BIGINT,
      auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING
      """;

  /** The tables that the queries read, from a table {@code events} of those rows. */
  static final Map<String, String> VIEWS =
      Map.of(
          "person",
          "SELECT id, name, email, creditCard, city, state, created, extra FROM events WHERE kind = 0",
          "auction",
          "SELECT id, item, description, initialBid, reserve, created, expires, seller, category,"
              + " extra FROM events WHERE kind = 1",
          "bid",
          "SELECT auction, bidder, price, channel, url, created, extra FROM events WHERE kind = 2");

  private static final TextPools<StringData> TEXTS = TextPools.of(RowDataForm::textOf);

  private final BoxedWrapperRowData row = new BoxedWrapperRowData(21);
  private long millis;

  static StringData textOf(String text) {
    BinaryStringData data = BinaryStringData.fromString(text);
    data.ensureMaterialized();
    return data;
  }

  /** The time of the last event that was made. */
  long millis() {
    return millis;
  }

  @Override
  public RowData person(
      long id, int name, int email, int creditCard, int city, int state, long time, int extra) {
    begin(0, time, TEXTS.personExtras().get(extra));
    row.setLong(3, id);
    row.setNonPrimitiveValue(4, TEXTS.names().get(name));
    row.setNonPrimitiveValue(5, TEXTS.emails().get(email));
    row.setNonPrimitiveValue(6, TEXTS.creditCards().get(creditCard));
    row.setNonPrimitiveValue(7, TEXTS.cities().get(city));
    row.setNonPrimitiveValue(8, TEXTS.states().get(state));
    return row;
  }

  @Override
  public RowData auction(
      long id,
      int item,
      int description,
      long initialBid,
      long reserve,
      long time,
      long expires,
      long seller,
      long category,
      int extra) {
    begin(1, time, TEXTS.auctionExtras().get(extra));
    row.setLong(3, id);
    row.setNonPrimitiveValue(9, TEXTS.items().get(item));
    row.setNonPrimitiveValue(10, TEXTS.descriptions().get(description));
    row.setLong(11, initialBid);
    row.setLong(12, reserve);
    row.setNonPrimitiveValue(13, TimestampData.fromEpochMillis(expires));
    row.setLong(14, seller);
    row.setLong(15, category);
    return row;
  }

  @Override
  public RowData bid(long auction, long bidder, long price, long time, int extra, int channel) {
    begin(2, time, TEXTS.bidExtras().get(extra));
    row.setLong(16, auction);
    row.setLong(17, bidder);
    row.setLong(18, price);
    row.setNonPrimitiveValue(19, TEXTS.channels().get(channel));
    row.setNonPrimitiveValue(20, TEXTS.urls().get(channel));
    return row;
  }

  private void begin(int kind, long time, StringData extra) {
    row.setInt(0, kind);
    if (time != millis) {
      millis = time;
      row.setNonPrimitiveValue(1, TimestampData.fromEpochMillis(time));
    }
    row.setNonPrimitiveValue(2, extra);
  }
}
