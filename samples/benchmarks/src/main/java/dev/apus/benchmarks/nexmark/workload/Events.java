package dev.apus.benchmarks.nexmark.workload;

import dev.apus.benchmarks.workload.SplitMix;
import java.util.function.Consumer;

/** Nexmark's events in the order of time. Each follows from the seed and its number alone. */
public final class Events {
  /** A round is one person, three auctions and 46 bids. */
  public static final int ROUND = 50;

  private static final int AUCTIONS_PER_ROUND = 3;

  /** The place of the first bid in a round. */
  public static final int FIRST_BID = 1 + AUCTIONS_PER_ROUND;

  private static final int EVENTS_PER_MILLI = 10;

  /** 2024-01-01T00:00:00Z. */
  private static final long FIRST_TIME = 1_704_067_200_000L;

  private static final long FIRST_ID = 1000;
  private static final long FIRST_CATEGORY = 10;
  private static final int CATEGORIES = 5;

  private static final int ACTIVE_PEOPLE = 1000;
  private static final int OPEN_AUCTIONS = 100;

  /** How many people and auctions that are yet to come may be named already. */
  private static final int LEAD = 10;

  /** One of this many consecutive people or auctions is hot, until the next such batch begins. */
  private static final int BATCH = 100;

  // One choice in this many is not the hot one.
  private static final int AUCTION_ODDS = 2;
  private static final int PERSON_ODDS = 4;

  /** An auction lasts, on average, until as many others have opened as are meant to be open. */
  private static final int MEAN_AUCTION_MILLIS =
      OPEN_AUCTIONS * ROUND / AUCTIONS_PER_ROUND / EVENTS_PER_MILLI;

  private final long salt;
  private final long count;

  public Events(long seed, long count) {
    salt = SplitMix.hash(seed);
    this.count = count;
  }

  long count() {
    return count;
  }

  Event get(long number) {
    return get(number, Event.FORM);
  }

  /** Makes one event, in an engine's own form. */
  <E> E get(long number, EventForm<E> form) {
    long round = number / ROUND;
    long place = number % ROUND;
    long time = FIRST_TIME + number / EVENTS_PER_MILLI;
    if (place >= FIRST_BID) {
      return bid(salt + number, round, time, form);
    }
    return place == 0
        ? person(salt + number, round, time, form)
        : auction(salt + number, round, place - 1, time, form);
  }

  /** Makes only the events at some places of each round, which keeps a check short. */
  public <E> void forEach(int fromPlace, int toPlace, EventForm<E> form, Consumer<E> action) {
    for (long first = 0; first < count; first += ROUND) {
      long end = Math.min(first + toPlace, count);
      for (long number = first + fromPlace; number < end; number++) {
        action.accept(get(number, form));
      }
    }
  }

  private static <E> E person(long seed, long round, long time, EventForm<E> form) {
    Dice dice = new Dice(seed);
    return form.person(
        FIRST_ID + round,
        dice.placeIn(Texts.NAMES),
        dice.placeIn(Texts.EMAILS),
        dice.placeIn(Texts.CREDIT_CARDS),
        dice.placeIn(Texts.CITIES),
        dice.placeIn(Texts.STATES),
        time,
        dice.placeIn(Texts.PERSON_EXTRAS));
  }

  private static <E> E auction(long seed, long round, long place, long time, EventForm<E> form) {
    Dice dice = new Dice(seed);
    long initialBid = Prices.draw(dice);
    return form.auction(
        FIRST_ID + round * AUCTIONS_PER_ROUND + place,
        dice.placeIn(Texts.ITEMS),
        dice.placeIn(Texts.DESCRIPTIONS),
        initialBid,
        initialBid + Prices.draw(dice),
        time,
        time + 1 + dice.below(2 * MEAN_AUCTION_MILLIS),
        choose(dice, round, ACTIVE_PEOPLE, PERSON_ODDS, 0),
        FIRST_CATEGORY + dice.below(CATEGORIES),
        dice.placeIn(Texts.AUCTION_EXTRAS));
  }

  private static <E> E bid(long seed, long round, long time, EventForm<E> form) {
    Dice dice = new Dice(seed);
    long latestAuction = (round + 1) * AUCTIONS_PER_ROUND - 1;
    return form.bid(
        choose(dice, latestAuction, OPEN_AUCTIONS + 1, AUCTION_ODDS, 0),
        // The hot bidder is the person after the hot seller.
        choose(dice, round, ACTIVE_PEOPLE, PERSON_ODDS, 1),
        Prices.draw(dice),
        time,
        dice.placeIn(Texts.BID_EXTRAS),
        dice.below(Channels.PLACES));
  }

  /** The id of the hot one of the latest batch, or else of any that is recent or about to come. */
  private static long choose(Dice dice, long latest, int recent, int odds, int hotPlace) {
    long oldest = Math.max(0, latest + 1 - recent);
    long any = oldest + dice.below((int) (latest + 1 - oldest) + LEAD);
    long hot = latest / BATCH * BATCH + hotPlace;
    return FIRST_ID + (dice.below(odds) == 0 ? any : hot);
  }
}
