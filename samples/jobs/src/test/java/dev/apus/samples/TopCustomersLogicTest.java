package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Change;
import dev.apus.Rank;
import dev.apus.codec.Codec;
import dev.apus.console.JobConsole;
import dev.apus.samples.TopCustomers.Customer;
import dev.apus.samples.TopCustomers.Order;
import dev.apus.samples.TopCustomers.Place;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.PipelineExtension;
import dev.apus.testkit.TestOutput;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TopCustomersLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS =
      PipelineExtension.of(() -> JobConsole.pipelineOf(new TopCustomers()));

  @Test
  void aCustomerWhoMovesTakesTheTotalAlong(PipelineDriver driver) {
    TestOutput<Change<Rank<String>, Place>> changes =
        driver.output(
            "output", Change.codec(Rank.codec(Codec.STRING), Codec.ofRecord(Place.class)));
    driver
        .input("input", Order.class)
        .send(order("o1", "ada", 30), order("o2", "bob", 20), order("o3", "bob", 15));
    driver
        .input("customers", Customer.class)
        .send(customer("ada", "north"), customer("bob", "north"), customer("bob", "south"));

    Map<Rank<String>, Place> places = new HashMap<>();
    changes
        .records()
        .forEach(
            change -> places.compute(change.key(), (rank, old) -> change.after().orElse(null)));
    assertThat(places.values())
        .containsExactlyInAnyOrder(
            new Place("north", 1, "ada", 30), new Place("south", 1, "bob", 35));
  }

  @Test
  void onlyADeleteMayLackItsCells() {
    assertThatThrownBy(
            () -> new Order("o1", Optional.of("ada"), Optional.empty(), Optional.of(false)))
        .hasMessageContaining("needs a customer and an amount");
    assertThat(new Customer("ada", Optional.empty(), Optional.of(true)).region()).isEmpty();
  }

  private static Order order(String id, String customer, long amount) {
    return new Order(id, Optional.of(customer), Optional.of(amount), Optional.empty());
  }

  private static Customer customer(String id, String region) {
    return new Customer(id, Optional.of(region), Optional.empty());
  }
}
