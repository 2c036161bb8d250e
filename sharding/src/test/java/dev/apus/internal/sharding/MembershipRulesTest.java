package dev.apus.internal.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Two rosters, with the presences between them carried by hand. */
class MembershipRulesTest {
  private static final Map<String, String> OLD = Map.of("the format version", "1");
  private static final Map<String, String> NEW = Map.of("the format version", "2");

  private final Membership one = new Membership(new Member("one:1", 1));
  private final Membership other = new Membership(new Member("other:1", 2));

  MembershipRulesTest() {
    List.of(one, other)
        .forEach(membership -> membership.update(List.of(one.self(), other.self()), Set.of()));
  }

  @Test
  void aNodeOfAnotherFormatIsToldTheDifference() {
    one.apply(Membership.ENGINE, OLD);
    assertThat(one.decide(Membership.ENGINE))
        .isEqualTo(new Membership.Decision.Awaiting("other:1"));
    ask(one, other);
    assertThat(one.decide(Membership.ENGINE)).isInstanceOf(Membership.Decision.Admitted.class);

    other.apply(Membership.ENGINE, NEW);
    ask(other, one);

    assertThat(other.decide(Membership.ENGINE))
        .isEqualTo(
            new Membership.Decision.Refused(
                "one:1", List.of("the format version is 2 here, and 1 there")));
  }

  @Test
  void aLostNodesAddressIsOutOfReachUntilItsSuccessorHasSpoken() {
    List<String> both = List.of("one:1", "other:1");
    ask(one, other);
    assertThat(one.reachesAllOf(both)).isTrue();

    one.remove(other.self(), true);
    one.update(List.of(one.self()), Set.of());
    assertThat(one.reachesAllOf(both)).isFalse();

    Membership successor = new Membership(new Member("other:1", 3));
    one.update(List.of(one.self(), successor.self()), Set.of());
    assertThat(one.reachesAllOf(both)).isFalse();

    ask(one, successor);
    assertThat(one.reachesAllOf(both)).isTrue();
  }

  @Test
  void whatWasHeardOfALostNodeDoesNotCountForItsSuccessor() {
    other.apply("job", OLD);
    other.describe("job", Map.of("step", 2));
    ask(other, one);
    Membership successor = new Membership(new Member("other:1", 3));
    successor.update(List.of(one.self(), successor.self()), Set.of());

    successor.hear(one.updateFor(other.self(), true));
    successor.apply("job", OLD);

    assertThat(successor.unaware()).containsExactly(one.self());
    assertThat(successor.decide("job")).isEqualTo(new Membership.Decision.Awaiting("one:1"));
  }

  @Property(tries = 500, seed = "7")
  void ofTwoThatDifferExactlyOneIsSeatedInAnyOrderOfEvents(@ForAll long seed) {
    MembershipRulesTest pair = new MembershipRulesTest();
    Random random = new Random(seed);
    List<Runnable> inTransit = new ArrayList<>();
    Set<Membership> applied = new HashSet<>();
    Set<Membership> decided = new HashSet<>();
    for (int event = 0; event < 2000 && decided.size() < 2; event++) {
      Membership from = random.nextBoolean() ? pair.one : pair.other;
      Membership to = from == pair.one ? pair.other : pair.one;
      if (!inTransit.isEmpty() && random.nextBoolean()) {
        inTransit.remove(random.nextInt(inTransit.size())).run();
      } else if (applied.add(from)) {
        from.apply("job", from == pair.one ? OLD : NEW);
      } else if (random.nextBoolean()) {
        MembershipUpdate question = from.updateFor(to.self(), true);
        inTransit.add(
            () -> {
              to.hear(question);
              MembershipUpdate answer = to.updateFor(from.self(), false);
              inTransit.add(() -> from.hear(answer));
            });
      } else if (!decided.contains(from)) {
        Membership.Decision verdict = from.decide("job");
        if (verdict instanceof Membership.Decision.Refused) {
          from.deregister("job");
        }
        if (!(verdict instanceof Membership.Decision.Awaiting)) {
          decided.add(from);
        }
      }
    }
    assertThat(decided).hasSize(2).filteredOn(membership -> membership.isHostOf("job")).hasSize(1);
  }

  @Test
  void aLeavingNodeHostsAJobOnlyIfNoOtherDoes() {
    for (Membership membership : List.of(one, other)) {
      membership.apply("job", OLD);
      ask(membership, membership == one ? other : one);
      membership.decide("job");
    }
    one.beginLeaving("job");
    ask(one, other);
    assertThat(one.hostsOf("job").nodes()).containsExactly("other:1");

    one.update(List.of(one.self(), other.self()), Set.of(other.self()));

    assertThat(one.nodesOf("job").hasSuccessor()).isFalse();
    assertThat(one.hostsOf("job").nodes()).containsExactly("one:1");
  }

  @Test
  void onlyTheBuildInChargeHostsAJobAndItsLastNodeKnowsTheNext() {
    admit(one, "old");
    admit(other, "new");
    one.noteInCharge("job", "old", 1);
    one.beginLeaving("job");
    ask(one, other);

    assertThat(other.hostsOf("job").nodes()).containsExactly("one:1");
    assertThat(one.nodesOf("job").mayHaveSuccessor()).isFalse();
    assertThat(one.nodesOf("job").nextBuild().map(NodeBuild::digest)).contains("new");
  }

  @Test
  void theLatestTermThatAnyNodeKnowsDecidesAndAReplacedBuildIsNotTheNext() {
    admit(one, "old");
    admit(other, "new");
    other.noteInCharge("job", "old", 1);
    one.noteInCharge("job", "old", 1);
    one.noteInCharge("job", "new", 2);
    one.noteInCharge("job", "old", 1);
    ask(one, other);

    assertThat(other.hostsOf("job").nodes()).containsExactly("other:1");
    assertThat(other.nodesOf("job").nextBuild()).isEmpty();

    other.deregister("job");
    ask(other, one);
    assertThat(one.hostsOf("job").nodes()).containsExactly("one:1");
  }

  private void admit(Membership node, String build) {
    node.applyToJob("job", build, build);
    ask(node, node == one ? other : one);
    assertThat(node.decide("job")).isInstanceOf(Membership.Decision.Admitted.class);
  }

  private static void ask(Membership from, Membership to) {
    to.hear(overTheWire(from.updateFor(to.self(), true)));
    from.hear(overTheWire(to.updateFor(from.self(), false)));
  }

  private static MembershipUpdate overTheWire(MembershipUpdate update) {
    return MembershipFormat.decode(MembershipFormat.encode(update));
  }
}
