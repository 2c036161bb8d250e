package dev.apus.benchmarks.nexmark.workload;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Where bids come from: half from four hot channels, and half from 10,000 numbered ones. */
final class Channels {
  private static final List<String> HOT = List.of("Google", "Facebook", "Baidu", "Apple");
  private static final int NUMBERED = 10_000;
  private static final int ALL = NUMBERED + HOT.size();

  /** The hot channels fill the second half in turn, so that one draw chooses a channel. */
  static final int PLACES = 2 * NUMBERED;

  private static final int FOLDERS_PER_URL = 3;
  private static final String[] FOLDERS = Texts.pool(10, FOLDERS_PER_URL * ALL, 3, 4);

  private Channels() {}

  static <T> List<T> names(Function<String, T> form) {
    return pool(channel -> form.apply(nameOf(channel)));
  }

  static <T> List<T> urls(Function<String, T> form) {
    return pool(channel -> form.apply(urlOf(channel)));
  }

  private static String nameOf(int channel) {
    return channel < NUMBERED ? "channel-" + channel : HOT.get(channel - NUMBERED);
  }

  /** Nine in ten of the numbered channels have an id in their URL. */
  private static String urlOf(int channel) {
    int first = FOLDERS_PER_URL * channel;
    String url =
        "https://www.nexmark.com/"
            + String.join(
                "/", FOLDERS[first], FOLDERS[first + 1], FOLDERS[first + 2], "item.htm?query=1");
    boolean hasId = channel < NUMBERED && channel % 10 != 0;
    return hasId ? url + "&channel_id=" + Math.abs((long) Integer.reverse(channel)) : url;
  }

  private static <T> List<T> pool(IntFunction<T> ofChannel) {
    List<T> distinct = IntStream.range(0, ALL).mapToObj(ofChannel).toList();
    return IntStream.range(0, PLACES)
        .mapToObj(place -> distinct.get(place < NUMBERED ? place : NUMBERED + place % HOT.size()))
        .toList();
  }
}
