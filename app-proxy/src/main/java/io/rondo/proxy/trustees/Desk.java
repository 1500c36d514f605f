package io.rondo.proxy.trustees;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.rondo.core.Node;
import io.rondo.core.Registration;
import io.rondo.core.identity.Credential;
import io.rondo.core.identity.Identity;
import io.rondo.core.identity.NodeId;
import io.rondo.core.identity.PublicIdentity;
import io.rondo.core.identity.Secret;
import io.rondo.proxy.circuit.Budget;
import io.rondo.proxy.circuit.Role;
import io.rondo.proxy.circuit.Terminus;
import io.rondo.proxy.http.Allowance;
import io.rondo.proxy.http.Caller;
import io.rondo.proxy.http.End;
import io.rondo.proxy.http.Fields;
import io.rondo.proxy.http.Reactor;
import io.rondo.proxy.http.Refusal;
import io.rondo.proxy.http.Request;
import io.rondo.proxy.http.Response;
import io.rondo.proxy.record.Application;
import io.rondo.proxy.record.Attested;
import io.rondo.proxy.record.Pass;
import io.rondo.proxy.record.Ticket;
import io.rondo.proxy.wire.StateFolder;
import io.rondo.proxy.wire.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.generators.RSAKeyPairGenerator;
import org.bouncycastle.crypto.params.RSAKeyGenerationParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.signers.RSABlindSignatureServer;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Issues the tickets of a network that has trustees.
 *
 * <p>Each user is given one pass, by name but signed blindly (RFC 9474), so the desk never learns
 * whose it is. Through a circuit the pass buys tickets at a bounded rate. A ticket carries the
 * pass's pseudonym sealed afresh to the desk: gateways cannot link two, and the desk can ban one.
 */
