package io.rondo.examples.home;

import io.rondo.core.Node;
import io.rondo.core.error.RefusedException;
import io.rondo.core.error.RondoException;
import io.rondo.core.error.UnreachableException;
import io.rondo.core.error.WrongRoutingException;
import io.rondo.core.identity.Objection;
import io.rondo.examples.cli.Exit;
import io.rondo.examples.cli.Failure;
import java.util.function.Consumer;

/** Says why a command did not get into a ring, and what would let it. */
public final class Advice {
  private static final String INVITE_AGAIN =
      "Have `rondo invite NAME` run in the CA's home, and take the new invitation up with `rondo join FILE`.";

  private static final String SERVE_AGAIN =
      "Start `rondo pki serve` in the CA's home; if it is running, check the clocks.";

  private Advice() {}

  /** Returns the failure of a command that was given no network, in a home that has none. */
  public static Failure noNetwork(Home home) {
    return Failure.badInput(
        "no network: the home %s has neither a secret nor a certificate%nTake up an invitation with `rondo join FILE`, start a network with `rondo node`, or name one with --secret-file FILE or --open NAME.",
        home.directory());
  }

  /** Returns the failure of a command whose node could not get ready because of {@code cause}. */
  public static Failure notIn(Throwable cause, Home home) {
    return new Failure(Exit.COULD_NOT_ASK, "%s", explain(cause, home)).causedBy(cause);
  }

  /** Returns the failure of a machine that did not get its certificate. */
  static Failure notEnrolled(RondoException cause, Home home) {
    if (cause instanceof RefusedException refused
        && refused.reason() == RefusedException.Reason.NOT_SERVED) {
      return new Failure(
              Exit.COULD_NOT_ASK,
              "%s%nStart `rondo pki serve` in the CA's home, and try the same invitation again.",
              cause.getMessage())
          .causedBy(cause);
    }
    return notIn(cause, home);
  }

  /** Says what keeps this machine out of its network, and what would let it in. */
  public static String on(Objection objection) {
    return objection.reason()
        + "\n"
        + (objection.kind() == Objection.Kind.UNKNOWN ? SERVE_AGAIN : INVITE_AGAIN);
  }

  /** Gives a command that only listens, and so has no call to fail, the failure to end with. */
  public static void whenRevoked(Node client, Consumer<Failure> end) {
    client
        .admissions()
        .watchRevocations(
            revoked -> {
              if (revoked.id().equals(client.id())) {
                end.accept(
                    new Failure(
                        Exit.COULD_NOT_ASK,
                        "the certificate of '%s' is revoked%n%s",
                        revoked.name(),
                        INVITE_AGAIN));
              }
            })
        .join();
  }

  private static String explain(Throwable cause, Home home) {
    String problem = String.valueOf(cause.getMessage());
    if (cause instanceof UnreachableException && problem.contains("of unknown status")) {
      return "unknown status: " + problem + "\n" + SERVE_AGAIN;
    }
    if (cause instanceof UnreachableException) {
      return "unreachable: "
          + problem
          + "\nStart a member with `rondo node`, or name a running one with --join HOST:PORT.";
    }
    if (cause instanceof WrongRoutingException wrong) {
      return "wrong routing: %s\nLeave out --routing, or give --routing %s."
          .formatted(problem, wrong.ringRouting());
    }
    if (!(cause instanceof RefusedException refused)) {
      return problem;
    }
    return switch (refused.reason()) {
      case WRONG_NETWORK ->
          "wrong network: "
              + problem
              + "\nName its network with --secret-file FILE or --open NAME, or another member with --join."
              + (home.isBound()
                  ? "\nAn address that has changed hands can be deleted from "
                      + home.seedsFile()
                      + "."
                  : "");
      case WRONG_ADDRESS ->
          "wrong address: " + problem + "\nName one that it can dial with --listen or --advertise.";
      case NOT_ADMITTED -> "refused: " + problem + "\n" + INVITE_AGAIN;
      default -> "refused: " + problem;
    };
  }
}
