package io.rondo.sns.community;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toCollection;

import io.rondo.sns.AccountId;
import io.rondo.sns.PostId;
import io.rondo.sns.record.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What one member says about a community's shared secrets. It holds no share. */
record Ledger(List<Deposit> deposits, List<PostId> asks, List<Release> releases) {
  static final String DOCUMENT = "secrets";

  /** {@code digests} has that of each holder's share, so that no holder can pass off another. */
  record Deposit(
      PostId id, String title, int needed, List<AccountId> holders, List<String> digests) {
    Deposit {
      title = Limits.line("a title", title, 100);
      checkArgument(digests.size() == holders.size(), "each holder has one share");
    }
  }

  record Release(PostId secret, AccountId reader) {}

  static Ledger merge(List<Ledger> versions) {
    return new Ledger(
        union(versions, Ledger::deposits),
        union(versions, Ledger::asks),
        union(versions, Ledger::releases));
  }

  private static <T> List<T> union(List<Ledger> versions, Function<Ledger, List<T>> part) {
    return versions.stream()
        .map(part)
        .flatMap(List::stream)
        .distinct()
        .collect(toCollection(ArrayList::new));
  }
}
