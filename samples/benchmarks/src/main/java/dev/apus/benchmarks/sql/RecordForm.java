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
  private static final String[] CHANNELS = TEXTS.channels().toArray(String[]::new);
  private static final String[] URLS = TEXTS.urls().toArray(String[]::new);
  private static final String[] BID_EXTRAS = TEXTS.bidExtras().toArray(String[]::new);

  private long millis;
  private Instant instant = Instant.EPOCH;

  @Override
  public FullEvent person(
      long id, int name, int email, int creditCard, int city, int state, long time, int extra) {
    Person person =
        new Person(
            id,
            TEXTS.names().get(name),
            TEXTS.emails().get(email),
            TEXTS.creditCards().get(creditCard),
            TEXTS.cities().get(city),
            TEXTS.states().get(state),
            instantOf(time),
            TEXTS.personExtras().get(extra));
    return new FullEvent(person, null, null, time);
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
    Auction auction =
        new Auction(
            id,
            TEXTS.items().get(item),
            TEXTS.descriptions().get(description),
            initialBid,
            reserve,
            instantOf(time),
            Instant.ofEpochMilli(expires),
            seller,
            category,
            TEXTS.auctionExtras().get(extra));
    return new FullEvent(null, auction, null, time);
  }

  @Override
  public FullEvent bid(long auction, long bidder, long price, long time, int extra, int channel) {
    Bid bid =
        new Bid(
            auction,
            bidder,
            price,
            CHANNELS[channel],
            URLS[channel],
            instantOf(time),
            BID_EXTRAS[extra]);
    return new FullEvent(null, null, bid, time);
  }

  private Instant instantOf(long time) {
    if (time != millis) {
      millis = time;
      instant = Instant.ofEpochMilli(time);
    }
    return instant;
  }
}
