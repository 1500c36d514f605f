package io.rondo.proxy.circuit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BudgetTest {
  private static final int MIB = 1 << 20;

  private final Budget budget = new Budget(64 * MIB);
  private final NodeId hog = Identity.generate().id();
  private final NodeId other = Identity.generate().id();

  @Test
  void aNeighbourGetsHalfAtMostAndGivesAllBack() {
    List<Budget.Account> accounts =
        Stream.generate(() -> budget.admit(hog)).limit(1000).takeWhile(Objects::nonNull).toList();

    assertThat(budget.used()).isBetween(30L * MIB, 32L * MIB);
    assertThat(budget.admit(other)).isNotNull().satisfies(Budget.Account::close);
    accounts.forEach(Budget.Account::close);
    assertThat(budget.used()).isZero();
  }

  @Test
  void oneCircuitLeavesRoomForOthersThroughTheSameRelay() {
    Budget.Account greedy = budget.admit(hog);
    while (greedy.reserve(4096)) {}

    assertThat(budget.used()).isBetween(20L * MIB, 22L * MIB);
    assertThat(budget.admit(hog).reserve(4 * MIB)).isTrue();
  }

  @Test
  void anOverrunClosesTheLargestCircuitOfTheLargestNeighbour() {
    List<String> closed = new ArrayList<>();
    Map<String, Budget.Account> accounts =
        Map.of(
            "large", budget.admit(hog), "small", budget.admit(hog), "honest", budget.admit(other));
    accounts.forEach((name, account) -> account.onClose(() -> closed.add(name)));

    accounts.get("large").charge(21 * MIB);
    accounts.get("small").charge(19 * MIB);
    assertThat(closed).isEmpty();
    accounts.get("honest").charge(30 * MIB);

    assertThat(closed).containsExactly("large");
    assertThat(budget.used()).isLessThan(51L * MIB);
  }
}
