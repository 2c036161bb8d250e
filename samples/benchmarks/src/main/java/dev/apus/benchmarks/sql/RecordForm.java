package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.EventForm;
import dev.apus.benchmarks.nexmark.workload.TextPools;
import dev.apus.benchmarks.sql.FullEvent.Auction;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.FullEvent.Person;
import java.time.Instant;

/** Events as records, for one thread. Those of one millisecond share their instant. */
final class RecordForm implements EventForm<FullEvent> {
  private static final TextPools<String> TEXTS = TextPools.of(text -> text);

  // A list would cast each text, and so fetch it from memory, which Flink's form does not.
  private static final String[] NAMES = TEXTS.names().toArray(String[]::new);
  private static final String[] EMAILS = TEXTS.emails().toArray(String[]::new);
  private static final String[] CREDIT_CARDS = TEXTS.creditCards().toArray(String[]::new);
  private static final String[] CITIES = TEXTS.cities().toArray(String[]::new);
  private static final String[] STATES = TEXTS.states().toArray(String[]::new);
  private static final String[] PERSON_EXTRAS = TEXTS.personExtras().toArray(String[]::new);
  private static final String[] ITEMS = TEXTS.items().toArray(String[]::new);
  private static final String[] DESCRIPTIONS = TEXTS.descriptions().toArray(String[]::new);
  private static final String[] AUCTION_EXTRAS = TEXTS.auctionExtras().toArray(String[]::new);
  private static final String[] CHANNELS = TEXTS.channels().toArray(String[]::new);
  private static final String[] URLS = TEXTS.urls().toArray(String[]::new);
  private static final String[] BID_EXTRAS = TEXTS.bidExtras().toArray(String[]::new);

  private long millis;
  private Instant instant = Instant.EPOCH;

  @Override
  public FullEvent person(
      long id, int name, int email, int creditCard, int city, int state, long time, int extra) {
    return new Person(
        id,
        NAMES[name],
        EMAILS[email],
        CREDIT_CARDS[creditCard],
        CITIES[city],
        STATES[state],
        instantOf(time),
        PERSON_EXTRAS[extra]);
  }

  @Override
  public FullEvent auction(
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
    return new Auction(
        id,
        ITEMS[item],
        DESCRIPTIONS[description],
        initialBid,
        reserve,
        instantOf(time),
        Instant.ofEpochMilli(expires),
        seller,
        category,
        AUCTION_EXTRAS[extra]);
  }

  @Override
  public FullEvent bid(long auction, long bidder, long price, long time, int extra, int channel) {
    return new Bid(
        auction,
        bidder,
        price,
        CHANNELS[channel],
        URLS[channel],
        instantOf(time),
        BID_EXTRAS[extra]);
  }

  private Instant instantOf(long time) {
    if (time != millis) {
      millis = time;
      instant = Instant.ofEpochMilli(time);
    }
    return instant;
  }
}
