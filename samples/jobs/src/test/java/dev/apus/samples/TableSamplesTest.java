package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The samples of tables and the as-of join, as real processes on their own examples. */
class TableSamplesTest extends WithWorkspace {
  @Test
  void topCustomersPrintsItsTableAndWritesChangesThatAddUpToIt() throws Exception {
    List<String> table =
        workspace.command("run", "top-customers", "--output", folder.resolve("output")).table();
    assertThat(table)
        .containsExactly(
            "region,rank,customer,total", "north,1,ada,30", "north,2,bob,5", "south,1,cyd,20");

    Map<String, Integer> weights = new HashMap<>();
    workspace.rows("").stream()
        .map(row -> row.split(",", 2))
        .forEach(cells -> weights.merge(cells[1], Integer.parseInt(cells[0]), Integer::sum));
    weights.values().removeIf(weight -> weight == 0);
    assertThat(weights)
        .containsOnlyKeys(table.subList(1, table.size()))
        .allSatisfy((row, weight) -> assertThat(weight).isOne());
  }

  @Test
  void aFlightGetsTheLastTemperatureThatWasMeasured() throws Exception {
    workspace
        .command("run", "flight-weather", "--output", folder.resolve("output"))
        .assertSucceeds();
    assertThat(workspace.rows(""))
        .containsExactlyInAnyOrder(
            "LGA,2013-01-01T10:00:00Z,UA,1714,",
            "JFK,2013-01-01T10:00:00Z,AA,1141,39.0",
            "JFK,2013-01-01T12:00:00Z,B6,725,39.0",
            "JFK,2013-01-01T14:00:00Z,DL,461,41.0");
  }
}
