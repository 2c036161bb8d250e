package dev.apus.benchmarks.nexmark.workload;

/**
 * Makes events in the form that suits an engine, so that none has to convert another's. A text is
 * given as its place in one of the {@link TextPools}, and a time in epoch milliseconds.
 */
public interface EventForm<E> {
  E person(long id, int name, int email, int creditCard, int city, int state, long time, int extra);

  E auction(
      long id,
      int item,
      int description,
      long initialBid,
      long reserve,
      long time,
      long expires,
      long seller,
      long category,
      int extra);

  /** The channel's place is also that of its URL. */
  E bid(long auction, long bidder, long price, long time, int extra, int channel);
}