public final class Desk implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Desk.class);
  private static final String SECRET = "desk-secret";
  private static final String KEY = "pass-key";
  private static final String CHARTER = "charter";
  private static final String HOLDERS = "holders";
  private static final String BANNED = "banned";
  private static final double HOUR_SECONDS = 3600;

  /** Enough for a circuit to each of some hundreds of gateways, as often as they are replaced. */
  private static final int TUNNELS_AN_HOUR = 6000;

  private final Node node;
  private final StateFolder folder;
  private final Charter charter;
  private final RSAKeyParameters key;
  private final Set<String> holders;
  private final Reactor reactor = new Reactor("rondo-desk");
  private final Map<String, Allowance> allowances = new HashMap<>();
  private final Registration circuits;
  private Set<String> banned;

  private Desk(Node node, StateFolder folder) throws IOException {
    this.node = node;
    this.folder = folder;
    charter = charterIn(folder.path());
    key =
        (RSAKeyParameters)
            PrivateKeyFactory.createKey(Base64.getDecoder().decode(text(folder, KEY)));
    holders = new HashSet<>(folder.read(HOLDERS));
    banned = Set.copyOf(folder.read(BANNED));
    reactor.every(Duration.ofSeconds(1), this::readBans);
    circuits =
        node.accept(
            Role.DESK.protocol(),
            new Terminus(reactor, node.identity(), Budget.defaultBytes())
                .handler(arrival -> this::answer));
  }

  /**
   * Makes a desk's keys in {@code folder}, and the charter that names it.
   *
   * @throws IllegalArgumentException if the terms make no sense, or the folder has a desk already
   */
  public static Charter found(
      Path folder, List<PublicIdentity> trustees, int needed, Duration retention, int writesAnHour)
      throws IOException {
    StateFolder state = new StateFolder(folder);
    checkArgument(state.read(CHARTER).isEmpty(), "%s has a desk and a charter already", folder);
    Secret secret = Secret.generate();
    RSAKeyPairGenerator generator = new RSAKeyPairGenerator();
    generator.init(
        new RSAKeyGenerationParameters(Pass.EXPONENT, new SecureRandom(), Pass.KEY_BITS, 112));
    RSAKeyParameters key = (RSAKeyParameters) generator.generateKeyPair().getPrivate();
    Charter charter =
        new Charter(
            trustees,
            needed,
            retention,
            writesAnHour,
            Identity.of(secret).toPublic(),
            key.getModulus());
    byte[] encoded = PrivateKeyInfoFactory.createPrivateKeyInfo(key).getEncoded();
    state.write(SECRET, List.of(secret.reveal()));
    state.write(KEY, List.of(Base64.getEncoder().encodeToString(encoded)));
    state.write(CHARTER, charter.toText().lines().toList());
    return charter;
  }

  private static String text(StateFolder folder, String name) {
    List<String> lines = folder.read(name);
    checkArgument(
        !lines.isEmpty(), "%s has no desk; `rondo trustees name` makes one", folder.path());
    return String.join("", lines);
  }

  /** Returns the charter of the desk in {@code folder}. */
  public static Charter charterIn(Path folder) {
    return Charter.parse(text(new StateFolder(folder), CHARTER));
  }

  /** Returns the identity that the desk's node must have. */
  public static Identity identityIn(Path folder) {
    return Identity.of(Secret.parse(text(new StateFolder(folder), SECRET)));
  }

  /** Serves from {@code node}, which may be a client, and must have {@link #identityIn}. */
  public static Desk start(Node node, Path folder) throws IOException {
    checkArgument(
        node.id().equals(charterIn(folder).desk().id()), "the node must have the desk's identity");
    return new Desk(node, new StateFolder(folder));
  }

  /**
   * Refuses further tickets to whoever made the reported request, and returns the pseudonym. A
   * running desk follows within a second.
   *
   * @throws IllegalArgumentException if the request was a read, or its ticket is another desk's
   */
  @CanIgnoreReturnValue
  public static String ban(Path folder, Report report) {
    checkArgument(!report.ticket().isEmpty(), "the request was a read, which needs no ticket");
    String pseudonym = Ticket.parse(report.ticket()).pseudonym(identityIn(folder));
    new StateFolder(folder).append(BANNED, pseudonym);
    return pseudonym;
  }

  private void readBans() {
    try {
      banned = Set.copyOf(folder.read(BANNED));
    } catch (UncheckedIOException e) {
      log.warn("Keeping the last list of bans: {}", e.getMessage());
    }
  }

  private String holderOf(Attested application) {
    Optional<NodeId> signer = application.signer(Application.purposeUnder(charter));
    Optional<String> holder =
        node.admissions().hasCa()
            ? signer
                .flatMap(id -> application.credentialOf(id, node.admissions()))
                .map(Credential::name)
            : signer.map(NodeId::toString);
    return holder.orElseThrow(() -> new Refusal(403, "the application does not prove whose it is"));
  }

  private byte[] issuePass(Attested application) throws CryptoException {
    String holder = holderOf(application);
    byte[] blinded = application.text();
    byte[] signature = new RSABlindSignatureServer(key).blindSign(blinded);
    // The same request may come again, if the answer was lost.
    String line = holder + " " + Wire.digest(blinded);
    if (!holders.contains(line)) {
      if (holders.stream().anyMatch(other -> other.startsWith(holder + " "))) {
        throw new Refusal(403, holder + " has had a pass already");
      }
      folder.append(HOLDERS, line);
      holders.add(line);
    }
    return signature;
  }

  private End answer(Request request, Caller caller) {
    try {
      Object issued =
          request.target().equals(Application.TARGET)
              ? issuePass(Wire.read(request.ticket(), Attested.class))
              : issueTicket(Wire.read(request.ticket(), Ticket.Order.class));
      caller.head(new Response(204, Fields.empty().set(Ticket.FIELD, Wire.spell(issued))));
      caller.end();
    } catch (Refusal | IllegalArgumentException | CryptoException e) {
      caller.abort(Refusal.of(e, 400));
    } catch (UncheckedIOException e) {
      log.warn("No pass was issued: {}", e.getMessage());
      caller.abort(new Refusal(503, "it cannot write its list of holders"));
    }
    return End.NONE;
  }

  private Ticket issueTicket(Ticket.Order order) {
    if (!order.pass().isGoodUnder(charter)) {
      throw new Refusal(403, "the pass is not of this desk");
    }
    String pseudonym = order.pass().pseudonym();
    if (banned.contains(pseudonym)) {
      throw new Refusal(403, "this user is banned from writes and tunnels; reads still work");
    }
    int anHour = order.forTunnels() ? TUNNELS_AN_HOUR : charter.writesAnHour();
    if (!allowances
        .computeIfAbsent(
            pseudonym + order.forTunnels(),
            unused ->
                new Allowance(anHour / HOUR_SECONDS, Math.max(1, anHour / 6), reactor.ticker()))
        .take()) {
      throw new Refusal(429, "no ticket just now: this network allows " + anHour + " an hour");
    }
    return Ticket.issue(node.identity(), charter, order, reactor.clock().instant());
  }

  /** Stops serving. The node goes on. */
  @Override
  public void close() {
    circuits.close();
    reactor.close();
  }
}
