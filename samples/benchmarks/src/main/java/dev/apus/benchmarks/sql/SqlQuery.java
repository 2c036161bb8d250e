package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.nexmark.workload.Expectation;
import dev.apus.benchmarks.nexmark.workload.Row;
import java.util.function.Consumer;

/** Nexmark's queries, by their published numbers. */
enum SqlQuery implements Expectation {
  /** Every bid. */
  Q0("SELECT auction, bidder, price, created, extra FROM bid"),

  /** Every bid, with its price in euros. */
  Q1("SELECT auction, bidder, 0.908 * price AS euros, created, extra FROM bid"),

  /** The bids for some auctions. */
  Q2("SELECT auction, price FROM bid WHERE MOD(auction, 123) = 0"),

  /** The auctions of one category whose sellers live in three states. */
  Q3(
      """
      SELECT p.name, p.city, p.state, a.id
      FROM auction a JOIN person p ON a.seller = p.id
      WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA')
      """),

  /** Each category's average of its auctions' highest bids. */
  Q4(
      """
      SELECT category, AVG(highest) AS average
      FROM (
        SELECT a.category, MAX(b.price) AS highest
        FROM auction a JOIN bid b ON a.id = b.auction
        WHERE b.created BETWEEN a.created AND a.expires
        GROUP BY a.id, a.category) sales
      GROUP BY category
      """),

  /** The auctions with the most bids in each sliding window. */
  Q5(
      """
      WITH counts AS (
        SELECT auction, COUNT(*) AS bids, window_start AS opens, window_end AS closes
        FROM TABLE(HOP(TABLE bid, DESCRIPTOR(created), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
        GROUP BY auction, window_start, window_end)
      SELECT c.auction, c.bids
      FROM counts c
      JOIN (SELECT MAX(bids) AS most, opens, closes FROM counts GROUP BY opens, closes) m
        ON c.opens = m.opens AND c.closes = m.closes AND c.bids >= m.most
      """),

  /** The highest bids of each window. */
  Q7(
      """
      SELECT b.auction, b.bidder, b.price, b.created, b.extra
      FROM bid b
      JOIN (
        SELECT MAX(price) AS highest, window_end AS closes
        FROM TABLE(TUMBLE(TABLE bid, DESCRIPTOR(created), INTERVAL '10' SECOND))
        GROUP BY window_start, window_end) w ON b.price = w.highest
      WHERE b.created BETWEEN w.closes - INTERVAL '10' SECOND AND w.closes
      """),

  /** The people who joined and opened an auction in one window. */
  Q8(
      """
      SELECT p.id, p.name, p.opens
      FROM (
        SELECT id, name, window_start AS opens, window_end AS closes
        FROM TABLE(TUMBLE(TABLE person, DESCRIPTOR(created), INTERVAL '10' SECOND))
        GROUP BY id, name, window_start, window_end) p
      JOIN (
        SELECT seller, window_start AS opens, window_end AS closes
        FROM TABLE(TUMBLE(TABLE auction, DESCRIPTOR(created), INTERVAL '10' SECOND))
        GROUP BY seller, window_start, window_end) a
        ON p.id = a.seller AND p.opens = a.opens AND p.closes = a.closes
      """),

  /** Each auction with its winning bid. */
  Q9(
      """
      SELECT id, item, description, initialBid, reserve, created, expires, seller, category, extra,
        auction, bidder, price, bid_created, bid_extra
      FROM (
        SELECT a.*, b.auction, b.bidder, b.price, b.created AS bid_created, b.extra AS bid_extra,
          ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.created) AS place
        FROM auction a JOIN bid b ON a.id = b.auction
        WHERE b.created BETWEEN a.created AND a.expires) ranked
      WHERE place <= 1
      """),

  /** Every bid, with the day and the minute that it would be filed under. */
  Q10(
      """
      SELECT auction, bidder, price, created, extra,
        DATE_FORMAT(created, 'yyyy-MM-dd') AS bid_day, DATE_FORMAT(created, 'HH:mm') AS bid_minute
      FROM bid
      """),

  /**
   * The number of bids in each session of each bidder. Flink has {@linkplain FlinkTuning another
   * text}.
   */
  Q11(
      """
      SELECT bidder, COUNT(*) AS bids, window_start AS opens, window_end AS closes
      FROM TABLE(SESSION(TABLE bid, DESCRIPTOR(created), DESCRIPTOR(bidder), INTERVAL '10' SECOND))
      GROUP BY bidder, window_start, window_end
      """),

  /** The number of each bidder's bids in each window of processing time. */
  Q12(
      """
      WITH arrivals AS (SELECT *, PROCTIME() AS arrived FROM bid)
      SELECT bidder, COUNT(*) AS bids, window_start AS opens, window_end AS closes
      FROM TABLE(TUMBLE(TABLE arrivals, DESCRIPTOR(arrived), INTERVAL '10' SECOND))
      GROUP BY bidder, window_start, window_end
      """),

  /** Every bid, with a text that is looked up. */
  Q13(
      """
      SELECT b.auction, b.bidder, b.price, b.created, s.note
      FROM (SELECT *, PROCTIME() AS arrived FROM bid) b
      JOIN side_input FOR SYSTEM_TIME AS OF b.arrived AS s ON MOD(b.auction, 10000) = s.id
      """),

