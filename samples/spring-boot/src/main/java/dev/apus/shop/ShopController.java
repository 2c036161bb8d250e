package dev.apus.shop;

import dev.apus.Inbox;
import dev.apus.KeyValue;
import dev.apus.TableView;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The service's two routes. */
@RestController
class ShopController {
  private static final int MAX_NAME_CHARS = 200;
  private static final long MAX_CENTS = 1_000_000_000;

  private final Inbox<Order> orders;
  private final TableView<String, Customer> best;

  ShopController(Inbox<Order> orders, TableView<String, Customer> best) {
    this.orders = orders;
    this.best = best;
  }

  /** Answers once the order is in the journal. */
  @PostMapping("/orders")
  @ResponseStatus(HttpStatus.ACCEPTED)
  void order(@RequestBody Order order) {
    // Once it is journaled, an order that overflows a sum or that PostgreSQL refuses stops the job.
    if (!isName(order.id())
        || !isName(order.customer())
        || order.cents() < 0
        || order.cents() > MAX_CENTS) {
      throw new ResponseStatusException(
          HttpStatus.BAD_REQUEST,
          "Give an id and a customer of 1 to %d printable characters, and 0 to %d cents."
              .formatted(MAX_NAME_CHARS, MAX_CENTS));
    }
    orders.sendAndWait(order);
  }

  @GetMapping("/customers/best")
  List<Customer> best() {
    return best.scan()
        .map(KeyValue::value)
        .sorted(Comparator.comparingLong(Customer::cents).reversed().thenComparing(Customer::name))
        .toList();
  }

  private static boolean isName(@Nullable String text) {
    return text != null && text.matches("[^\\p{Cc}\\p{Cs}]{1," + MAX_NAME_CHARS + "}");
  }
}
