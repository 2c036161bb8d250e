package dev.apus.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.spring.test.ApusTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Import;

@ApusTest
@Import(ShopController.class)
class ShopTest {
  @Autowired ShopController shop;

  @Test
  void theTenBestAreListedAndARepeatedOrderCountsOnce() {
    for (int i = 1; i <= 11; i++) {
      shop.order(new Order("o" + i, "c" + i, i));
    }
    shop.order(new Order("again", "c1", 20));
    shop.order(new Order("again", "c1", 20));

    assertThat(shop.best())
        .hasSize(10)
        .startsWith(new Customer("c1", 21), new Customer("c11", 11))
        .endsWith(new Customer("c3", 3));
  }

  @Test
  void anOrderThatWouldStopTheJobIsRefused() {
    for (Order bad : List.of(new Order("1", "a\0", 1), new Order("1", "a", Long.MAX_VALUE))) {
      assertThatThrownBy(() -> shop.order(bad)).hasMessageContaining("400");
    }
    assertThat(shop.best()).isEmpty();
  }
}
