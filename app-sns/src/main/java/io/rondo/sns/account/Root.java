package io.rondo.sns.account;

import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.sns.AccountId;
import io.rondo.sns.Governance;
import java.util.List;
import java.util.stream.Stream;

/**
 * The one record that an account's own key signs, and so that only the recovery code changes.
 *
 * @param key what the account's secrets are also sealed to, for recovery
 * @param removed devices that are out, whichever device has linked them
 */
public record Root(
    PublicIdentity key, Charter charter, List<Certificate> devices, List<NodeId> removed) {
  /** What a club is. All of its accounts state the same. */
  public record Charter(AccountId founder, String name, Governance governance) {}

  /**
   * Returns the same with one more device. It comes first, so that no flood of others crowds it
   * out.
   */
  public Root with(Certificate device) {
    return new Root(
        key, charter, Stream.concat(Stream.of(device), devices.stream()).toList(), removed);
  }

  /** Returns the same without a device, and with those that it had linked. */
  public Root without(NodeId device, List<Certificate> orphans) {
    return new Root(
        key,
        charter,
        Stream.concat(devices.stream().filter(it -> !it.id().equals(device)), orphans.stream())
            .toList(),
        Stream.concat(removed.stream(), Stream.of(device)).toList());
  }
}
