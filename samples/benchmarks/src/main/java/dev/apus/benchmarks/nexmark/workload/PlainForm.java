package dev.apus.benchmarks.nexmark.workload;

/** Events for the queries in Java, none of which reads a bid's channel. */
final class PlainForm implements EventForm<Event> {
  @Override
  public Event person(
      long id, int name, int email, int creditCard, int city, int state, long time, int extra) {
    Person person =
        new Person(
            id,
            Texts.NAMES[name],
            Texts.EMAILS[email],
            Texts.CREDIT_CARDS[creditCard],
            Texts.CITIES[city],
            Texts.STATES[state],
            time,
            Texts.PERSON_EXTRAS[extra]);
    return new Event(person, null, null);
  }

  @Override
  public Event auction(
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
            Texts.ITEMS[item],
            Texts.DESCRIPTIONS[description],
            initialBid,
            reserve,
            time,
            expires,
            seller,
            category,
            Texts.AUCTION_EXTRAS[extra]);
    return new Event(null, auction, null);
  }

  @Override
  public Event bid(long auction, long bidder, long price, long time, int extra, int channel) {
    return new Event(null, null, new Bid(auction, bidder, price, time, Texts.BID_EXTRAS[extra]));
  }
}
