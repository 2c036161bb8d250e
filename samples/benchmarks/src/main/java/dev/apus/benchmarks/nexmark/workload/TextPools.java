package dev.apus.benchmarks.nexmark.workload;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every text that an event can have, in an engine's own type for texts. */
public record TextPools<T>(
    List<T> names,
    List<T> emails,
    List<T> creditCards,
    List<T> cities,
    List<T> states,
    List<T> personExtras,
    List<T> items,
    List<T> descriptions,
    List<T> auctionExtras,
    List<T> channels,
    List<T> urls,
    List<T> bidExtras) {
  public static <T> TextPools<T> of(Function<String, T> form) {
    Function<String[], List<T>> pool = texts -> Stream.of(texts).map(form).toList();
    return new TextPools<>(
        pool.apply(Texts.NAMES),
        pool.apply(Texts.EMAILS),
        pool.apply(Texts.CREDIT_CARDS),
        pool.apply(Texts.CITIES),
        pool.apply(Texts.STATES),
        pool.apply(Texts.PERSON_EXTRAS),
        pool.apply(Texts.ITEMS),
        pool.apply(Texts.DESCRIPTIONS),
        pool.apply(Texts.AUCTION_EXTRAS),
        Channels.names(form),
        Channels.urls(form),
        pool.apply(Texts.BID_EXTRAS));
  }
}
