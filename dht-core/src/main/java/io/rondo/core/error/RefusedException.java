package io.rondo.core.error;

/** The other node answered, and the answer was that it will not deal with this one. */
public sealed class RefusedException extends RondoException permits WrongRoutingException {
  private static final long serialVersionUID = 1;

  /** Why a node refused. */
  public enum Reason {
    /** It belongs to another network, or holds another secret. */
    WRONG_NETWORK,
    /** Its rule for an overlay or a group does not let this node in. */
    NOT_ADMITTED,
    /** It speaks another version of the wire format. */
    WRONG_VERSION,
    /** Its ring uses another routing. */
    WRONG_ROUTING,
    /** Its ring keeps another number of copies. */
    WRONG_SETTINGS,
    /** It cannot reach the address that this node advertises. */
    WRONG_ADDRESS,
    /** It does not serve this request, or not at present. */
    NOT_SERVED
  }

  private final Reason reason;

  /** Creates the exception with a message that names the cause. */
  public RefusedException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns why the node refused. */
  public Reason reason() {
    return reason;
  }
}
