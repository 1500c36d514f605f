package io.rondo.sns.account;

import static java.util.Comparator.comparing;

import io.rondo.core.identity.NodeId;
import io.rondo.sns.AccountId;
import java.util.List;
import java.util.Optional;

/** An account's present devices: those that its key certifies, and those that they have linked. */
public record Household(Root root, List<Seat> seats) {
  /** The most devices that count. The nearest to the account's key come first. */
  public static final int MAX_DEVICES = 32;

  /**
   * One device.
   *
   * @param parent the device that linked it, or empty if the account's key certifies it
   */
  public record Seat(Certificate certificate, Optional<NodeId> parent, Optional<Stated> stated) {
    /** Returns the device's id. */
    public NodeId id() {
      return certificate.id();
    }

    /** Returns what the device says, unless it has not yet spoken. */
    public Optional<Card> card() {
      return stated.map(Stated::card);
    }

    /** Returns the devices that it has certified. */
    public List<Certificate> linked() {
      return card().map(Card::linked).orElse(List.of());
    }
  }

  /** Returns a device, if it is one of these. */
  public Optional<Seat> seatOf(NodeId device) {
    return seats.stream().filter(seat -> seat.id().equals(device)).findFirst();
  }

  /** Returns what the account says, unless it is still being made. */
  public Optional<Dossier> dossier() {
    return seats.stream()
        .flatMap(seat -> seat.stated.stream())
        .max(comparing(stated -> stated.card().statement().stamp()))
        .map(
            newest ->
                new Dossier(
                    new AccountId(root.key().id()),
                    this,
                    newest.card().statement(),
                    newest.profile(),
                    newest.knows()));
  }
}