  /** The bids in a range of prices, with a few computed columns. */
  Q14(
      """
      SELECT auction, bidder, 0.908 * price AS euros,
        CASE
          WHEN HOUR(created) >= 8 AND HOUR(created) <= 18 THEN 'dayTime'
          WHEN HOUR(created) <= 6 OR HOUR(created) >= 20 THEN 'nightTime'
          ELSE 'otherTime'
        END AS time_of_day,
        created, extra, count_char(extra, 'c') AS letters
      FROM bid
      WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000
      """),

  /** Each day's bids, bidders and auctions, in all and in three bands of price. */
  Q15(
      """
      SELECT DATE_FORMAT(created, 'yyyy-MM-dd') AS bid_day, %s, %s, %s
      FROM bid
      GROUP BY DATE_FORMAT(created, 'yyyy-MM-dd')
      """
          .formatted(
              counts("*", "bids"),
              counts("DISTINCT bidder", "bidders"),
              counts("DISTINCT auction", "auctions"))),

  /** The same for each channel. */
  Q16(
      """
      SELECT channel, DATE_FORMAT(created, 'yyyy-MM-dd') AS bid_day,
        MAX(DATE_FORMAT(created, 'HH:mm')) AS last_minute, %s, %s, %s
      FROM bid
      GROUP BY channel, DATE_FORMAT(created, 'yyyy-MM-dd')
      """
          .formatted(
              counts("*", "bids"),
              counts("DISTINCT bidder", "bidders"),
              counts("DISTINCT auction", "auctions"))),

  /** Each auction's bids and prices of each day. */
  Q17(
      """
      SELECT auction, DATE_FORMAT(created, 'yyyy-MM-dd') AS bid_day, %s,
        MIN(price) AS lowest, MAX(price) AS highest, AVG(price) AS average, SUM(price) AS total
      FROM bid
      GROUP BY auction, DATE_FORMAT(created, 'yyyy-MM-dd')
      """
          .formatted(counts("*", "bids"))),

  /** Each bidder's last bid for each auction. */
  Q18(
      """
      SELECT auction, bidder, price, channel, url, created, extra
      FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY created DESC) AS place
        FROM bid) ranked
      WHERE place <= 1
      """),

  /** Each auction's ten highest bids, with their places. */
  Q19(
      """
      SELECT *
      FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place
        FROM bid) ranked
      WHERE place <= 10
      """),

  /** The bids in one category, each with its auction. */
  Q20(
      """
      SELECT b.auction, bidder, price, channel, url, b.created AS bid_created, b.extra AS bid_extra,
        item, description, initialBid, reserve, a.created, expires, seller, category, a.extra
      FROM bid b JOIN auction a ON b.auction = a.id
      WHERE a.category = 10
      """),

  /** The bids whose channel has an id, with that id. */
  Q21(
      """
      SELECT auction, bidder, price, channel,
        CASE
          WHEN LOWER(channel) = 'apple' THEN '0'
          WHEN LOWER(channel) = 'google' THEN '1'
          WHEN LOWER(channel) = 'facebook' THEN '2'
          WHEN LOWER(channel) = 'baidu' THEN '3'
          ELSE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2)
        END AS channel_id
      FROM bid
      WHERE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) IS NOT NULL
        OR LOWER(channel) IN ('apple', 'google', 'facebook', 'baidu')
      """),

  /** Every bid, with the folders of its URL. */
  Q22(
      """
      SELECT auction, bidder, price, channel, SPLIT_INDEX(url, '/', 3) AS folder1,
        SPLIT_INDEX(url, '/', 4) AS folder2, SPLIT_INDEX(url, '/', 5) AS folder3
      FROM bid
      """);

  /** The rows of query 13's table, whose ids begin at 0. Each has its id as its note. */
  static final int SIDE_INPUT_ROWS = 10_000;

  final String text;

  SqlQuery(String text) {
    this.text = text;
  }

  @Override
  public void rows(Events events, Consumer<Row> out) {
    PlainSql.run(this, events, out);
  }

  /** Query 14's function. */
  static long countChar(String text, String letter) {
    char wanted = letter.charAt(0);
    long count = 0;
    for (int at = 0; at < text.length(); at++) {
      count += text.charAt(at) == wanted ? 1 : 0;
    }
    return count;
  }

  /** Four columns: a count of all bids, and one for each band of price. */
  private static String counts(String counted, String name) {
    return """
        COUNT(%1$s) AS %2$s,
        COUNT(%1$s) FILTER (WHERE price < 10000) AS low_%2$s,
        COUNT(%1$s) FILTER (WHERE price >= 10000 AND price < 1000000) AS middle_%2$s,
        COUNT(%1$s) FILTER (WHERE price >= 1000000) AS high_%2$s"""
        .formatted(counted, name);
  }

  /**
   * The other queries are spared watermarks. With them, Flink plans query 18 as a deduplication.
   */
  boolean hasEventTime() {
    return switch (this) {
      case Q5, Q7, Q8, Q11, Q18 -> true;
      default -> false;
    };
  }
}
